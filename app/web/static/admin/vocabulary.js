// @ts-check
// The site's own terms: typed, or loaded from a file.
import { html } from "../dom.js";
import { listCard } from "./lists.js";
import { alert, note, reporting } from "./parts.js";

/**
 * @param {import("./cards.js").Admin} admin
 * @returns {import("./cards.js").Card}
 */
export default function vocabulary(admin) {
  const problem = alert();
  const closed = html("input", { type: "checkbox" });
  const file = html("input", { type: "file" });

  closed.onchange = reporting(problem, () => admin.call("PATCH", "admin/vocabulary", { closed: closed.checked }));
  file.onchange = reporting(problem, async () => {
    const [chosen] = file.files;
    if (!chosen) return;
    const query = new URLSearchParams({ name: chosen.name, closed: closed.checked });
    file.disabled = true;
    try {
      await admin.call("PUT", `admin/vocabulary/file?${query}`, chosen);
      await list.refresh();
    } finally {
      file.disabled = false;
      file.value = "";
    }
  });

  const list = listCard(admin, {
    name: "vocabulary",
    title: "Your vocabulary",
    about: "Your own subjects. They are suggested wherever an upload is about them.",
    placeholder: "One term a line",
    // A subject such as "Washington, D.C." may hold a comma, so only a list on one line is split at them.
    split: (/** @type {string} */ text) => text.split(text.includes("\n") ? "\n" : /[,;，；、]/),
    more: [
      html("label", {}, closed, " Suggest no other tags"),
      html("label", { class: "stack" }, "Replace them with a file", file),
      note("A plain list, a spreadsheet with synonyms and broader terms, or SKOS."),
      problem,
    ],
  });
  return {
    node: list.node,
    async refresh() {
      const before = closed.checked;
      const [stored] = await Promise.all([admin.call("GET", "admin/vocabulary?limit=0"), list.refresh()]);
      if (closed.checked === before) closed.checked = stored.closed;
    },
  };
}
