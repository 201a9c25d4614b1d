// Writing, trying and submitting an entry.

import { element, onSubmit, sentence } from "./dom.js";
import { Editor } from "./editor.js";
import { draftOf } from "./kept.js";
import { call, isCurrent, viewer } from "./session.js";

const MOVES_SHOWN = 60;
const form = document.querySelector("#entry");
const result = document.querySelector("#result");
const { source, starter } = form.elements;
const editor = new Editor(source);
const { contest: page, api } = form.dataset;
const draft = draftOf(viewer, page);
const score = (value) => value.toFixed(3).replace("-", "−");

if (draft.read()) {
  starter.prepend(element("option", { selected: true }, "Your draft"));
  starter.options[0].dataset.text = draft.read();
}
source.value = starter.selectedOptions[0].dataset.text;
editor.number();
source.addEventListener("input", () => isCurrent() && draft.write(source.value));
starter.addEventListener("change", () => editor.replace(starter.selectedOptions[0].dataset.text));
source.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.querySelector("#try")?.click();
});

const isJson = () => source.value.trimStart().startsWith("{");

function definition() {
  if (!isJson()) return { kind: "python", source: source.value };
  try {
    return JSON.parse(source.value);
  } catch (error) {
    editor.number(Number(error.message.match(/line (\d+)/)?.[1]));
    throw new Error(`this is not JSON: ${error.message}`);
  }
}

const printout = (text) => text && element("pre", { ariaLabel: "What it printed", tabIndex: 0 }, text);

function faultNote({ cause, line, turn, mine, theirs }, printed) {
  const isHere = line && !isJson();
  if (isHere) editor.number(line);
  const link = isHere && element("button", { className: "link", onclick: () => editor.showLine(line) }, `Line ${line}`);
  const moves = mine?.length && `You had played ${mine.slice(-20).join(" ")}, against ${theirs.slice(-20).join(" ")}.`;
  return element(
    "div",
    { className: "note bad" },
    element("p", {}, link, link && ": ", element("strong", {}, cause)),
    moves && element("p", {}, `On turn ${turn}. ${moves}`),
    printout(printed),
  );
}

function moves({ players, actions }, opponent) {
  const own = 1 - players.indexOf(opponent);
  const names = JSON.parse(form.dataset.actions);
  const cell = (side) => (action) =>
    element("i", { className: `cell c${Math.min(names[side].indexOf(action), 7)}`, title: action }, action.slice(0, 2));
  const shown = Math.min(actions[0].length, MOVES_SHOWN);
  const groups = Array.from({ length: Math.ceil(shown / 10) }, (_, group) => {
    const strip = (side) => element("div", {}, ...actions[side].slice(10 * group, 10 * group + 10).map(cell(side)));
    return element("div", {}, element("small", {}, `${10 * group}`), strip(own), strip(1 - own));
  });
  return element("div", { className: "moves" }, ...groups);
}

async function practise(body, opponent) {
  if (opponent) body.opponents = [opponent];
  const practice = await call("POST", `${api}/practice`, { body });
  const cards = practice.matches.map((match) => {
    const scores = `you ${score(match.score)}, they ${score(match.opponent_score)}`;
    return element(
      "div",
      { className: "card padded stack" },
      element("div", { className: "bar" }, element("h3", {}, `Against ${match.opponent}`), element("span", { className: "soft" }, scores)),
      match.fault && faultNote(match.fault),
      moves(match.history, match.opponent),
      printout(match.printed),
    );
  });
  const summary = `You scored ${score(practice.score)} per turn. In the first moves below, yours are on top.`;
  const failed = practice.matches.some((match) => match.fault);
  result.append(element("p", { className: failed ? "note bad" : "note" }, failed ? "It failed in a match below." : summary), ...cards);
}

async function submit(body) {
  let entry = await call("POST", `${api}/entries`, { body });
  const left = document.querySelector("#left");
  if (left) left.textContent -= 1;
  result.append(element("p", { className: "note" }, "Accepted. Its matches are being played…"));
  while (entry.status === "queued") entry = await call("GET", `${api}/entries/${entry.id}`, { headers: { Prefer: "wait=30" } });
  const { standing } = entry;
  const fault = entry.fault ?? standing?.fault;
  let verdict = sentence(entry.error ?? entry.disqualified ?? `it has been ${entry.status}`);
  if (entry.status === "failed") verdict = "This version failed, so your earlier one stays on the board";
  else if (standing?.status === "failed") verdict = `It failed, so it ranks last: ${standing.error}`;
  else if (standing) verdict = `Ranked ${standing.rank}${standing.score === null ? "" : `, with ${score(standing.score)} per turn`}`;
  const link = (href, text) => element("a", { className: "button", href }, text);
  result.replaceChildren(
    element(
      "div",
      { className: "card padded stack" },
      element("h2", {}, verdict),
      standing && element("p", { className: "soft" }, `It is on the board as “${entry.name}”.`),
      entry.status === "failed" && entry.error && element("p", {}, sentence(entry.error)),
      fault && faultNote(fault, fault.printed),
      element("p", { className: "actions" }, link(`${page}/entries/${entry.id}`, "See its results"), link(page, "Leaderboard")),
    ),
  );
}

onSubmit(form, async (fields, button) => {
  result.replaceChildren();
  editor.number();
  const body = { name: fields.get("name").trim() || undefined, definition: definition() };
  try {
    await (button.id === "try" ? practise(body, fields.get("opponent")) : submit(body));
  } catch (error) {
    const fault = error.problem?.fault;
    if (!fault) throw error;
    result.append(faultNote(fault, fault.printed));
  }
  result.firstChild.scrollIntoView({ block: "nearest" });
});
