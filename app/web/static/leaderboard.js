// Keeps the leaderboard live: after a new version, the server renders it again.

import { follow } from "./follow.js";
import { isCurrent } from "./session.js";

const board = () => document.querySelector("#board").dataset;
const rows = () => [...document.querySelectorAll("[data-row]")];
let announced = Number(board().version);
let serverLead = 0;

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const lead = Date.parse(response.headers.get("Date")) - Date.now();
  serverLead = Math.abs(lead) > 3000 ? lead : 0;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!isCurrent()) return;
  const tops = new Map(rows().map((row) => [row.dataset.row, row.offsetTop]));
  const focused = document.activeElement.closest("[data-live] a")?.href;
  for (const old of document.querySelectorAll("[data-live]")) old.replaceWith(fresh.getElementById(old.id));
  [...document.querySelectorAll("[data-live] a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  for (const row of rows()) {
    const drop = tops.get(row.dataset.row) - row.offsetTop;
    const change = Number.isNaN(drop) ? { opacity: [0, 1] } : { translate: [`0 ${drop}px`, "0 0"] };
    if (drop !== 0) row.animate(change, { duration: 700, easing: "ease-in-out" });
  }
}

// Shows the time that is left, and says whether it has run out.
function countDown() {
  const timer = document.querySelector("[data-until]");
  if (!timer) return false;
  const left = Math.max(0, Math.ceil((Date.parse(timer.dataset.until) - Date.now() - serverLead) / 1000));
  const days = Math.floor(left / 86400);
  const clock = new Date(1000 * left).toISOString().slice(11, 19);
  timer.textContent = days ? `${days} d ${Math.floor(left / 3600) % 24} h` : clock.replace(/^00:/, "");
  return left === 0;
}

// A whole class may be watching, so each browser rests between requests, and longer if they are slow.
const leastRest = document.documentElement.classList.contains("projected") ? 0 : 3000;
let refreshedAt = Date.now();
let restsUntil = 0;

async function tick() {
  if (!isCurrent()) return;
  // A new closing time comes with no event, so the page also looks now and then.
  const isOld = board().status !== "finished" && Date.now() - refreshedAt > 30_000;
  const isDue = countDown() || isOld || announced > Number(board().version);
  const began = Date.now();
  if (!isDue || began < restsUntil || document.hidden) return;
  restsUntil = Infinity;
  await refresh().catch(() => {});
  countDown();
  refreshedAt = Date.now();
  restsUntil = refreshedAt + Math.min(Math.max(leastRest, 5 * (refreshedAt - began)), 15_000);
}

if (board().status !== "finished") {
  const stop = follow(
    board().events,
    ({ version, final }) => {
      announced = version;
      if (final) stop();
    },
    (isConnected) => document.querySelector("#offline")?.toggleAttribute("hidden", isConnected),
  );
  setInterval(tick, 1000);
  tick();
}
