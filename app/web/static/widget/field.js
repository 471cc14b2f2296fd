// The chosen tags and the entry where more are typed. It works without the service.
import { button, html } from "../dom.js";
import { Completions } from "./completions.js";
import { LONGEST_TAG, MOST_TAGS, distinct, fold, isTooLong, pieces, tidy } from "./tags.js";
import { Toolbar, icon } from "./toolbar.js";

const COMPOSING = 229; // Safari gives the Enter that ends a composition only this key code

export class Field {
  #tags = [];
  #chips = new Toolbar("chosen", () => this.entry.focus());
  #completions;
  #words;
  #listener;
  notice = html("p", { id: "typed", class: "notice", part: "status", hidden: true });

  /** `listener` has `lookUp(prefix, signal)`, `onChange(announcement)`, `onDraft()` and `say(text)`. */
  constructor(words, listener) {
    this.#words = words;
    this.#listener = listener;
    this.entry = html("input", {
      part: "entry",
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-describedby": this.notice.id,
      autocomplete: "off",
      autocapitalize: "none",
      enterkeyhint: "enter",
      dir: "auto",
      onkeydown: (event) => this.#pressed(event),
      oninput: (event) => this.#typed(event.isComposing),
      oncompositionend: () => this.#typed(false),
      onpaste: (event) => this.#pasted(event),
    });
    this.#completions = new Completions(this.entry, words, {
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
    this.#chips.show(this.#tags, this.#words("chosen"), (tag) => this.#chip(tag));
    this.#notify();
  }

  /** With any text that is typed but not yet entered. */
  get withDraft() {
    return distinct([...this.#tags, ...pieces(this.entry.value)]);
  }

  /** Why the service would refuse these tags, if it would. */
  get fault() {
    const tags = this.withDraft;
    if (tags.some(isTooLong)) return this.#words("tooLong", { count: LONGEST_TAG });
    return tags.length > MOST_TAGS ? this.#words("tooMany", { count: MOST_TAGS }) : "";
  }

  has(tag) {
    return this.#tags.map(fold).includes(fold(tag));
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
      button({ "aria-label": this.#words("remove", { tag }), onclick: remove, onkeydown }, icon("remove")),
    );
  }

  /** A tag that is too long stays in the entry, to be shortened. */
  #commit(tags, draft = "") {
    const all = [...this.#tags, ...tags.filter((tag) => fold(tag) && !isTooLong(tag))];
    const before = this.#tags.length;
    this.entry.value = [...tags.filter(isTooLong), draft].filter(Boolean).join(", ");
    this.#completions.close();
    this.tags = all;
    const added = this.#tags.slice(before);
    if (added.length) this.#listener.onChange(this.#words("added", { tag: added.join(", ") }));
    else this.#listener.onDraft();

    const folded = all.map(fold);
    const first = folded.findIndex((tag, at) => folded.lastIndexOf(tag) > at);
    if (first >= 0) this.#notify(this.#words("duplicate", { tag: tidy(all[first]) }));
  }

  #notify(remark = "") {
    const { fault } = this;
    const text = fault || remark;
    if (text && text !== this.notice.textContent) this.#listener.say(text);
    this.notice.textContent = text;
    this.notice.hidden = !text;
    this.notice.classList.toggle("fault", Boolean(fault));
    this.entry.ariaInvalid = Boolean(fault);
  }

  #remove(tag) {
    this.tags = this.#tags.filter((chosen) => chosen !== tag);
    this.#listener.onChange(this.#words("removed", { tag }));
  }

  #pressed(event) {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    if (event.key === "Enter") {
      const { active } = this.#completions;
      this.#commit(active ? [active] : pieces(this.entry.value));
    } else if (event.key === "Backspace" && !event.repeat && !this.entry.value && this.#tags.length) {
      this.#remove(this.#tags.at(-1));
    } else if (!this.#completions.handles(event.key)) return;
    event.preventDefault();
  }

  // Commas are found in the text, not by their key, since phones' keyboards name no keys.
  #typed(composing) {
    const parts = pieces(this.entry.value);
    if (!composing && parts.length > 1) this.#commit(parts.slice(0, -1), parts.at(-1).trimStart());
    else this.#notify();
    this.#completions.ask(tidy(this.entry.value));
    this.#listener.onDraft();
  }

  // An input would turn the line ends of a pasted list into spaces.
  #pasted(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (pieces(pasted).length < 2) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.entry;
    this.#commit(pieces(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd)));
  }
}
