// A row of buttons that is one stop for Tab. Arrow keys, Home and End move within it.
import { html, svg } from "../dom.js";

const ICONS = {
  add: "M8 3.5v9M3.5 8h9",
  remove: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  restore: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  why: "M5.6 6a2.4 2.4 0 1 1 3.7 2c-.8.5-1.3.9-1.3 1.8M8 12.5v.01",
};

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export class Toolbar {
  #chips = new Map();
  #whenEmptied;

  /** `whenEmptied` is given the focus when the last chip goes. */
  constructor(className, whenEmptied) {
    this.#whenEmptied = whenEmptied;
    this.node = html("div", {
      class: className,
      role: "toolbar",
      hidden: true,
      onkeydown: (event) => this.#move(event),
      onfocusin: (event) => this.#stopAt(event.target),
    });
  }

  get #buttons() {
    return [...this.node.querySelectorAll("button")];
  }

  /** Shows a chip for each tag. Chips are rebuilt only in a new language, and the focus is never dropped. */
  show(tags, label, build) {
    const focused = this.#buttons.find((one) => one.matches(":focus"));
    const position = [...this.#chips.values()].findIndex((chip) => chip.contains(focused ?? null));
    const old = this.#chips;
    const kept = this.node.ariaLabel === label ? old : new Map();
    this.node.ariaLabel = label;
    this.#chips = new Map(tags.map((tag) => [tag, kept.get(tag) ?? build(tag)]));
    for (const [tag, chip] of old) if (this.#chips.get(tag) !== chip) chip.remove();
    const chips = [...this.#chips.values()];
    chips.forEach(
      (chip, at) => this.node.children[at] !== chip && this.node.insertBefore(chip, this.node.children[at]),
    );
    this.node.hidden = !chips.length;

    this.#stopAt(this.#buttons.find((one) => one.getAttribute("tabindex") === "0") ?? this.#buttons[0]);
    if (focused?.isConnected) focused.focus({ preventScroll: true });
    else if (focused && chips.length) (chips[position] ?? chips.at(-1)).querySelector("button").focus();
    else if (focused) this.#whenEmptied();
  }

  chip(tag) {
    return this.#chips.get(tag);
  }

  #stopAt(stop) {
    for (const one of this.#buttons) one.tabIndex = one === stop ? 0 : -1;
  }

  #move(event) {
    const buttons = this.#buttons;
    const at = buttons.indexOf(event.target);
    const right = getComputedStyle(this.node).direction === "rtl" ? -1 : 1;
    const to = { ArrowRight: at + right, ArrowLeft: at - right, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons.at(to % buttons.length).focus();
  }
}
