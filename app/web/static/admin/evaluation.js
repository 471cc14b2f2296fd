// @ts-check
// How well reeltag would have foreseen the tags of the site's newest uploads.
import { html } from "../dom.js";
import { comparison } from "./comparison.js";
import { jobControl } from "./job.js";
import { counted, folded, moment, note, section, whenChanged } from "./parts.js";

/** @typedef {Record<string, Record<string, Record<string, number>>>} Figures By method, kind of upload and measure. */
/** @typedef {{status: string, created_at: string, error: string | null, result: {figures: Figures}}} Job */

const FEW_UPLOADS = 30;

/** @param {Figures} figures */
function verdict({ ranker, history, global }) {
  /** @param {Record<string, number>} measures */
  const ofFive = (measures) => (5 * measures["P@5"]).toFixed(1);
  const [rival, whose] = ranker.returning ? [history, "the uploader's"] : [global, "the site's"];
  const first = ranker.returning && ranker["first upload"];
  return [
    html(
      "p",
      { class: "answer" },
      html("strong", {}, ofFive(ranker.all)),
      ` of reeltag's first five tags were chosen, against ${ofFive(rival.all)} of ${whose} most used.`,
    ),
    ...(first ? [html("p", {}, `On someone's first upload, ${ofFive(first)} of five were chosen.`)] : []),
  ];
}

/** @param {Job | null} job */
function drawn(job) {
  if (!job) return [note("Not measured in the last seven days. Measuring changes nothing on the site.")];
  const when = moment(job.created_at);
  if (job.status === "failed") return [note(`The last attempt, on ${when}, failed: ${job.error}`)];
  const { figures } = job.result;
  const uploads = figures.ranker.all.videos;
  return [
    ...verdict(figures),
    note(
      `Measured on ${when}, with the newest ${counted(uploads, "upload")}. Each saw only earlier videos.`,
      uploads < FEW_UPLOADS && " That is too few to rely on.",
    ),
    folded("Compare with other methods", ...comparison(figures)),
  ];
}

/**
 * @param {import("./cards.js").Admin} admin
 * @returns {import("./cards.js").Card}
 */
export default function evaluation(admin) {
  const shown = html("div", { class: "stack" });
  const job = jobControl(admin, { label: "Measure now", address: "admin/evaluate" });
  const show = whenChanged((/** @type {Job | null} */ ended) => shown.replaceChildren(...drawn(ended)));
  const about = "reeltag suggests again for the newest uploads, and compares with the tags that they really got.";
  return {
    needsVideos: true,
    node: section("Quality", { about, controls: job.start }, job.state, shown),
    refresh({ evaluation: latest }) {
      job.follow(latest);
      if (!latest || ["done", "failed"].includes(latest.status)) show(latest);
    },
  };
}
