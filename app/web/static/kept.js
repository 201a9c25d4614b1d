// All that this browser keeps of a person: their key and their drafts.

import { ROOT } from "./root.js";

// A host has one storage, however many arenas it serves.
export const OURS = ROOT ? `${ROOT}:arena.` : "arena.";
const KEY = `${OURS}key`;
const DRAFT = `${OURS}draft.`;
const VISITORS_DRAFT = `${DRAFT}/`;

const named = (storage, start) => Object.keys(storage).filter((name) => name.startsWith(start));
const remove = (storage, start) => named(storage, start).forEach((name) => storage.removeItem(name));

export const keptKey = () => localStorage.getItem(KEY);

export const forgetInThisTab = () => remove(sessionStorage, OURS);

export function forget() {
  remove(localStorage, OURS);
  forgetInThisTab();
}

export function keepKey(key) {
  if (key === keptKey()) return;
  if (keptKey()) forgetInThisTab();
  remove(localStorage, DRAFT);
  localStorage.setItem(KEY, key);
}

// Nobody can tell one visitor from the next, so a visitor's draft stays in its tab.
export function draftOf(person, contest) {
  const storage = person ? localStorage : sessionStorage;
  const name = `${DRAFT}${person}${contest}`;
  return { read: () => storage.getItem(name), write: (text) => storage.setItem(name, text) };
}

export function takeVisitorsDrafts(person) {
  for (const name of named(sessionStorage, VISITORS_DRAFT)) {
    draftOf(person, name.slice(DRAFT.length)).write(sessionStorage.getItem(name));
    sessionStorage.removeItem(name);
  }
}

// Release 0.1.0 did not record whose a draft was.
remove(localStorage, keptKey() ? `${OURS}draft/` : `${OURS}draft`);
