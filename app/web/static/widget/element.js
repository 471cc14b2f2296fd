// <reeltag-input>: the tag field, with the service's suggestions. docs/integration.md describes it.
import { Client, SERVICE, path } from "../client.js";
import { Dismissals } from "./dismissals.js";
import { TagsControl } from "./form-control.js";
import { HostForm } from "./host-form.js";
import { Offers } from "./offers.js";
import { Status } from "./status.js";
import { Suggester } from "./suggester.js";

const TYPING_PAUSE_MS = 200;
const DEFAULTS = { limit: 10, "min-score": 0.02 };
const SETTABLE = ["getToken", "tags", "value", "file"];

export class ReeltagInput extends TagsControl {
  static observedAttributes = ["name", "value", "required", "placeholder", "lang", "token", "user", "video-id"];

  #file = null;
  #connection = null;
  #steady = false;
  #host = new HostForm(this);
  #status = new Status(this.words);
  #client = new Client({ renew: () => this.getToken() });
  #suggester = new Suggester(this.#client, {
    subject: () => ({ user_id: this.getAttribute("user"), video_id: this.getAttribute("video-id") }),
    fields: () => ({
      ...this.#host.fields(this.#file, this.field.tags),
      limit: this.#number("limit"),
      min_score: this.#number("min-score"),
    }),
    onTags: (offers, improved) => {
      if (improved) this.#steady = false;
      this.#offers.show(offers, this.#steady);
      this.#dismissals.check(offers.map(({ tag }) => tag));
    },
    onState: (state) => this.#showState(state),
  });
  #dismissals = new Dismissals(this.#client, this.words, {
    user: () => this.getAttribute("user"),
    onChange: () => this.#offers.draw(),
    onSaved: () => this.#refresh({ steady: true }),
    say: (text) => this.say(text),
    focusEntry: () => this.focus(),
  });
  #offers = new Offers(
    this.words,
    {
      wanted: (tag) => this.#wanted(tag) && !this.#dismissals.has(tag),
      take: (tag) => this.#take(tag),
      dismiss: (tag, onUndone) => this.#dismissals.dismiss(tag, onUndone),
      say: (text) => this.say(text),
      focusEntry: () => this.focus(),
    },
    this.#status.activity,
  );

  constructor() {
    super();
    this.#offers.node.append(this.#status.notice, this.#dismissals.node);
    this.frame.append(this.#offers.node, this.#status.speaker);
  }

  /** The video to look at. A page that has no file input sets it. */
  get file() {
    return this.#file;
  }

  set file(file) {
    if (this.#file && file !== this.#file) this.#offers.clear();
    this.#file = file;
    this.#steady = false;
    if (this.#connection) this.#suggester.look(file);
  }

  get suggestionId() {
    return this.#suggester.id;
  }

  get extras() {
    return { [this.getAttribute("suggestion-name") ?? "suggestion_id"]: this.suggestionId };
  }

  /** Gives a new token. A page may put its own function in this one's place. */
  async getToken() {
    if (!this.hasAttribute("token-url")) return null;
    const reply = await fetch(this.getAttribute("token-url"), { method: "POST" });
    if (!reply.ok) throw new Error(`The token-url answered ${reply.status}.`);
    return (await reply.json()).token;
  }

  focus(options) {
    if (this.hasAttribute("suggestions-only")) this.#host.tagsField?.focus(options);
    else super.focus(options);
  }

  async complete(prefix, signal) {
    const { body } = await this.#client.send("GET", path`tags?prefix=${prefix}&limit=20`, { signal });
    return body.tags.filter(({ tag }) => this.#wanted(tag));
  }

  say(text) {
    this.#status.say(text);
  }

  tagsChanged() {
    this.#offers.draw();
    this.#refresh({ steady: true });
  }

  connectedCallback() {
    super.connectedCallback();
    // Properties that the page set before this script had loaded hide the class's own.
    for (const name of SETTABLE.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    this.#client.service = new URL(
      this.getAttribute("service")?.replace(/\/?$/, "/") ?? SERVICE,
      document.baseURI,
    );
    this.#connection = new AbortController();
    this.#host.watch(this.#connection.signal, {
      onText: () => this.#refresh({ pause: TYPING_PAUSE_MS }),
      onFile: () => (this.file = this.#host.file),
      onTags: () => this.#readTags(),
    });
    this.#readTags();
    this.file = this.#file ?? this.#host.file;
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#connection = null;
    this.#suggester.stop();
  }

  attributeChangedCallback(name, old, value) {
    super.attributeChangedCallback();
    if (name === "token") {
      this.#client.credential = value;
      this.#refresh({ steady: true });
    } else if (name === "lang") {
      this.#dismissals.draw();
      this.#refresh({});
    } else if (["user", "video-id"].includes(name) && old !== value) {
      if (name === "user" && old) this.#client.credential = this.getAttribute("token");
      // A `video-id` that comes late names the video that the tags on screen are already for.
      if (name === "user" || (old && value)) this.#clear();
      this.#startOver(this.#file);
    }
  }

  formResetCallback() {
    super.formResetCallback();
    if (this.#host.tagsField) this.value = this.#host.tagsField.defaultValue;
    this.#clear();
    this.#startOver(null);
  }

  #take(tag) {
    this.field.take(tag);
    this.#host.addTag(tag);
    this.dispatchEvent(new CustomEvent("take", { detail: tag, bubbles: true }));
  }

  #readTags() {
    if (!this.#host.tagsField) return;
    this.value = this.#host.tagsField.value;
    this.#refresh({ pause: TYPING_PAUSE_MS, steady: true });
  }

  #clear() {
    this.#offers.clear();
    this.#dismissals.forget();
  }

  #startOver(file) {
    this.#suggester.id = null;
    this.file = file;
  }

  #refresh({ pause = 0, steady = false }) {
    this.#steady = steady;
    if (this.#connection) this.#suggester.refresh(pause);
  }

  #showState(state) {
    this.setAttribute("state", state.phase);
    this.toggleAttribute("pending", state.pending);
    this.#status.show(state, { offered: this.#offers.count, chosen: this.field.tags.length });
    this.submitValue();
  }

  /** A joined value could not tell a comma in a tag from one between tags. */
  #wanted(tag) {
    const joined = this.hasAttribute("joined") || this.hasAttribute("tags-field");
    return !this.field.has(tag) && !(joined && tag.includes(","));
  }

  #number(name) {
    return Number(this.getAttribute(name) ?? DEFAULTS[name]);
  }
}
