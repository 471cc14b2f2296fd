// @ts-check
// What works already, what to do next, and the site's size.
import { html } from "../dom.js";
import { code, count, counted, note, section, whenChanged } from "./parts.js";

/**
 * @typedef {object} Overview
 * @property {{videos: number, with_keyframes: number, uploaders: number}} size
 * @property {number} workers
 * @property {{connected: boolean, least_videos_to_train: number, trained: boolean}} setup
 */

/** @type {(address: string, text: string) => Element} */
const link = (address, text) => html("a", { href: address }, text);

/** @param {Overview} overview */
function working({ size, workers, setup }) {
  return [
    "Tags are suggested from titles and descriptions, even on a first upload.",
    workers > 0 && "The pictures and sound of each video are read too.",
    size.videos > 0 && `It learns from ${counted(size.videos, "video")}, and from each new one at once.`,
    setup.connected && "Your site reports which tags were taken.",
    setup.trained && "The ranking is trained on your own uploads.",
  ].filter(Boolean);
}

/** @param {Overview} overview */
function nextSteps({ size, workers, setup }) {
  const steps = [
    !workers && [
      html("span", { class: "problem" }, "Start a worker."),
      "None is running, so videos are not read and nothing is trained. Run ",
      code("reeltag worker"),
      ", or restart reeltag.",
    ],
    !size.videos && [link("./", "Try an upload."), "You will see what your uploaders will see."],
    size.videos < setup.least_videos_to_train && [
      "Import the videos that you have.",
      "Run ",
      code("reeltag import videos.csv"),
      ", with a column each for id, uploader, title and tags. Uploaders then get their own tags back.",
    ],
    size.videos > 0 && [
      link("admin/review", "Tag your older videos."),
      "reeltag proposes tags for those that have few, and you choose which to accept.",
    ],
    !setup.connected && [
      "Connect your upload form.",
      "The guide is ",
      code("docs/integration.md"),
      " in reeltag's folder. The ",
      link("docs", "API reference"),
      " lists every call.",
    ],
  ];
  return steps
    .filter((step) => step !== false)
    .map(([action, ...how]) => html("li", {}, html("strong", {}, action), note(...how)));
}

/** @param {Overview} overview */
function figures({ size }) {
  const named = { Videos: size.videos, "With pictures": size.with_keyframes, Uploaders: size.uploaders };
  return html(
    "dl",
    { class: "figures" },
    Object.entries(named).map(([name, number]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, count(number))),
    ),
  );
}

/** @param {Overview} overview */
function drawn(overview) {
  const steps = nextSteps(overview);
  const works = working(overview).map((fact) => html("li", {}, fact));
  const columns = html(
    "div",
    { class: "columns" },
    html("div", {}, html("h3", {}, "Working now"), html("ul", { class: "ticks" }, works)),
    html("div", {}, html("h3", {}, "What to do next"), html("ol", { class: "steps" }, steps)),
  );
  return overview.size.videos ? [figures(overview), columns] : [columns];
}

/** @returns {import("./cards.js").Card} */
export default function status() {
  const shown = html("div", { class: "stack" });
  const show = whenChanged((/** @type {Overview} */ overview) => shown.replaceChildren(...drawn(overview)));
  return {
    node: section("Your site", {}, shown),
    refresh: ({ size, workers, setup }) => show({ size, workers, setup }),
  };
}
