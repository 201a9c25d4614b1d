// Slow sections are loaded as they come near the screen. Their links and forms reload only them.

import { element, sentence } from "./dom.js";
import { ROOT } from "./root.js";
import { call } from "./session.js";

export async function load(part, address = part.dataset.part) {
  nearing.unobserve(part);
  part.dataset.part = address;
  part.ariaBusy = "true";
  const answer = await call("GET", address).catch((error) => error);
  if (part.dataset.part !== address) return;
  const hadFocus = part.contains(document.activeElement);
  if (answer instanceof Error) {
    part.replaceChildren(element("p", { className: "empty" }, sentence(answer.message)));
  } else {
    part.innerHTML = answer.html;
  }
  part.querySelectorAll("[data-grid]").forEach(walkWithArrows);
  part.ariaBusy = null;
  if (hadFocus) part.focus({ preventScroll: true });
  part.dispatchEvent(new Event("loaded"));
}

// A heat map is one stop for Tab, and the arrow keys move within it.
function walkWithArrows(table) {
  table.querySelectorAll("a").forEach((link, index) => (link.tabIndex = index ? -1 : 0));
  table.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    let cell = event.target.closest("td");
    do cell = table.rows[cell.parentNode.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
    while (cell && !cell.querySelector("a"));
    if (!cell) return;
    event.target.tabIndex = -1;
    Object.assign(cell.querySelector("a"), { tabIndex: 0 }).focus();
  });
}

const nearing = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && load(entry.target)),
  { rootMargin: "800px" },
);

for (const part of document.querySelectorAll("[data-part]")) {
  nearing.observe(part);
  part.addEventListener("click", (event) => {
    const link = event.target.closest(`a[href^='${ROOT}/parts/']`);
    if (!link) return;
    event.preventDefault();
    load(part, link.href);
  });
  part.addEventListener("submit", (event) => {
    event.preventDefault();
    load(part, `${event.target.action}?${new URLSearchParams(new FormData(event.target))}`);
  });
}
