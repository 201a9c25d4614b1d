// The button that makes a tournament, a game or a strategy public, or private again.

import { onSubmit } from "./dom.js";
import { call } from "./session.js";

const form = document.querySelector("[data-publish]");

onSubmit(form, async (_, button) => {
  await call("PATCH", form.dataset.publish, { body: { public: Boolean(button.value) } });
  location.reload();
});
