// @ts-check
// The calls to the site's language model, and how often its tags are taken.
import { html } from "../dom.js";
import { code, count, counted, note, percent, section, table, whenChanged } from "./parts.js";

/**
 * @typedef {object} Usage
 * @property {boolean} enabled
 * @property {number} calls
 * @property {number} failures
 * @property {Record<string, number>} outcomes
 * @property {number} videos
 * @property {number} named
 * @property {number} taken
 */

/** @type {Record<string, string>} */
const OUTCOMES = {
  answered: "Answered",
  "timed-out": "Failed: too slow",
  unreachable: "Failed: not reached",
  busy: "Failed: busy",
  refused: "Failed: an error status",
  unreadable: "Failed: no tags in its reply",
  reused: "No call: asked before",
  limited: "No call: past an hourly limit",
  paused: "No call: it wanted a pause",
};

/** @param {Usage} usage */
function taken({ videos, named, taken }) {
  if (!named) return note("How often its tags are taken is counted when someone publishes a video.");
  const rest = ` of its tags were taken: ${count(taken)} of ${count(named)}, on ${counted(videos, "video")}.`;
  return html("p", { class: "answer" }, html("strong", {}, percent(taken / named)), rest);
}

/** @param {Usage} usage */
function drawn(usage) {
  if (!usage.enabled) {
    const how = [code("REELTAG_LLM_URL"), ". ", code("docs/language-model.md"), " says what it is sent."];
    return [note("None is used. If you run one, as with Ollama, set ", ...how)];
  }
  const rows = Object.entries(OUTCOMES)
    .filter(([outcome]) => usage.outcomes[outcome])
    .map(([outcome, wording]) => [wording, count(usage.outcomes[outcome] ?? 0)]);
  return [
    taken(usage),
    html("p", {}, `${counted(usage.calls, "call")} so far, with ${counted(usage.failures, "failure")}.`),
    ...(rows.length ? [table("Requests to the language model", ["Outcome", "Requests"], rows)] : []),
  ];
}

/**
 * @param {import("./cards.js").Admin} admin
 * @returns {import("./cards.js").Card}
 */
export default function languageModel({ call }) {
  const shown = html("div", { class: "stack" });
  const show = whenChanged((/** @type {Usage} */ usage) => shown.replaceChildren(...drawn(usage)));
  return {
    node: section("Language model", { about: "Your own model's tags are weighed with the others." }, shown),
    refresh: async () => show(await call("GET", "admin/language-model")),
  };
}
