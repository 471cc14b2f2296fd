// @ts-check
// The models and extractors in use.
import { html } from "../dom.js";
import { code, note, section, whenChanged } from "./parts.js";

/** @typedef {{name: string, purpose: string, enabled: boolean, model: string | null}} Component */

/** @param {Component} component */
const item = ({ name, purpose, enabled, model }) =>
  html(
    "li",
    {},
    html("span", { class: enabled ? "badge" : "badge off" }, enabled ? "On" : "Off"),
    html("div", {}, html("strong", {}, name), note(purpose), model && note(code(model))),
  );

/** @returns {import("./cards.js").Card} */
export default function components() {
  const list = html("ul", { class: "components" });
  const show = whenChanged((/** @type {Component[]} */ all) => list.replaceChildren(...all.map(item)));
  const about = "What reads each upload, and with which model. docs/settings.md says how to change them.";
  return { node: section("Models in use", { about }, list), refresh: (overview) => show(overview.components) };
}
