// The ways to sign in: with a key, a link or a join code.

import { element, onSubmit } from "./dom.js";
import { request } from "./request.js";
import { ROOT } from "./root.js";
import { signIn } from "./session.js";

const form = document.querySelector("#sign-in");

function goOn() {
  if (location.pathname !== `${ROOT}/sign-in`) return location.reload();
  const front = `${location.origin}${ROOT}/`;
  const next = ROOT + (new URLSearchParams(location.search).get("next") ?? "/");
  const isHere = URL.canParse(next, location) && new URL(next, location).href.startsWith(front);
  location.replace(isHere ? next : front);
}

onSubmit(form, async (fields) => {
  const key = fields.get("key").trim();
  if (!/^[ -~]+$/.test(key)) throw new Error("this is not a key");
  await signIn(key);
  goOn();
});

onSubmit(document.querySelector("#join"), async (fields) => {
  const contest = `/contests/${encodeURIComponent(fields.get("contest").trim())}`;
  const body = { code: fields.get("code"), name: fields.get("name") };
  const { key } = await request("POST", `${ROOT}/v1${contest}/join`, { body });
  const joined = document.querySelector("#joined");
  joined.querySelector("pre").textContent = key;
  joined.querySelector("a").href = `${ROOT}${contest}/submit`;
  await signIn(key).finally(() => {
    for (const each of [...document.forms]) each.remove();
    joined.hidden = false;
    joined.focus();
  });
  const signOut = element("button", { className: "quiet", id: "sign-out" }, "Sign out");
  document.querySelector(".account").replaceChildren(element("span", {}, body.name), signOut);
});

// Unlike a query, this leaves a + in a key as it is.
const decoded = (text) => new URLSearchParams(`text=${text.replaceAll("+", "%2B")}`).get("text");

// The key comes after the #, which a browser sends to no server, so that no log has it.
export function followLink() {
  const [link, key, query] = location.hash.match(/^#key=([^?&]*)(?:[?&](.*))?$/) ?? [];
  if (!link || !form) return false;
  history.replaceState(null, "", location.pathname + (query ? `?${query}` : location.search));
  form.elements.key.value = decoded(key);
  form.dispatchEvent(new Event("submit", { cancelable: true }));
  form.reset();
  return true;
}

addEventListener("hashchange", followLink);
