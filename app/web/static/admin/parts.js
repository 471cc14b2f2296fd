// The pieces that sections are made of.
import { html } from "../dom.js";
import { inPlainWords } from "../pages/problems.js";

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const moment = (text) =>
  new Date(text).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
export const note = (...children) => html("p", { class: "note" }, ...children);
export const alert = () => html("p", { class: "problem", role: "alert" });

export const code = (text) => html("code", {}, text);
export const folded = (summary, ...children) =>
  html("details", {}, html("summary", {}, summary), html("div", { class: "stack" }, ...children));

/** A card. On a wide screen, two that are `half` stand side by side. */
export function section(title, { about = "", controls = undefined, half = false }, ...children) {
  const heading = html("div", {}, html("h2", {}, title), about && note(about));
  const top = html("div", { class: "row" }, heading, controls);
  return html("section", { class: `card stack${half ? " half" : ""}`, "aria-label": title }, top, ...children);
}

/** Wraps a drawing function, so that a refresh that brings nothing new leaves focus and open folds alone. */
export function whenChanged(draw) {
  let last;
  return (...given) => {
    if (last !== (last = JSON.stringify(given))) return draw(...given);
  };
}

/** Wraps an action, so that its failure is shown in `where`, with its time: it may be read much later. */
export function reporting(where, action) {
  return async (...given) => {
    where.textContent = "";
    try {
      await action(...given);
    } catch (problem) {
      const time = new Date().toLocaleTimeString("en", { timeStyle: "short" });
      if (problem.status !== 401) where.textContent = `That failed at ${time}. ${inPlainWords(problem)}`;
    }
  };
}

export function table(label, headings, rows) {
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", { scope: "col" }, heading)),
  );
  const body = rows.map(([first, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      cells.map((cell) => html("td", {}, cell)),
    ),
  );
  return html(
    "div",
    { class: "scrolls", role: "group", "aria-label": label, tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, body)),
  );
}

/** Each tag is a text, or `{tag, videos}`. */
export function tagList(tags) {
  const item = ({ tag, videos }) =>
    html("li", {}, html("bdi", {}, tag), videos && html("small", {}, count(videos)));
  return html(
    "ul",
    { class: "tags" },
    tags.map((tag) => item(typeof tag === "string" ? { tag } : tag)),
  );
}
