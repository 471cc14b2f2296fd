// @ts-check
// The widget's own words, in the language of the element or of the page around it.
import { TRANSLATIONS } from "./translations.js";

const ENGLISH = {
  tags: "Tags",
  placeholder: "Add a tag",
  required: "Add at least one tag.",
  chosen: "Chosen tags",
  remove: "Remove {tag}",
  added: "Added {tag}",
  removed: "Removed {tag}",
  duplicate: "“{tag}” is already there.",
  tooLong: "A tag can have at most {count} characters.",
  tooMany: "A video can have at most {count} tags.",
  matching: "Matching tags",
  yours: "{count} of yours",
  onSite: "{count} on the site",
  suggested: "Suggested tags",
  add: "Add {tag}",
  why: "Why {tag}?",
  frame: "The frame behind {tag}",
  dismiss: "Dismiss {tag}",
  never: "Never suggest this",
  dismissed: "“{tag}” will not be suggested again.",
  undo: "Undo",
  dismissedTags: "Dismissed tags",
  restore: "Restore {tag}",
  restored: "“{tag}” can be suggested again.",
  unsaved: "The change to “{tag}” could not be saved. Try again later.",
  looking: "Looking at the video…",
  uploading: "Sending the video…",
  improving: "Looking for more…",
  unseen: "The pictures could not be used for suggestions.",
  refused: "This file could not be read.",
  unavailable: "No suggestions right now. You can still type tags.",
  empty: "No suggestions yet. A few words in the title or description will help.",
  exhausted: "No more suggestions.",
};

/** @typedef {typeof ENGLISH} Wordings */
/** @typedef {(name: keyof Wordings, values?: {tag?: string, count?: number}) => string} Words */

/**
 * `:lang` finds the nearest `lang` attribute, also outside a shadow root, and takes `pt-BR` for `pt`.
 * @param {Element} element
 * @returns {Words}
 */
export const wordsOf =
  (element) =>
  (name, { tag = "", count = 0 } = {}) => {
    const language = Object.keys(TRANSLATIONS).find((code) => element.matches(`:lang(${code})`));
    return (language ? TRANSLATIONS[language] : ENGLISH)[name]
      .replace("{count}", () => count.toLocaleString(language ?? "en"))
      .replace("{tag}", () => tag);
  };
