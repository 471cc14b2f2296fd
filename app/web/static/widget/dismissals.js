// @ts-check
// The user's dismissed tags, as the service keeps them. Nothing is called done until the service has it.
import { path } from "../client.js";
import { button, html, reveal } from "../dom.js";
import { fold } from "./tags.js";
import { Toolbar, icon } from "./toolbar.js";

/**
 * @typedef {object} Listener
 * @property {() => string} user
 * @property {() => void} onChange Other tags are hidden now.
 * @property {() => void} onSaved
 * @property {(text: string) => void} say
 * @property {() => void} focusEntry
 */

export class Dismissals {
  #client;
  #words;
  #listener;
  /** Spellings, by folded tag. @type {Map<string, string>} */
  #tags = new Map();
  /** Folded tags whose dismissal is on its way. @type {Set<string>} */
  #leaving = new Set();
  #asked = false;
  /** @type {Promise<unknown>} */
  #calls = Promise.resolve();
  #chips;
  #note = html("p", { class: "outcome", hidden: true });
  #summary = html("summary");
  #list;

  /**
   * @param {import("../client.js").Client} client
   * @param {import("./words.js").Words} words
   * @param {Listener} listener
   */
  constructor(client, words, listener) {
    this.#client = client;
    this.#words = words;
    this.#listener = listener;
    this.#chips = new Toolbar("restorable", listener.focusEntry);
    const ontoggle = () => {
      this.draw();
      reveal(this.#list);
    };
    this.#list = html("details", { hidden: true, ontoggle }, this.#summary, this.#chips.node);
    this.node = html("div", { class: "dismissed", part: "dismissed" }, this.#note, this.#list);
  }

  /** @param {string} tag */
  has(tag) {
    return this.#tags.has(fold(tag)) || this.#leaving.has(fold(tag));
  }

  /** For another user or upload. */
  forget() {
    this.#tags = new Map();
    this.#asked = false;
    this.#note.hidden = true;
    this.draw();
  }

  /**
   * Fetches the list with the first suggestions, and again if they hold one of its tags,
   * since using a tag restores it.
   * @param {string[]} offered
   */
  async check(offered) {
    const tags = this.#tags;
    if (this.#asked && !offered.some((tag) => tags.has(fold(tag)))) return;
    this.#asked = true;
    const { reply, error } = await this.#call("GET", "");
    if (error) return void (this.#asked = error.status === 403);
    tags.clear();
    for (const tag of reply.tags) tags.set(fold(tag), tag);
    this.#changed();
  }

  /**
   * @param {string} tag
   * @param {() => void} onUndone
   */
  async dismiss(tag, onUndone) {
    this.#leaving.add(fold(tag));
    this.#changed();
    const undo = async () => (await this.#save(tag, false, action)) && onUndone();
    const action = button({ class: "link", onclick: undo }, this.#words("undo"));
    await this.#save(tag, true, action);
  }

  draw() {
    const label = this.#words("dismissedTags");
    const tags = [...this.#tags.values()];
    this.#chips.show(this.#list.open ? tags : [], label, (/** @type {string} */ tag) => this.#chip(tag));
    this.#summary.textContent = `${label} (${tags.length})`;
    this.#list.hidden = !tags.length;
  }

  /** @param {string} tag */
  #chip(tag) {
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && this.#save(tag, false);
    const attributes = { class: "take", "aria-label": this.#words("restore", { tag }), onclick };
    return html("span", { class: "chip" }, button(attributes, icon("restore"), html("bdi", {}, tag)));
  }

  /**
   * @param {string} tag
   * @param {boolean} dismissed
   * @param {HTMLElement} [undo] Shown for as long as the tag is dismissed.
   */
  async #save(tag, dismissed, undo) {
    const tags = this.#tags;
    const { error } = await this.#call(dismissed ? "PUT" : "DELETE", path`/${tag}`);
    this.#leaving.delete(fold(tag));
    if (error) console.warn(`reeltag: ${error.message}`);
    else if (dismissed) tags.set(fold(tag), tag);
    else tags.delete(fold(tag));
    this.#changed();

    const text = this.#words(error ? "unsaved" : dismissed ? "dismissed" : "restored", { tag });
    const hadFocus = undo?.matches(":focus");
    this.#note.replaceChildren(html("span", {}, text), ...(undo && this.has(tag) ? [undo] : []));
    this.#note.classList.toggle("fault", Boolean(error));
    this.#note.hidden = false;
    if (hadFocus) undo?.focus();
    reveal(this.#note);
    this.#listener.say(text);
    if (!error) this.#listener.onSaved();
    return !error;
  }

  /**
   * One call after another, so that an undo never overtakes its dismissal.
   * @param {string} method
   * @param {string} rest Of the path.
   * @returns {Promise<{reply?: any, error?: import("../client.js").Problem}>}
   */
  #call(method, rest) {
    const address = path`users/${this.#listener.user()}/dismissed` + rest;
    const outcome = this.#calls
      .then(() => this.#client.call(method, address))
      .then(
        (reply) => ({ reply }),
        (error) => ({ error }),
      );
    return (this.#calls = outcome);
  }

  #changed() {
    this.draw();
    this.#listener.onChange();
  }
}
