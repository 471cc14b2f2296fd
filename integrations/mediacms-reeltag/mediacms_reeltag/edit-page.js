// @ts-check
// Puts reeltag's suggestions under the tag field of the edit page. The field works without them.

/** @typedef {{token: string, user: string, video: string | null, reading: boolean}} Session */
/** @typedef {HTMLElement & {getToken: () => Promise<string>, suggestionId: string | null}} Widget */

const TAGS = "#id_new_tags";
const RETRY_MS = 10_000;
const READING_MS = 2_000;
const LONGEST_PAUSE_MS = 30_000;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Keeps trying while reeltag is down.
 * @param {HTMLFormElement} form
 * @returns {Promise<Session>}
 */
async function openSession(form) {
  const address = document.querySelector("[data-reeltag-session]")?.getAttribute("data-reeltag-session");
  const csrf = /** @type {HTMLInputElement} */ (form.querySelector("[name=csrfmiddlewaretoken]"));
  for (;;) {
    const options = { method: "POST", headers: { "X-CSRFToken": csrf.value } };
    const reply = await fetch(address ?? "", options).catch(() => null);
    if (reply?.ok) return reply.json();
    if (reply?.status === 403) throw new Error("reeltag: MediaCMS gives no token. Sign in again.");
    await pause(RETRY_MS);
  }
}

/**
 * @param {HTMLInputElement} field
 * @param {HTMLFormElement} form
 */
async function showSuggestions(field, form) {
  let session = await openSession(form);
  await import(new URL("service/static/reeltag.js", import.meta.url).href);
  const widget = /** @type {Widget} */ (document.createElement("reeltag-input"));
  const attributes = { "suggestions-only": "", "tags-field": TAGS, user: session.user, token: session.token };
  for (const [name, value] of Object.entries(attributes)) widget.setAttribute(name, value);
  if (session.video) widget.setAttribute("video-id", session.video);
  widget.getToken = async () => (await openSession(form)).token;
  widget.style.color = "#212529"; // MediaCMS keeps this form light in its dark theme too
  field.after(widget);
  form.addEventListener("formdata", ({ formData }) => formData.set("suggestion_id", widget.suggestionId ?? ""));

  if (!session.reading) return;
  for (let wait = READING_MS; session.reading; wait = Math.min(1.2 * wait, LONGEST_PAUSE_MS)) {
    await pause(wait);
    session = await openSession(form);
  }
  // The file has been read now, and a change of this attribute makes the widget start over.
  widget.removeAttribute("video-id");
  widget.setAttribute("video-id", session.video ?? "");
}

const field = document.querySelector(TAGS);
if (field instanceof HTMLInputElement && field.form) showSuggestions(field, field.form);
