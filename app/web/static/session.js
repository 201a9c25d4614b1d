// Signing in and out. A page is shown only for as long as the person it was made for is signed in.

import { element } from "./dom.js";
import { forget, forgetInThisTab, keepKey, keptKey, OURS, takeVisitorsDrafts } from "./kept.js";
import { request } from "./request.js";
import { ROOT } from "./root.js";

const CHECK_EVERY = 15_000;
const SIGNED_OUT = `arena_signed_out${encodeURIComponent(ROOT)}=1`;
const RENEWED = `${OURS}renewed`;

export const viewer = document.body.dataset.viewer ?? "";
let pageKey = keptKey();
let isWiped = false;
let isSigningIn = false;

export const isCurrent = () => !isWiped && keptKey() === pageKey;

const succeeds = (promise) => promise.then(() => true, () => false);

function wipe(...notice) {
  isWiped = true;
  document.title = "Expert Arena";
  document.body.replaceChildren(element("main", {}, element("div", { className: "narrow stack", role: "status" }, ...notice)));
}

// The page is emptied first, since the server may be slow or down.
async function startOver(heading, reachServer) {
  wipe(element("h1", {}, heading), element("p", { className: "lead" }, "This browser has forgotten the key and the drafts that it kept."));
  if (await succeeds(reachServer())) return location.reload();
  document.querySelector("[role=status]").append(
    element("p", {}, "The server cannot be reached, but there is nothing more that you need to do."),
    element("p", { className: "actions" }, element("button", { onclick: () => location.reload() }, "Load the page again")),
  );
}

// Only the server can remove its cookie. Until it has, this second one tells it to ignore the first.
function dropCookie() {
  document.cookie = `${SIGNED_OUT}; path=${ROOT}/; max-age=${365 * 24 * 3600}; samesite=strict`;
  return request("DELETE", `${ROOT}/session`);
}

export function signOut() {
  const dropped = dropCookie();
  forget();
  return startOver("You are signed out", () => dropped);
}

// A ticket, from the link that a server prints, stands for the admin key.
export async function signIn(given) {
  isSigningIn = true;
  try {
    const { key } = given.startsWith("ticket_") ? await request("POST", `${ROOT}/session/ticket`, { key: given }) : { key: given };
    await request("POST", `${ROOT}/session`, { key });
    keepKey(key);
    pageKey = key;
  } finally {
    isSigningIn = false;
  }
}

// A request as this page's person. A key that is refused has been revoked or rotated.
export async function call(method, address, options = {}) {
  const key = pageKey;
  try {
    return await request(method, address, { ...options, key });
  } catch (error) {
    if (error.problem?.status === 401 && key && key === keptKey() && !isSigningIn) signOut();
    throw error;
  }
}

function followOtherTabs() {
  if (isWiped || isCurrent()) return;
  // A visitor has signed in, and keeps what they wrote here.
  if (!pageKey) return wipe(), location.reload();
  forgetInThisTab();
  startOver(keptKey() ? "Someone else has signed in" : "You are signed out", () => request("GET", `${ROOT}/healthz`));
}

function checkKey() {
  followOtherTabs();
  if (isCurrent() && pageKey && !document.hidden) succeeds(call("GET", `${ROOT}/v1/whoami`));
}

// The kept key says who is signed in, and the cookie is made to agree with it.
export async function matchCookieToKey() {
  const key = pageKey;
  if (!key && viewer) return startOver("You are signed out", dropCookie);
  if (!key) return document.cookie.includes(SIGNED_OUT) && succeeds(dropCookie());
  const holder = await call("GET", `${ROOT}/v1/whoami`).catch(() => null);
  if (!holder || key !== keptKey() || isSigningIn) return;
  if (holder.id === viewer) return sessionStorage.removeItem(RENEWED);
  // A link from another site comes without the cookie, and the cookie can expire before the key.
  // It is renewed only once for an address, or a browser that refuses cookies would reload for ever.
  if (sessionStorage.getItem(RENEWED) === location.href) return;
  sessionStorage.setItem(RENEWED, location.href);
  if (await succeeds(request("POST", `${ROOT}/session`, { key }))) location.reload();
}

if (viewer && pageKey) takeVisitorsDrafts(viewer);
addEventListener("storage", followOtherTabs);
document.addEventListener("visibilitychange", checkKey);
addEventListener("focus", checkKey);
setInterval(checkKey, CHECK_EVERY);

// Back must not bring a page out of the browser's memory, nor what was typed into its forms.
addEventListener("pagehide", (event) => event.persisted && wipe());
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const form of document.forms) form.autocomplete = "off";
