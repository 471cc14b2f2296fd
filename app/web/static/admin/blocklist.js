// @ts-check
// The tags that are never suggested.
import { listCard } from "./lists.js";

/** An entry matches whatever its punctuation, so none needs to hold one of these marks. */
const SEPARATOR = /[\n\t,;|，；、،]|\s(?=[#＃])/;

/** @param {import("./cards.js").Admin} admin */
export default (admin) =>
  listCard(admin, {
    name: "blocklist",
    title: "Blocked tags",
    about: "These are never suggested, alone or as words in a longer tag.",
    placeholder: "One tag a line, or with commas between them",
    split: (/** @type {string} */ text) => text.split(SEPARATOR),
  });
