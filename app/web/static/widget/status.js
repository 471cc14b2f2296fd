// What the widget is doing, for the eye and for a screen reader.
import { html } from "../dom.js";

const WORDS = {
  looking: "Looking at the video…",
  uploading: "Sending the video to look at it…",
  unseen: "These go by text and history; the pictures could not be used.",
  unavailable: "No suggestions right now. You can still type tags.",
};

export class Status {
  #words = html("span");
  #bar = html("progress", { "aria-label": "Video sent", hidden: true });
  #phase;
  node = html("span", { class: "status", part: "status" }, this.#words, this.#bar);
  speaker = html("span", { class: "spoken", role: "status" });

  show({ phase, progress }, suggestions) {
    this.#bar.hidden = progress === undefined;
    this.#bar.value = progress ?? 0;
    if (phase === this.#phase) return;
    this.#phase = this.node.dataset.phase = phase;
    this.#words.textContent = WORDS[phase] ?? "";
    if (WORDS[phase] || suggestions) this.say(WORDS[phase] ?? `Suggested tags: ${suggestions}`);
  }

  say(text) {
    this.speaker.textContent = text;
  }
}
