// The suggested tags: take one, ask why, or dismiss it.
import { button, html, reveal } from "../dom.js";
import { Aim } from "./aim.js";
import { Explanation } from "./explanation.js";
import { Toolbar, icon } from "./toolbar.js";

// A finger would hit × for ?, so there a tag is dismissed from its explanation.
const byFinger = () => matchMedia("(pointer: coarse)").matches;

export class Offers {
  #words;
  #listener;
  /** Offers by tag: the service's latest, and those on screen. They differ while the user aims at one. */
  #latest = new Map();
  #shown = new Map();
  #explained = null;
  #explanation;
  #chips;
  #aim;
  #heading = html("span", { class: "heading", "aria-hidden": "true" });

  /** `listener` has `wanted(tag)`, `take(tag)`, `dismiss(tag, onUndone)`, `say(text)` and `focusEntry()`. */
  constructor(words, listener, activity) {
    this.#words = words;
    this.#listener = listener;
    this.#explanation = new Explanation(words);
    this.#chips = new Toolbar("offers", listener.focusEntry);
    this.#aim = new Aim(this.#chips.node, () => this.draw());
    const top = html("div", { class: "top" }, this.#heading, activity);
    this.node = html("div", { part: "suggestions" }, top, this.#chips.node, this.#explanation.node);
  }

  get count() {
    return [...this.#latest.keys()].filter(this.#listener.wanted).length;
  }

  /** With `steady`, tags that stay keep their order, as the user who is working through them expects. */
  show(offers, steady) {
    const arrived = new Map(offers.map((offer) => [offer.tag, offer]));
    const kept = steady ? [...this.#shown.keys()].filter((tag) => arrived.has(tag)) : [];
    this.#latest = new Map([...kept, ...arrived.keys()].map((tag) => [tag, arrived.get(tag)]));
    this.draw();
  }

  clear() {
    this.#shown.clear();
    this.show([]);
  }

  draw() {
    const held = [...this.#shown].slice(0, this.#aim.held);
    this.#shown = new Map([...held, ...this.#latest].filter(([tag]) => this.#listener.wanted(tag)));
    this.#heading.textContent = this.#shown.size ? this.#words("suggested") : "";
    this.#chips.show([...this.#shown.keys()], this.#words("suggested"), (tag) => this.#chip(tag));
    if (!this.#shown.has(this.#explained)) this.#explain(null);
  }

  #chip(tag) {
    const onkeydown = (event) => {
      if (event.key === "Delete" && !event.repeat) this.#dismiss(tag);
      if (event.key === "Escape" && this.#explained) {
        event.preventDefault(); // a dialog round the form stays open
        this.#explain(null);
      }
    };
    // The second click of a double click would land on the chip that has moved into this place.
    const once = (act) => (event) => event.detail < 2 && act();
    const [add, why, dismiss] = ["add", "why", "dismiss"].map((name) => this.#words(name, { tag }));
    return html(
      "span",
      { class: "chip", part: "suggestion", onkeydown },
      button(
        { class: "take", "aria-label": add, onclick: once(() => this.#listener.take(tag)) },
        icon("add"),
        html("bdi", {}, tag),
      ),
      button(
        {
          "aria-label": why,
          title: why,
          "aria-expanded": "false",
          "aria-controls": "why",
          onclick: () => this.#explain(this.#explained === tag ? null : tag),
        },
        icon("why"),
      ),
      !byFinger() &&
        button(
          { "aria-label": dismiss, title: this.#words("never"), onclick: once(() => this.#dismiss(tag)) },
          icon("remove"),
        ),
    );
  }

  #explain(tag) {
    const mark = (open) =>
      this.#chips.chip(this.#explained)?.querySelector("[aria-expanded]").setAttribute("aria-expanded", open);
    mark(false);
    this.#explained = tag;
    mark(true);
    if (!tag) return this.#explanation.hide();
    const offer = this.#shown.get(tag);
    const never =
      byFinger() && button({ class: "link", onclick: () => this.#dismiss(tag) }, this.#words("never"));
    this.#explanation.show(offer, never).then(() => reveal(this.#explanation.node));
    reveal(this.#explanation.node);
    this.#listener.say(`${tag}: ${[...offer.reasons, offer.excerpt].filter(Boolean).join("; ")}`);
  }

  #dismiss(tag) {
    const offer = this.#shown.get(tag);
    this.#listener.dismiss(tag, () => {
      this.#latest.set(tag, offer);
      this.draw();
      this.#chips.chip(tag)?.querySelector("button").focus();
    });
  }
}
