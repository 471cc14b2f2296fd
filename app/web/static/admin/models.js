// Training, and the kept model versions.
import { path } from "../client.js";
import { button, html } from "../dom.js";
import { jobControl } from "./job.js";
import { alert, count, folded, moment, note, reporting, section, table, whenChanged } from "./parts.js";

const HEADINGS = ["Version", "State", "Trained", "Learned from", "Score before → after"];
const nameOf = (version) => (version ? `Version ${version}` : "The built-in model");

function schedule({ retrain, least_videos_to_train: least }, videos) {
  if (videos < least) return `Training needs ${least} tagged videos. The site has ${count(videos)}.`;
  if (retrain === "off") return "Automatic training is turned off in the settings.";
  return retrain === "auto" ? "It trains by itself as the site grows." : `It trains every ${retrain} hours.`;
}

/** What happened then. It never says what serves now, which a rollback may have changed since. */
function lastTraining(job, newest) {
  if (!["done", "failed"].includes(job?.status)) return "";
  if (!job.result?.version && Date.parse(newest.created_at) > Date.parse(job.created_at)) return "";
  const last = `The last training, on ${moment(job.created_at)},`;
  if (job.status === "failed") return `${last} failed and changed nothing: ${job.error}`;
  const { version, figures, message } = job.result;
  if (version) return `${last} made version ${version}.`;
  const isWorse = figures?.ranker && figures.ranker.new < figures.ranker.current;
  return `${last} changed nothing. ${isWorse ? "Its model did worse on the newest uploads." : message}`;
}

export default function models(admin) {
  const [serving, versions, problem] = [
    html("div", { class: "stack", tabindex: -1 }),
    html("div", { class: "stack" }),
    alert(),
  ];
  const job = jobControl(admin, { label: "Train now", address: "admin/retrain" });

  const change = reporting(problem, async (method, address) => {
    await admin.call(method, address);
    await admin.refresh();
    serving.focus();
  });

  const showVersions = whenChanged((kept) => {
    const current = kept.find((model) => model.active).version;
    const row = ({ version, created_at: trained, active, report }) => {
      const score = report.figures?.ranker;
      const onclick = () => change("POST", path`admin/models/${version}/activate`);
      return [
        version ? String(version) : "Built-in",
        active
          ? html("span", { class: "badge" }, "In use")
          : button({ onclick }, version < current ? "Roll back" : "Use"),
        version ? moment(trained) : "–",
        report.fitted ? `${count(report.fitted)} uploads` : "–",
        score ? `${score.current.toFixed(3)} → ${score.new.toFixed(3)}` : "–",
      ];
    };
    const meaning = note(
      "The score is average precision on the newest uploads, which the model had not seen. ",
      "It is 1 if the tags that people chose always come first.",
    );
    versions.hidden = kept.length < 2;
    versions.replaceChildren(table("Model versions", HEADINGS, kept.map(row)), folded("About the score", meaning));
  });

  const showServing = whenChanged((version, held, ...facts) => {
    const resume = button({ onclick: () => change("DELETE", "admin/models/hold") }, "Resume automatic training");
    const hold = html(
      "div",
      { class: "row notice" },
      html("p", {}, "You rolled back. This model stays until you resume automatic training, or train by hand."),
      resume,
    );
    serving.replaceChildren(
      html("p", { class: "answer" }, html("strong", {}, nameOf(version)), " ranks the tags."),
      ...(held ? [hold] : []),
      note(facts.filter(Boolean).join(" ")),
    );
  });

  async function refresh({ retraining, setup, size }) {
    const { models: kept, held } = await admin.call("GET", "admin/models");
    const { version } = kept.find((model) => model.active);
    job.follow(retraining, size.videos > 0);
    showServing(version, held, !held && schedule(setup, size.videos), lastTraining(retraining, kept[0]));
    showVersions(kept);
  }

  const about = "Training fits the ranking to your uploaders. A new version is used only if it does no worse.";
  return {
    node: section("Training", { about, controls: job.start }, serving, job.state, problem, versions),
    refresh,
  };
}
