// Text reaches the page as text nodes, so a name can never become markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

// Runs one submission at a time, and shows its refusal in the form's alert.
export function onSubmit(form, act) {
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const alert = form.querySelector("[role=alert]");
    alert.hidden = true;
    form.ariaBusy = "true";
    try {
      await act(new FormData(form), event.submitter);
    } catch (error) {
      alert.hidden = false;
      alert.textContent = sentence(error.message);
    } finally {
      form.ariaBusy = null;
    }
  });
}
