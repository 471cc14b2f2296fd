// Reads the other fields of the form that the element stands in, and adds to its own tag field.
import { LONGEST_TAG, MOST_TAGS } from "./tags.js";

// The service's limits, in app/records.py. Longer text would be refused, and is cut instead.
const MOST = { title: 1_000, description: 100_000, channel: 256, filename: 1_000 };
const TEXTS = ["title", "description", "channel"];

const cut = (text, most) => [...text.replaceAll("\0", "").toWellFormed()].slice(0, most).join("");

export class HostForm {
  #element;

  constructor(element) {
    this.#element = element;
  }

  /** `onText`, `onFile` and `onTags` are called when such a field changes, even one that is added later. */
  watch(signal, { onText, onFile, onTags }) {
    const root = this.#element.getRootNode();
    const listen = (type, listener) => root.addEventListener(type, listener, { signal, capture: true });
    listen("input", ({ target }) => TEXTS.some((name) => this.#text(name) === target) && onText());
    listen("input", ({ target }) => target === this.#find("language-field") && onText());
    listen("change", ({ target }) => target === this.#fileInput && onFile());
    listen("input", ({ target }) => target === this.tagsField && onTags());
  }

  /** The page's own input of comma-separated tags, if the element names one. */
  get tagsField() {
    return this.#find("tags-field");
  }

  /** Appends to that input, as typing would. */
  addTag(tag) {
    const field = this.tagsField;
    if (!field) return;
    const before = field.value.replace(/[\s,]+$/, "");
    field.value = before ? `${before}, ${tag}` : tag;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }

  get file() {
    return this.#fileInput?.files[0] ?? null;
  }

  /** The fields of a request, as they stand now. */
  fields(file, tags) {
    return {
      ...Object.fromEntries(TEXTS.map((name) => [name, cut(this.#text(name)?.value ?? "", MOST[name])])),
      language: this.#language,
      filename: cut(file?.name ?? "", MOST.filename),
      tags: tags.slice(0, MOST_TAGS).map((tag) => cut(tag, LONGEST_TAG)),
    };
  }

  /** It overrules the language of the title, so the page's own `lang` is not enough. */
  get #language() {
    return this.#find("language-field")?.value || (/^[a-z]{2}(?![a-z])/i.exec(this.#element.lang)?.[0] ?? "");
  }

  get #fileInput() {
    return this.#find(
      "file-field",
      "input[type=file][accept*=video]",
      "input[type=file]:not([accept^=image])",
    );
  }

  #text(name) {
    return this.#find(`${name}-field`, `:is(input, textarea, select)[name=${name}]`);
  }

  #find(attribute, ...defaults) {
    const root = this.#element.getRootNode();
    if (this.#element.hasAttribute(attribute))
      return root.querySelector(this.#element.getAttribute(attribute));
    return defaults.map((selector) => (this.#element.form ?? root).querySelector(selector)).find(Boolean);
  }
}
