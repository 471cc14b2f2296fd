// The list that drops from the entry while a tag is typed.
import { html, reveal } from "../dom.js";
import { fold } from "./tags.js";

const PAUSE_MS = 80;
const MOST_SHOWN = 8;

const unaccented = (tag) => fold(tag).normalize("NFD").replace(/[\u0300-\u036f]/g, "");

export class Completions {
  #entry;
  #words;
  #lookUp;
  #onPick;
  #found = [];
  #active = -1;
  #timer;
  #asking;

  /** `lookUp(prefix, signal)` gives `[{tag, videos, own}]`. */
  constructor(entry, words, { lookUp, onPick }) {
    this.#entry = entry;
    this.#words = words;
    this.#lookUp = lookUp;
    this.#onPick = onPick;
    this.node = html("ul", {
      id: "completions",
      part: "completions",
      role: "listbox",
      tabindex: -1,
      onmousedown: (event) => event.preventDefault(), // keeps the focus in the entry
    });
    entry.setAttribute("aria-controls", this.node.id);
    entry.addEventListener("blur", () => this.close());
    this.close();
  }

  /** The tag that the arrow keys are on. None is until one is pressed, so Enter takes what was typed. */
  get active() {
    return this.#found[this.#active]?.tag;
  }

  ask(prefix) {
    if (!prefix) return this.close();
    this.#cancel();
    this.#show(this.#found.filter(({ tag }) => unaccented(tag).includes(unaccented(prefix))));
    const { signal } = (this.#asking = new AbortController());
    this.#timer = setTimeout(async () => {
      const found = await this.#lookUp(prefix, signal).catch(() => []);
      if (!signal.aborted) this.#arrive(found.slice(0, MOST_SHOWN));
    }, PAUSE_MS);
  }

  close() {
    this.#cancel();
    this.#show([]);
  }

  /** Whether the key was for the list. */
  handles(key) {
    if (this.node.hidden) return false;
    if (key === "Escape") this.close();
    else if (key === "ArrowDown") this.#activate((this.#active + 1) % this.#found.length);
    else if (key === "ArrowUp") this.#activate((this.#active > 0 ? this.#active : this.#found.length) - 1);
    else return false;
    return true;
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#asking?.abort();
  }

  /** A late reply leaves the arrow keys on their tag. */
  #arrive(found) {
    const picked = this.#found[this.#active];
    const isPicked = ({ tag }) => tag === picked?.tag;
    if (picked && !found.some(isPicked)) found.unshift(picked);
    this.#show(found, found.findIndex(isPicked));
    // A phone's keyboard takes much of the screen, and the entry must stay in sight too.
    this.node.style.maxHeight = `${0.6 * visualViewport.height}px`;
    reveal(this.node);
  }

  #show(found, active = -1) {
    this.#found = found;
    this.node.ariaLabel = this.#words("matching");
    this.node.replaceChildren(
      ...found.map(({ tag, videos, own }, at) =>
        html(
          "li",
          { id: `completion-${at}`, role: "option", onclick: () => this.#onPick(tag) },
          html("bdi", {}, tag),
          videos > 0 && html("small", {}, this.#words(own ? "yours" : "onSite", { count: videos })),
        ),
      ),
    );
    this.node.hidden = !found.length;
    this.#entry.setAttribute("aria-expanded", found.length > 0);
    this.#activate(active);
  }

  #activate(position) {
    this.#active = position;
    [...this.node.children].forEach((option, at) => option.setAttribute("aria-selected", at === position));
    if (position < 0) return this.#entry.removeAttribute("aria-activedescendant");
    this.#entry.setAttribute("aria-activedescendant", this.node.children[position].id);
    reveal(this.node.children[position]);
  }
}
