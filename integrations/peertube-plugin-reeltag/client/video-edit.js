// @ts-check
// Puts reeltag's suggestions under PeerTube's tag field, on the upload and edit pages.

/** @typedef {import("@peertube/peertube-types/client").RegisterClientOptions} Options */
/** @typedef {{name?: string, description?: string, tags?: string[], channelId?: number, language?: string}} Values */

const FORM_TYPES = /** @type {const} */ (["upload", "import-url", "import-torrent", "go-live", "update"]);
const FORM_PAGE = /^\/videos\/(?:upload|publish|(?:update|manage)\/([^/]+))/;
const SUGGESTION_FIELD = "reeltag-suggestion";
const MOST_TAGS = 5;
const PLACING_MS = 250;
const ASKING_MS = 2_000;
const IMPORT_HEAD_START_SECONDS = 10; // an imported video is made before its form is shown

/** @param {Options} options */
export async function register({ registerHook, registerVideoField, peertubeHelpers }) {
  /** @type {Map<string, (values: object) => void>} */
  const updaters = new Map();
  /** @type {Panel | undefined} */
  let panel;

  // It goes to the server with the form, which tells reeltag what was shown and what was taken.
  for (const type of FORM_TYPES)
    registerVideoField({ name: SUGGESTION_FIELD, type: "input", hidden: () => true }, { type, tab: "main" });

  registerHook({
    target: "action:video-edit.init",
    handler: (/** @type {any} */ { type, updateForm } = {}) => {
      panel?.close();
      updaters.set(type, updateForm);
      updateForm({}); // makes the form report the values that it already has
    },
  });
  // The upload page holds a form for each way to publish. The one in use is the one with a title.
  registerHook({
    target: "action:video-edit.form.updated",
    handler: (/** @type {any} */ { type, formValues } = {}) => {
      const updateForm = updaters.get(type);
      if (!panel?.open && formValues.name && updateForm)
        panel = new Panel(peertubeHelpers, type, updateForm, formValues.name);
      if (panel && panel.type === type) panel.show(formValues);
    },
  });
}

/** The widget, with the form's text in fields of its own, since PeerTube's differ from version to version. */
class Panel {
  open = true;
  #helpers;
  #updateForm;
  #router;
  #timer;
  #node = document.createElement("div");
  #root = this.#node.attachShadow({ mode: "open" });
  /** @type {any} */
  #widget = document.createElement("reeltag-input");
  /** @type {Values} */
  #values = {};
  /** @type {string | null} */
  #submitted = null;

  /**
   * @param {Options["peertubeHelpers"]} helpers
   * @param {string} type
   * @param {(values: object) => void} updateForm
   * @param {string} title The first one, which PeerTube gives the new video too.
   */
  constructor(helpers, type, updateForm, title) {
    this.#helpers = helpers;
    this.type = type;
    this.#updateForm = updateForm;
    this.#router = helpers.getBaseRouterRoute();
    for (const name of ["title", "description", "channel", "language"])
      this.#root.append(Object.assign(document.createElement("input"), { type: "hidden", name }));
    this.#widget.toggleAttribute("suggestions-only", true);
    this.#widget.setAttribute("language-field", "[name=language]");
    this.#widget.setAttribute("service", `${this.#router}/api`);
    this.#widget.setAttribute("user", helpers.getUser().username);
    this.#widget.style.setProperty("--reeltag-accent", "var(--primary, var(--mainColor))");
    this.#widget.getToken = async () => helpers.getAuthHeader()?.Authorization.replace(/^Bearer /, "");
    this.#widget.focus = () => this.#node.parentElement?.querySelector("input")?.focus();
    this.#widget.addEventListener("take", (/** @type {CustomEvent<string>} */ { detail }) =>
      this.#take(detail),
    );
    this.#timer = setInterval(() => this.#place(), PLACING_MS);
    this.#retry(() => this.#load());
    const began = performance.now();
    this.#retry(() => this.#findVideo(title, (performance.now() - began) / 1000));
  }

  /** @param {Values} values */
  show(values) {
    const tags = values.tags ?? [];
    if (String(tags) !== String(this.#values.tags)) this.#widget.tags = tags;
    this.#widget.hidden = tags.length >= MOST_TAGS;
    this.#values = { ...values, tags: [...tags] };
    const channel = this.#helpers.getUser().videoChannels?.find(({ id }) => id === values.channelId)?.name;
    // reeltag refuses a language without a two-letter code, such as a sign language.
    const language = /^[a-z]{2}\b/.exec(values.language ?? "")?.[0];
    /** @type {Record<string, string | undefined>} */
    const texts = { title: values.name, description: values.description, channel, language };
    const inputs = [...this.#root.querySelectorAll("input")];
    if (inputs.every(({ name, value }) => value === (texts[name] ?? ""))) return;
    for (const input of inputs) input.value = texts[input.name] ?? "";
    inputs[0].dispatchEvent(new Event("input"));
  }

  close() {
    this.open = false;
    clearInterval(this.#timer);
    this.#node.remove();
  }

  /** @param {string} tag */
  #take(tag) {
    const tags = [...(this.#values.tags ?? []), tag];
    this.show({ ...this.#values, tags });
    this.#updateForm({ tags });
    this.#submitSuggestion();
  }

  #submitSuggestion() {
    const id = this.#widget.suggestionId;
    if (id && id !== this.#submitted)
      this.#updateForm({ pluginData: { [SUGGESTION_FIELD]: (this.#submitted = id) } });
  }

  /** PeerTube rebuilds the tag field with each change of tab, and hides the form if an upload is cancelled. */
  #place() {
    if (!FORM_PAGE.test(location.pathname) || (this.#node.isConnected && !this.#node.offsetParent))
      return this.close();
    const fields = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("my-select-tags"));
    if (!this.#node.isConnected) [...fields].find((field) => field.offsetParent)?.after(this.#node);
    // Merely opening the edit page must not count as an unsaved change.
    if (this.type !== "update") this.#submitSuggestion();
  }

  /** A browser never repeats a failed import, so this first asks whether reeltag is up. */
  async #load() {
    const script = `${this.#router}/static/reeltag.js`;
    if (!customElements.get("reeltag-input")) {
      if (!(await fetch(script)).ok) return false;
      await import(script);
      await customElements.whenDefined("reeltag-input");
    }
    this.#root.append(this.#widget);
    return true;
  }

  /**
   * No hook gives the file or a new video's id, so the server looks for it.
   * @param {string} title
   * @param {number} seconds Since the form was shown.
   */
  async #findVideo(title, seconds) {
    if (this.type === "go-live") return true;
    const edited = FORM_PAGE.exec(location.pathname)?.[1];
    const query = new URLSearchParams(
      edited
        ? { uuid: (await this.#get(`/api/v1/videos/${edited}`)).uuid }
        : { title, seconds: String(seconds + IMPORT_HEAD_START_SECONDS) },
    );
    const { uuid, seen } = await this.#get(`${this.#router}/video?${query}`);
    if (seen) this.#widget.setAttribute("video-id", uuid);
    return seen || Boolean(edited && !uuid); // a moderator gets suggestions from the text alone
  }

  /** @param {string} address */
  async #get(address) {
    const reply = await fetch(address, { headers: this.#helpers.getAuthHeader() });
    if (!reply.ok) throw new Error(`${address} answered ${reply.status}.`);
    return reply.json();
  }

  /** @param {() => Promise<boolean>} task Repeated until it gives true. */
  async #retry(task) {
    while (this.open && !(await task().catch(() => false)))
      await new Promise((resolve) => setTimeout(resolve, ASKING_MS));
  }
}
