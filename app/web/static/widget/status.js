// What the widget is doing, and what it could not do, for the eye and for a screen reader.
import { html } from "../dom.js";

const BUSY = ["looking", "uploading"];
const FAULTS = ["unseen", "refused", "unavailable"];
const ANSWERED = ["ready", "seen", "unseen"];

export class Status {
  #words;
  #doing = html("span");
  #bar = html("progress", { hidden: true });
  #phase;
  /** One line above the suggestions. Whatever may take more stands below, where it moves none of them. */
  activity = html("span", { class: "status", part: "status" }, this.#doing, this.#bar);
  notice = html("p", { class: "notice", part: "status", hidden: true });
  speaker = html("span", { class: "spoken", role: "status" });

  constructor(words) {
    this.#words = words;
  }

  /** `offered` and `chosen` count tags. `detail` is the service's own, and so in English. */
  show({ phase, progress, pending, detail }, { offered, chosen }) {
    const words = this.#words;
    const doing = BUSY.includes(phase) ? words(phase) : pending ? words("improving") : "";
    this.#doing.textContent = this.#bar.ariaLabel = doing;
    this.#bar.hidden = progress === undefined;
    this.#bar.value = progress ?? 0;
    this.activity.classList.toggle("busy", Boolean(doing) && this.#bar.hidden);

    const isEmpty = ANSWERED.includes(phase) && !pending && !offered;
    const sentences = [
      FAULTS.includes(phase) && words(phase),
      phase === "refused" && html("span", { lang: "en" }, detail),
      isEmpty && words(chosen ? "exhausted" : "empty"),
    ].filter(Boolean);
    this.notice.replaceChildren(...sentences.flatMap((sentence) => [" ", sentence]).slice(1));
    this.notice.classList.toggle("fault", phase === "refused");
    this.notice.hidden = !sentences.length;

    if (phase === this.#phase) return;
    this.#phase = phase;
    const news = this.notice.textContent || (BUSY.includes(phase) && doing);
    if (news || offered) this.say(news || `${words("suggested")}: ${offered}`);
  }

  say(text) {
    this.speaker.textContent = text;
  }
}
