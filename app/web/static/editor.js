// A textarea with line numbers and indentation.

import { element } from "./dom.js";

const INDENT = "    ";

export class Editor {
  constructor(area) {
    this.area = area;
    this.gutter = area.previousElementSibling;
    area.addEventListener("input", () => this.number());
    area.addEventListener("scroll", () => (this.gutter.scrollTop = area.scrollTop));
    area.addEventListener("keydown", (event) => this.press(event));
    // Tabbing through the page passes the editor by, until something is typed or clicked in it.
    area.addEventListener("focus", () => (this.tabLeaves = true));
    area.addEventListener("click", () => (this.tabLeaves = false));
  }

  number(failed) {
    const numbers = this.area.value.split("\n").map((_, index) => index + 1);
    this.gutter.replaceChildren(...numbers.map((n) => element("div", { className: n === failed ? "failed" : "" }, `${n}`)));
    this.gutter.scrollTop = this.area.scrollTop;
  }

  showLine(line) {
    const lines = this.area.value.split("\n");
    if (!lines[line - 1]) return;
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + lines[line - 1].length);
    this.area.scrollTop = (line - 4) * this.gutter.firstChild.offsetHeight;
  }

  // Unlike setting the value, this can be undone.
  type(text) {
    document.execCommand("insertText", false, text);
  }

  replace(text) {
    const focused = document.activeElement;
    this.area.focus();
    this.area.select();
    this.type(text);
    focused.focus();
  }

  press(event) {
    if (event.key === "Shift" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    if (event.key === "Tab" && !this.tabLeaves) {
      event.preventDefault();
      if (start === end && !event.shiftKey) return this.type(INDENT);
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
      const lines = value.slice(lineStart, lineEnd);
      const moved = event.shiftKey ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
      this.area.setSelectionRange(lineStart, lineEnd);
      this.type(moved);
      if (start !== end) this.area.setSelectionRange(lineStart, lineStart + moved.length);
    } else if (event.key === "Enter") {
      event.preventDefault();
      const line = value.slice(lineStart, start);
      this.type(`\n${line.match(/^ */)[0]}${/[:[{(]\s*$/.test(line) ? INDENT : ""}`);
    }
    this.tabLeaves = event.key === "Escape";
  }
}
