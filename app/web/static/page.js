// What every page has: local times, parts, and signing in and out.

import "./parts.js";
import { matchCookieToKey, signOut } from "./session.js";
import { followLink } from "./sign_in.js";

const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.textContent = local.format(new Date(time.dateTime));
}

document.querySelector(".account").addEventListener("click", (event) => event.target.id === "sign-out" && signOut());

// It may empty the page, so it waits until the other scripts have found their elements.
if (!followLink()) addEventListener("DOMContentLoaded", matchCookieToKey);
