// Retraining, and the kept model versions.
import { path } from "../client.js";
import { button, html } from "../dom.js";
import { jobControl } from "./job.js";
import { alert, count, moment, reporting, section, table } from "./parts.js";

const HEADINGS = ["Version", "State", "Trained", "Fitted to", "Checked on", "Average precision"];

/** `onSwitch` is called when another model may be serving. */
export function models(client, latest, onSwitch) {
  const [versions, outcome, problem] = [html("div"), html("p", { class: "note", role: "status" }), alert()];

  function show({ models: kept }) {
    const serving = kept.find((model) => model.active).version;
    const row = ({ version, created_at: trained, active, report }) => {
      const precision = report.figures?.ranker;
      const label = `${version < serving ? "Roll back" : "Switch"} to ${version}`;
      return [
        String(version),
        active
          ? html("span", { class: "badge" }, "Serving")
          : button({ onclick: () => activate(version) }, label),
        version ? moment(trained) : "shipped with reeltag",
        ...[report.fitted, report.checked].map((uploads) => (uploads ? count(uploads) : "–")),
        precision ? `${precision.current.toFixed(3)} → ${precision.new.toFixed(3)}` : "–",
      ];
    };
    versions.replaceChildren(table("Model versions", HEADINGS, kept.map(row)));
  }

  const load = reporting(problem, async () => show(await client.call("GET", "admin/models")));
  const activate = reporting(problem, async (version) => {
    show(await client.call("POST", path`admin/models/${version}/activate`));
    outcome.textContent = `Version ${version} serves now.`;
    versions.firstChild.focus();
    onSwitch();
  });
  const onDone = (job) => {
    outcome.textContent = `Retraining of ${moment(job.created_at)}: ${job.result.message}`;
    onSwitch();
    return load();
  };
  const job = jobControl(client, { label: "Retrain", address: "admin/retrain", latest, onDone });
  load();
  const about = "A new model serves only if it does no worse on the newest uploads.";
  return section("Models", { about, controls: job.start }, job.state, outcome, problem, versions);
}
