// The chosen tags and the entry where more are typed. It works without the service.
import { button, html } from "../dom.js";
import { Completions } from "./completions.js";
import { SEPARATOR, distinct, fold, split, tidy } from "./tags.js";
import { Toolbar, icon } from "./toolbar.js";

const COMPOSING = 229; // Safari gives the Enter that ends a composition only this key code

export class Field {
  #tags = [];
  #chips = new Toolbar({ class: "chosen", "aria-label": "Chosen tags" }, () => this.entry.focus());
  #completions;
  #listener;

  /** `listener` has `lookUp(prefix, signal)`, `onChange(announcement)` and `onDraft()`. */
  constructor(listener) {
    this.#listener = listener;
    this.entry = html("input", {
      part: "entry",
      role: "combobox",
      "aria-autocomplete": "list",
      autocomplete: "off",
      autocapitalize: "none",
      enterkeyhint: "enter",
      dir: "auto",
      onkeydown: (event) => this.#pressed(event),
      oninput: (event) => this.#typed(event.isComposing),
      oncompositionend: () => this.#typed(false),
      onpaste: (event) => this.#pasted(event),
    });
    this.#completions = new Completions(this.entry, {
      lookUp: listener.lookUp,
      onPick: (tag) => this.#commit([tag]),
    });
    this.node = html(
      "div",
      { class: "field", part: "field", onclick: (event) => event.target === this.node && this.entry.focus() },
      this.#chips.node,
      this.entry,
      this.#completions.node,
    );
  }

  get tags() {
    return [...this.#tags];
  }

  set tags(tags) {
    this.#tags = distinct(tags);
    this.#chips.show(this.#tags, (tag) => this.#chip(tag));
  }

  has(tag) {
    return this.#tags.some((chosen) => fold(chosen) === fold(tag));
  }

  /** Adds a suggested tag. Text in the entry stays, unless it was the start of that tag. */
  take(tag) {
    this.#commit([tag], fold(tag).startsWith(fold(this.entry.value)) ? "" : this.entry.value);
  }

  #chip(tag) {
    const remove = () => this.#remove(tag);
    const onkeydown = (event) => ["Backspace", "Delete"].includes(event.key) && !event.repeat && remove();
    return html(
      "span",
      { class: "chip", part: "tag" },
      html("bdi", {}, tag),
      button({ "aria-label": `Remove ${tag}`, onclick: remove, onkeydown }, icon("remove")),
    );
  }

  #commit(tags, draft = "") {
    const added = distinct(tags).filter((tag) => !this.has(tag));
    this.entry.value = draft;
    this.#completions.close();
    this.tags = [...this.#tags, ...added];
    if (added.length) this.#listener.onChange(`Added ${added.join(", ")}`);
    else this.#listener.onDraft();
  }

  #remove(tag) {
    this.tags = this.#tags.filter((chosen) => chosen !== tag);
    this.#listener.onChange(`Removed ${tag}`);
  }

  #pressed(event) {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    if (event.key === "Enter") {
      const { active } = this.#completions;
      this.#commit(active ? [active] : split(this.entry.value));
    } else if (event.key === "Backspace" && !event.repeat && !this.entry.value && this.#tags.length) {
      this.#remove(this.#tags.at(-1));
    } else if (!this.#completions.handles(event.key)) return;
    event.preventDefault();
  }

  // Commas are found in the text, not by their key, since phones' keyboards name no keys.
  #typed(composing) {
    const parts = this.entry.value.split(SEPARATOR);
    if (!composing && parts.length > 1) this.#commit(parts.slice(0, -1), parts.at(-1).trimStart());
    this.#completions.ask(tidy(this.entry.value));
    this.#listener.onDraft();
  }

  // An input would turn the line ends of a pasted list into spaces.
  #pasted(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (!SEPARATOR.test(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.entry;
    this.#commit(split(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd)));
  }
}
