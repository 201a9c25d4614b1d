// What every page has: local times, parts, and signing in and out.

import { call, keptKey, signIn, signOut } from "./api.js";
import { onSubmit } from "./dom.js";
import "./parts.js";

const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.textContent = local.format(new Date(time.dateTime));
}

function goOn() {
  if (location.pathname !== "/sign-in") return location.reload();
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  const isHere = URL.canParse(next, location) && new URL(next, location).origin === location.origin;
  location.assign(isHere ? next : "/");
}

onSubmit(document.querySelector("#sign-in"), async (fields) => {
  await signIn(fields.get("key").trim());
  goOn();
});

onSubmit(document.querySelector("#join"), async (fields) => {
  const contest = `/contests/${encodeURIComponent(fields.get("contest").trim())}`;
  const body = { code: fields.get("code"), name: fields.get("name") };
  const { key } = await call("POST", `/v1${contest}/join`, { body, key: null });
  const joined = document.querySelector("#joined");
  joined.querySelector("pre").textContent = key;
  joined.querySelector("a").href = `${contest}/submit`;
  await signIn(key).finally(() => {
    for (const form of document.forms) form.hidden = true;
    joined.hidden = false;
    joined.focus();
  });
});

document.querySelector("#sign-out")?.addEventListener("click", async () => {
  await signOut();
  // The next person at this computer should not find a secret entry.
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith("arena.draft")) localStorage.removeItem(name);
  }
  location.reload();
});

// A link from another site comes without the cookie, and the cookie can expire before the key.
if (document.body.dataset.viewer) {
  sessionStorage.removeItem("arena.renewed");
} else if (keptKey() && !sessionStorage.getItem("arena.renewed")) {
  sessionStorage.setItem("arena.renewed", "yes");
  signIn(keptKey()).then(goOn, (error) => error.problem.status === 401 && signOut());
}
