// The form that starts a tournament.

import { onSubmit } from "./dom.js";
import { load } from "./parts.js";
import { ROOT } from "./root.js";
import { call } from "./session.js";

const form = document.querySelector("#start-form");
const part = form.querySelector("[data-part]");
const filter = form.querySelector("#filter");
const fold = (text) => text.toLowerCase().replace(/[\s_-]/g, "");

function update() {
  for (const label of part.querySelectorAll("label")) {
    label.hidden = !fold(label.dataset.words).includes(fold(filter.value));
  }
  for (const none of part.querySelectorAll("[data-none]")) {
    none.hidden = Boolean(none.parentNode.querySelector("label:not([hidden])"));
  }
  const names = new FormData(form).getAll("players");
  const listed = names.slice(0, 8).join(", ") + (names.length > 8 ? ", …" : "");
  form.querySelector("#picked").value = names.length ? `${names.length} picked: ${listed}` : "None picked";
}

function pick(selector, checked) {
  for (const box of part.querySelectorAll(selector)) box.checked = checked;
  update();
}

const loadPicker = () => load(part, `${ROOT}/parts/picker?${new URLSearchParams({ game: form.elements.game.value })}`);

form.addEventListener("input", update);
part.addEventListener("loaded", update);
form.elements.game.addEventListener("change", loadPicker);
loadPicker();
filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
form.querySelector("#pick-shown").onclick = () => pick("label:not([hidden]) [name=players]", true);
form.querySelector("#pick-none").onclick = () => pick("input", false);

onSubmit(form, async (fields) => {
  const body = { game: fields.get("game"), players: fields.getAll("players") };
  if (!body.players.length) throw new Error("pick at least one player");
  if (fields.has("opponents")) body.opponents = fields.getAll("opponents");
  if (fields.get("name")) body.name = fields.get("name");
  for (const input of form.querySelectorAll("[type=number], [data-condition]")) {
    if (input.value) body[input.name] = input.valueAsNumber ?? JSON.parse(input.value);
  }
  const headers = { Prefer: "wait=1" };
  const { id } = await call("POST", `${ROOT}/v1/tournaments`, { body, headers }).catch((error) => {
    throw new Error(error.message.replace(/(players|opponents)\[(\d+)\]/g, (_, list, n) => `“${body[list][n]}”`));
  });
  location.assign(`${ROOT}/tournaments/${id}`);
});
