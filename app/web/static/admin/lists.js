// A card that edits one of the operator's lists of tags.
import { path } from "../client.js";
import { html } from "../dom.js";
import { alert, counted, reporting, section } from "./parts.js";

const LONGEST_TAG = 500; // as in the service
const without = (tags, others) => {
  const excluded = new Set(others);
  return tags.filter((tag) => !excluded.has(tag));
};

/** `split` gives the tags of the field's text. Only changes are sent, so nobody else's entries are erased. `more` follows the field. */
export function listCard(admin, { name, title, about, placeholder, split, more = /** @type {Node[]} */ ([]) }) {
  const address = path`admin/lists/${name}`;
  const text = html("textarea", { rows: 5, dir: "auto", "aria-label": title, placeholder });
  const [state, problem] = [html("p", { class: "note", role: "status" }), alert()];
  let stored;
  const isEdited = () => text.value !== (stored ?? []).join("\n");

  function show(tags, prefix = "") {
    text.value = (stored = tags).join("\n");
    state.textContent = prefix + counted(tags.length, "tag");
  }

  const save = reporting(problem, async (typed) => {
    text.readOnly = true;
    const change = { add: without(typed, stored), remove: without(stored, typed) };
    const { tags } = await admin.call("PATCH", address, change).finally(() => (text.readOnly = false));
    show(tags, "Saved: ");
  });

  function onsubmit(event) {
    event.preventDefault();
    const typed = split(text.value).flatMap((tag) => tag.trim() || []);
    const long = typed.find((tag) => [...tag].length > LONGEST_TAG);
    if (long) problem.textContent = `Not saved: “${long.slice(0, 30)}…” is longer than ${LONGEST_TAG} characters.`;
    else save(typed);
  }

  text.oninput = () => {
    problem.textContent = "";
    state.textContent = "Not saved yet";
  };
  addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
  const row = html("div", { class: "row" }, html("button", {}, "Save"), state);
  return {
    node: section(title, { about, half: true }, html("form", { class: "stack", onsubmit }, text, row), problem, ...more),
    async refresh() {
      const before = stored;
      const { tags } = await admin.call("GET", address);
      if (stored === before && !isEdited() && tags.join("\n") !== stored?.join("\n")) show(tags);
    },
  };
}
