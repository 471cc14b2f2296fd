// The suggested tags: take one, ask why, or dismiss it and undo that.
import { button, html, paint } from "../dom.js";
import { fold } from "./tags.js";
import { Toolbar, icon } from "./toolbar.js";

export class Offers {
  #listener;
  #offers = new Map();
  #dismissed = new Set();
  #explained = null;
  #chips;
  #heading = html("span", { class: "heading", "aria-hidden": "true" }, "Suggested");
  #why = html("div", { id: "why", class: "why", part: "why", role: "note", hidden: true });
  #undo = html("p", { class: "undo", hidden: true });

  /** `listener` has `wanted(tag)`, `take(tag)`, `dismiss(tag, dismissed)`, `say(text)` and `focusEntry()`. */
  constructor(listener, progress) {
    this.#listener = listener;
    this.#chips = new Toolbar({ class: "offers", "aria-label": "Suggested tags" }, listener.focusEntry);
    const top = html("div", { class: "top" }, this.#heading, progress);
    this.node = html("div", { part: "suggestions" }, top, this.#chips.node, this.#why, this.#undo);
    this.draw();
  }

  /**
   * Each offer is `{tag, reasons, excerpt, picture}`, where `picture`, if any, fetches the keyframe.
   * With `steady`, tags that stay keep their places, so that none moves away from under a finger.
   */
  show(offers, steady) {
    const arrived = new Map(offers.map((offer) => [offer.tag, offer]));
    const kept = steady ? [...this.#offers.keys()].filter((tag) => arrived.has(tag)) : [];
    this.#offers = new Map([...kept, ...arrived.keys()].map((tag) => [tag, arrived.get(tag)]));
    this.draw();
  }

  draw() {
    const tags = [...this.#offers.keys()].filter(
      (tag) => this.#listener.wanted(tag) && !this.#dismissed.has(fold(tag)),
    );
    this.count = tags.length;
    this.#heading.hidden = !tags.length;
    this.#chips.show(tags, (tag) => this.#chip(tag));
    this.#explain(tags.includes(this.#explained) ? this.#explained : null);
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
    const toggle = () => {
      this.#explain(this.#explained === tag ? null : tag);
      if (this.#explained) this.#listener.say(`${tag}: ${this.#offers.get(tag).reasons.join("; ")}`);
    };
    return html(
      "span",
      { class: "chip", part: "suggestion", onkeydown },
      button(
        { class: "take", "aria-label": `Add ${tag}`, onclick: once(() => this.#listener.take(tag)) },
        icon("add"),
        html("bdi", {}, tag),
      ),
      button(
        {
          "aria-label": `Why ${tag}?`,
          title: "Why?",
          "aria-expanded": "false",
          "aria-controls": "why",
          onclick: toggle,
        },
        icon("why"),
      ),
      button(
        {
          "aria-label": `Dismiss ${tag}`,
          title: "Never suggest this",
          onclick: once(() => this.#dismiss(tag)),
        },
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
    this.#why.hidden = !tag;
    if (!tag) return;
    const { reasons, excerpt, picture } = this.#offers.get(tag);
    const canvas =
      picture && html("canvas", { role: "img", "aria-label": `The frame behind ${tag}`, height: 0 });
    picture?.()
      .then((blob) => paint(canvas, blob))
      .catch(() => canvas.remove());
    const list = html(
      "ul",
      {},
      reasons.map((reason) => html("li", {}, reason)),
    );
    const words = html("div", {}, html("strong", { dir: "auto" }, tag), list);
    if (excerpt) words.append(html("q", { dir: "auto" }, excerpt));
    this.#why.replaceChildren(...[canvas, words].filter(Boolean));
  }

  #dismiss(tag) {
    const offer = this.#offers.get(tag);
    const undo = () => {
      this.#dismissed.delete(fold(tag));
      this.#offers.set(tag, offer);
      this.draw();
      this.#chips.chip(tag)?.querySelector("button").focus();
      this.#undo.hidden = true;
      this.#listener.dismiss(tag, false);
    };
    this.#dismissed.add(fold(tag));
    this.draw();
    this.#undo.replaceChildren(
      html("span", {}, html("q", { dir: "auto" }, tag), " will not be suggested again. "),
      button({ onclick: undo }, "Undo"),
    );
    this.#undo.hidden = false;
    this.#listener.say(`Dismissed ${tag}. Undo is after the suggestions.`);
    this.#listener.dismiss(tag, true);
  }
}
