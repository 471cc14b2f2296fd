// @ts-check
// Why a tag is suggested: its reasons, the words that were said or shown, and the keyframe.
import { html, paint } from "../dom.js";

/**
 * @typedef {object} Offer
 * @property {string} tag
 * @property {string[]} reasons
 * @property {string | null} [excerpt]
 * @property {(() => Promise<Blob>) | null} picture Fetches the keyframe.
 */

export class Explanation {
  /** @type {HTMLElement} */
  node = html("div", { id: "why", class: "why", part: "why", role: "note", hidden: true });
  #words;

  /** @param {import("./words.js").Words} words */
  constructor(words) {
    this.#words = words;
  }

  hide() {
    this.node.hidden = true;
  }

  /**
   * Resolves when the keyframe is there too.
   * @param {Offer} offer
   * @param {HTMLElement | false} action A button to end with.
   */
  async show({ tag, reasons, excerpt, picture }, action) {
    const list = reasons.map((reason) => html("li", {}, reason));
    const quote = excerpt && html("blockquote", { dir: "auto" }, excerpt);
    this.node.replaceChildren(
      html("div", {}, html("strong", {}, html("bdi", {}, tag)), html("ul", {}, list), quote, action),
    );
    this.node.hidden = false;
    if (!picture) return;
    const canvas = html("canvas", { role: "img", "aria-label": this.#words("frame", { tag }), height: 0 });
    this.node.prepend(canvas);
    await picture()
      .then((blob) => paint(canvas, blob))
      .catch(() => canvas.remove());
  }
}
