// @ts-check
// Finds duplicate tags, merges them into a preferred one, and undoes that.
import { button, html } from "../dom.js";
import { alert, count, counted, note, reporting, section, whenChanged } from "./parts.js";

const GROUPS_AT_ONCE = 8;

/** @typedef {{tag: string, videos: number}[]} Group */
/** @typedef {{tag: string, into: string, preferred: string}} Merge */

/** @param {string} tag */
const isolated = (tag) => html("bdi", {}, tag);

/**
 * @param {Group} group
 * @param {(tags: string[], into: string) => unknown} merge
 */
function groupItem(group, merge) {
  const boxes = group.map(() => html("input", { type: "checkbox", checked: true }));
  const into = html("select", { "aria-label": `Preferred tag for ${group[0].tag}` });
  const ticked = () => group.filter((_, at) => boxes[at].checked).map(({ tag }) => tag);
  const submit = button({ onclick: () => merge(ticked(), into.value) }, "Merge");

  function offerTicked() {
    const before = into.value;
    into.replaceChildren(...ticked().map((tag) => new Option(tag, tag, false, tag === before)));
    submit.disabled = ticked().length < 2;
  }

  offerTicked();
  const labels = group.map(({ tag, videos }, at) =>
    html("label", {}, boxes[at], isolated(tag), html("small", {}, count(videos))),
  );
  return html(
    "li",
    { class: "row" },
    html("div", { class: "choices", onchange: offerTicked }, labels),
    html("div", { class: "into" }, note("into"), into, submit),
  );
}

/**
 * @param {Merge} merge
 * @param {(tag: string) => unknown} undo
 */
function mergeItem({ tag, into, preferred }, undo) {
  const chain = [...new Set([into, preferred])].flatMap((next) => [" → ", isolated(next)]);
  const control = button({ "aria-label": `Undo the merge of ${tag}`, onclick: () => undo(tag) }, "Undo");
  return html("li", { class: "row" }, html("span", { class: "who" }, isolated(tag), chain), control);
}

/**
 * @param {import("./cards.js").Admin} admin
 * @returns {import("./cards.js").Card}
 */
export default function tidy(admin) {
  const [problem, state] = [alert(), html("p", { class: "note", role: "status", tabindex: -1 })];
  const [found, made] = [html("ul", { class: "tidy" }), html("ul", { class: "tidy" })];
  const summary = html("summary");
  const history = html("details", { hidden: true }, summary, made);
  const more = button({ hidden: true, onclick: showMore }, "Show more");
  /** @type {Group[]} */
  let unshown = [];

  /** The pressed button is gone by now, so the message takes the focus. @param {string} message */
  function say(message) {
    state.textContent = message;
    state.focus({ preventScroll: true });
  }

  const showMerges = whenChanged((/** @type {{merges: Merge[]}} */ { merges }) => {
    history.hidden = !merges.length;
    summary.textContent = counted(merges.length, "merged tag");
    made.replaceChildren(...merges.map((one) => mergeItem(one, undo)));
  });

  /**
   * @param {string[]} tags
   * @param {string} into
   */
  async function merge(tags, into) {
    showMerges(await admin.call("POST", "admin/tags/merges", { tags, into }));
    say(`Merged into “${into}”.`);
  }

  const undo = reporting(problem, async (/** @type {string} */ tag) => {
    showMerges(await admin.call("DELETE", `admin/tags/merges?${new URLSearchParams({ tag })}`));
    say(`“${tag}” is a tag of its own again.`);
  });

  function showMore() {
    for (const group of unshown.splice(0, GROUPS_AT_ONCE)) {
      const item = groupItem(
        group,
        reporting(problem, (/** @type {string[]} */ tags, /** @type {string} */ into) =>
          merge(tags, into).then(() => item.remove()),
        ),
      );
      found.append(item);
    }
    more.hidden = !unshown.length;
  }

  const find = reporting(problem, async () => {
    state.textContent = "Looking…";
    const asked = admin.call("GET", "admin/tags/duplicates?limit=1000");
    ({ groups: unshown } = await asked.finally(() => (state.textContent = "")));
    state.textContent = unshown.length
      ? `${counted(unshown.length, "group")} of likely duplicates. Untick a tag that means something else.`
      : "No likely duplicates.";
    found.replaceChildren();
    showMore();
  });

  const [tag, into] = ["Tag to merge", "Preferred tag"].map((name) =>
    html("input", { "aria-label": name, placeholder: name, dir: "auto", required: true }),
  );
  const byHand = html("form", { class: "into" }, tag, note("into"), into, html("button", {}, "Merge"));
  const mergeTyped = reporting(problem, () => merge([tag.value], into.value).then(() => byHand.reset()));
  byHand.onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    mergeTyped();
  };

  const about = "Merged tags are counted and suggested as one. Videos keep the tags that their uploaders gave them.";
  const controls = button({ onclick: find }, "Find duplicates");
  return {
    needsVideos: true,
    node: section("Tidy tags", { about, controls }, state, problem, found, more, byHand, history),
    refresh: async () => showMerges(await admin.call("GET", "admin/tags/merges")),
  };
}
