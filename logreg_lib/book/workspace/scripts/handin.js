// Handing in: the saved work under the student's name, as one file for `logreg-course collect`.
import * as answers from "./answers.js";
import { tagThisOne } from "./browsers.js";
import { element } from "./site.js";
import { attempt, keyOf } from "./storage.js";
import { download } from "./transfer.js";

const NAME = keyOf(2, "name");
const HOW =
  "One file holds all your answers. Upload it where your teacher asks. Give the same name each time, " +
  "and add your student number if a classmate has that name too.";

// Only letters and digits, so that any system accepts it.
const filename = (name) => `${["logreg-answers", ...(name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-").replace(/^(.{60}).+/u, "$1")}.json`;
const hasCode = () => [...answers.all().values()].some(({ code, solved }) => (solved ?? code)?.trim());

export function handInView() {
  const value = attempt(() => localStorage.getItem(NAME)) ?? "";
  const input = element("input", { type: "text", autocomplete: "name", maxLength: 100, spellcheck: false, value });
  const said = element("p");
  said.setAttribute("aria-live", "polite");

  function handIn() {
    const name = input.value.trim();
    if (!/[\p{L}\p{N}]/u.test(name)) {
      input.focus();
      return "Type your name first.";
    }
    if (!hasCode()) return "This browser holds no code of yours. If you worked in another, export your answers there and import them here.";
    attempt(() => localStorage.setItem(NAME, name));
    tagThisOne();
    download(filename(name), { name, exported: new Date().toISOString() });
    return `Look for ${filename(name)} in your downloads. It has not been sent to anyone: upload it yourself.`;
  }

  function onsubmit(event) {
    event.preventDefault();
    said.textContent = handIn();
  }
  const submit = element("button", { className: "workspace-button workspace-primary" }, "Download my file");
  const row = element("div", {}, element("label", {}, "Your name", input), submit);
  return element("form", { className: "progress-handin", onsubmit }, element("h2", {}, "Hand in"), element("p", {}, HOW), row, said);
}
