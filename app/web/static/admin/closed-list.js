// @ts-check
// The closed vocabulary.
import { listCard } from "./lists.js";

/** @param {import("./cards.js").Admin} admin */
export default (admin) =>
  listCard(admin, {
    name: "closed-vocabulary",
    title: "Allowed tags",
    about: "If you list any, no other tags are suggested.",
    placeholder: "One tag a line",
    // A subject such as "Washington, D.C." may hold a comma, so only a list on one line is split at them.
    split: (/** @type {string} */ text) => text.split(text.includes("\n") ? "\n" : /[,;，；、]/),
  });
