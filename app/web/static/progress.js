// A tournament that is being played. The page is loaded again when it ends.

import { onSubmit, sentence } from "./dom.js";
import { follow } from "./follow.js";
import { call } from "./session.js";

const form = document.querySelector("#progress");
if (form) {
  const stop = follow(`${form.dataset.api}/events`, ({ status, progress: { done, total } }) => {
    if (status !== "queued" && status !== "running") return stop(), location.reload();
    Object.assign(form.querySelector(".status"), { className: `status ${status}`, textContent: sentence(status) });
    form.querySelector("progress").value = done;
    form.querySelector("output").value = `${done.toLocaleString("en")} of ${total.toLocaleString("en")} turns`;
  });
  onSubmit(form, () => call("POST", `${form.dataset.api}/cancel`));
}
