// What makes a list of tags behave like a native control: labels, submitting, validity, resetting.
import { html } from "../dom.js";
import { Field } from "./field.js";
import { listed } from "./tags.js";
import { wordsOf } from "./words.js";

const styles = new CSSStyleSheet();
styles.replaceSync(await (await fetch(new URL("widget.css", import.meta.url))).text());

/** A subclass gives `complete(prefix, signal)`, `tagsChanged()` and `say(text)`, and may add to `extras`. */
export class TagsControl extends HTMLElement {
  static formAssociated = true;
  #internals = this.attachInternals();
  #edited = false;
  frame = html("fieldset", { role: "none" });
  words = wordsOf(this);
  field = new Field(this.words, {
    lookUp: (prefix, signal) => this.complete(prefix, signal),
    onDraft: () => this.submitValue(),
    say: (text) => this.say(text),
    onChange: (announcement) => {
      this.say(announcement);
      this.#changed();
      for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
    },
  });

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [styles];
    this.shadowRoot.append(this.frame);
    this.frame.append(this.field.node, this.field.notice);
    // A label's click is aimed at the element itself.
    this.addEventListener("click", (event) => event.composedPath()[0] === this && this.focus());
  }

  get form() {
    return this.#internals.form;
  }

  get name() {
    return this.getAttribute("name");
  }

  get validity() {
    return this.#internals.validity;
  }

  checkValidity() {
    return this.#internals.checkValidity();
  }

  reportValidity() {
    return this.#internals.reportValidity();
  }

  /** With any text that is typed but not yet entered, as a native field would submit it. */
  get tags() {
    return this.field.withDraft;
  }

  set tags(tags) {
    this.field.entry.value = "";
    this.field.tags = tags;
    this.#changed();
  }

  get value() {
    return this.tags.join(", ");
  }

  set value(text) {
    this.tags = listed(text);
  }

  /** Further fields to submit. */
  get extras() {
    return {};
  }

  focus(options) {
    this.field.entry.focus(options);
  }

  connectedCallback() {
    // A plain input inside serves until this script has loaded, or if it never does.
    const plain = this.querySelector("input");
    if (plain) {
      const focused = plain.matches(":focus");
      if (plain.value || plain.defaultValue) this.value = plain.value;
      if (plain.defaultValue) this.setAttribute("value", plain.defaultValue);
      plain.remove();
      this.id ||= plain.id;
      if (focused) this.focus();
    }
    this.attributeChangedCallback();
  }

  attributeChangedCallback() {
    const { entry } = this.field;
    const labelled = [...this.#internals.labels].map((label) => label.textContent.trim()).join(" ");
    entry.ariaLabel = this.ariaLabel || labelled || this.words("tags");
    entry.ariaRequired = this.hasAttribute("required");
    entry.placeholder = this.getAttribute("placeholder") ?? this.words("placeholder");
    this.field.tags = this.#edited ? this.field.tags : listed(this.getAttribute("value") ?? "");
    this.submitValue();
  }

  formResetCallback() {
    this.value = this.getAttribute("value") ?? "";
    this.#edited = false;
  }

  formDisabledCallback(disabled) {
    this.frame.disabled = disabled;
  }

  formStateRestoreCallback(state) {
    this.tags = JSON.parse(state);
  }

  submitValue() {
    const { name, tags } = this;
    const data = new FormData();
    if (name)
      for (const value of this.hasAttribute("joined") ? [tags.join(",")] : tags) data.append(name, value);
    for (const [field, value] of Object.entries(this.extras)) if (value) data.append(field, value);
    this.#internals.setFormValue(data, JSON.stringify(tags));
    const valueMissing = this.hasAttribute("required") && !tags.length;
    const { fault, entry } = this.field;
    const message = fault || this.words("required");
    this.#internals.setValidity({ valueMissing, tooLong: Boolean(fault) }, message, entry);
  }

  #changed() {
    this.#edited = true;
    this.submitValue();
    this.tagsChanged();
  }
}
