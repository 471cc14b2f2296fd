// Keeps one suggestion of the service in step with the form and its file.
import { path } from "../client.js";
import { takeFrames } from "./frames.js";

const WAIT_SECONDS = 10;
/** By the number of polls in a row that brought nothing. A relay may answer at once, whatever the `wait`. */
const POLL_MS = [0, 1_000, 1_000, 2_000, 3_000];
const RETRY_MS = [1_000, 3_000, 10_000, 30_000];
const AHEAD_MS = 400; // if the other frames take longer, the first is worth encoding twice
const MOST_SENDINGS = 3;
/** The names in `degraded` that mean the pictures. The others are models and extractors. */
const PICTURES = ["video", "frames"];

const step = (pauses, count) => pauses[count] ?? pauses.at(-1);

function asForm(fields) {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) form.append(name, value);
  }
  return form;
}

export class Suggester {
  /** The suggestion that a confirmation should name. It never holds another file's frames. */
  id = null;
  #client;
  #page;
  #timer;
  #failing = false;
  #running = false;
  #pending = [];
  #idlePolls = 0;
  #ranking = new AbortController();
  #looking = new AbortController();
  /** What stands for the chosen file: `{parts, state, sendings, progress, degraded, detail}`. */
  #media = null;

  /** `page` has `subject()`, `fields()`, `onTags(tags, improved)` and `onState(state)`. */
  constructor(client, page) {
    this.#client = client;
    this.#page = page;
  }

  /** Ranks again after a pause. From now on, no reply to an earlier request is shown. */
  refresh(pause = 0, retries = 0) {
    this.#after(pause, (signal) => this.#rank(signal, retries, () => this.#ask(signal)));
  }

  stop() {
    this.#ranking.abort();
    this.#looking.abort();
    clearTimeout(this.#timer);
  }

  /** Starts over with another file, or with none. */
  async look(file) {
    this.#looking.abort();
    const { signal } = (this.#looking = new AbortController());
    if (this.#media) this.id = null;
    if (!this.id) [this.#running, this.#pending] = [false, []];
    const media = (this.#media = file ? { state: "reading", sendings: 0 } : null);
    this.refresh();
    this.#report();
    if (!file) return;

    const ahead = new AbortController();
    signal.addEventListener("abort", () => ahead.abort());
    let timer;
    const frames = await takeFrames(file, signal, (first) => {
      timer = setTimeout(() => this.#post({ frames: first }, ahead.signal).catch(() => {}), AHEAD_MS);
    });
    clearTimeout(timer);
    if (signal.aborted) return;
    if (frames?.length === 0) media.state = "unused";
    else
      await this.#send(Object.assign(media, { parts: frames ? { frames } : { video: file } }), () =>
        ahead.abort(),
      );
    this.#report();
  }

  #after(pause, task) {
    this.#ranking.abort();
    clearTimeout(this.#timer);
    const { signal } = (this.#ranking = new AbortController());
    this.#timer = setTimeout(() => task(signal), pause);
  }

  #ask(signal) {
    const fields = this.#page.fields();
    const subject = { ...this.#page.subject(), ...(this.#media && { video_id: null }) };
    this.#idlePolls = 0;
    return this.id
      ? this.#client.send("PATCH", path`suggestions/${this.id}`, { body: fields, signal })
      : this.#client.send("POST", "suggest", { body: asForm({ ...subject, ...fields }), signal });
  }

  /** Asks for the tags that pending work will bring. */
  #follow() {
    const address = path`suggestions/${this.id}?wait=${WAIT_SECONDS}`;
    this.#after(step(POLL_MS, this.#idlePolls++), (signal) =>
      this.#rank(signal, 0, () => this.#client.send("GET", address, { signal, wait: WAIT_SECONDS })),
    );
  }

  async #rank(signal, retries, request) {
    try {
      this.#accept(await request());
      if (this.#media?.state === "unsent") this.#send(this.#media);
    } catch (error) {
      if (signal.aborted) return;
      if (this.id && error.refused) this.#replace(error);
      else this.#fail(error, retries);
    }
    this.#report();
  }

  /** The suggestion has expired, or the service could not read its file after all. */
  #replace(error) {
    this.id = null;
    if (this.#media?.state === "sent")
      Object.assign(this.#media, { state: error.status === 404 ? "unsent" : "refused", detail: error.message });
    this.refresh();
  }

  async #send(media, onAnswer) {
    const { signal } = this.#looking;
    Object.assign(media, { state: "sending", sendings: media.sendings + 1 });
    try {
      await this.#post(media.parts, signal, (share) => {
        media.progress = media.parts.video && share < 1 ? share : undefined;
        this.#report();
      });
      media.state = "sent";
    } catch (error) {
      if (signal.aborted) return;
      if (error.refused) Object.assign(media, { state: "refused", detail: error.message });
      else {
        media.state = media.sendings < MOST_SENDINGS ? "unsent" : "unused";
        this.#fail(error);
      }
    } finally {
      media.progress = undefined;
      onAnswer?.();
    }
    this.#report();
  }

  /** Makes a new suggestion with media, which takes the place of the current one. */
  async #post(parts, signal, onProgress) {
    const fields = this.#page.fields();
    const body = asForm({ user_id: this.#page.subject().user_id, ...fields, ...parts });
    const reply = await this.#client.send("POST", "suggest", { body, signal, onProgress });
    this.#ranking.abort();
    if (JSON.stringify(fields) === JSON.stringify(this.#page.fields())) return this.#accept(reply);
    this.id = reply.body.id;
    this.#running = true;
    this.refresh();
  }

  #accept({ status, body: { id, tags, degraded, pending } }) {
    const improved = id !== this.id || this.#pending.some((name) => !pending.includes(name));
    this.id = id;
    this.#failing = false;
    this.#running = status === 202;
    this.#pending = pending;
    if (this.#media) this.#media.degraded = degraded.some((name) => PICTURES.includes(name));
    if (improved) this.#idlePolls = 0;
    if (this.#running || pending.length) this.#follow();
    const pictures = [];
    const fetcher = (position) => () =>
      (pictures[position] ??= this.#client.call("GET", path`suggestions/${id}/keyframes/${position}`));
    this.#page.onTags(
      tags.map((tag) => ({ ...tag, picture: tag.keyframe === null ? null : fetcher(tag.keyframe) })),
      improved,
    );
  }

  #fail(error, retries = 0) {
    if (!this.#failing) console.warn(`reeltag: ${error.message}`);
    this.#failing = true;
    if (!error.refused) this.refresh(step(RETRY_MS, retries), retries + 1);
  }

  #report() {
    const { state, progress, degraded, detail } = this.#media ?? {};
    let phase = this.id ? "ready" : "loading";
    if (progress !== undefined) phase = "uploading";
    else if (this.#failing) phase = "unavailable";
    else if (this.#running || ["reading", "unsent", "sending"].includes(state)) phase = "looking";
    else if (state === "refused") phase = "refused";
    else if (state === "unused" || degraded) phase = "unseen";
    else if (state) phase = "seen";
    this.#page.onState({ phase, progress, detail, pending: this.#pending.length > 0 && !this.#failing });
  }
}
