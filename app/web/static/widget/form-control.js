// What makes a list of tags behave like a native control: labels, submitting, validity, resetting.
import { html } from "../dom.js";
import { Field } from "./field.js";
import { distinct, split } from "./tags.js";

const styles = new CSSStyleSheet();
styles.replaceSync(await (await fetch(new URL("widget.css", import.meta.url))).text());

/** A subclass gives `complete(prefix, signal)` and `tagsChanged(announcement)`, and may add to `extras`. */
export class TagsControl extends HTMLElement {
  static formAssociated = true;
  #internals = this.attachInternals();
  #edited = false;
  frame = html("fieldset", { role: "none" });
  field = new Field({
    lookUp: (prefix, signal) => this.complete(prefix, signal),
    onDraft: () => this.submitValue(),
    onChange: (announcement) => {
      this.#changed(announcement);
      for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
    },
  });

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [styles];
    this.shadowRoot.append(this.frame);
    this.frame.append(this.field.node);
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
    return distinct([...this.field.tags, ...split(this.field.entry.value)]);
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
    this.tags = split(text);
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
    entry.ariaLabel = this.ariaLabel || labelled || "Tags";
    entry.ariaRequired = this.hasAttribute("required");
    entry.placeholder = this.getAttribute("placeholder") ?? "Add a tag";
    if (!this.#edited) this.field.tags = split(this.getAttribute("value") ?? "");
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
    this.#internals.setValidity({ valueMissing }, "Add at least one tag.", this.field.entry);
  }

  #changed(announcement) {
    this.#edited = true;
    this.submitValue();
    this.tagsChanged(announcement);
  }
}
