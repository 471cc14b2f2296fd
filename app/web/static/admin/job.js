// A button that starts a long job, and the job's progress.
import { path } from "../client.js";
import { button, html } from "../dom.js";
import { alert, reporting } from "./parts.js";

const POLL_MS = 700;
const isOpen = (job) => ["queued", "running"].includes(job.status);

/** Follows `latest` too, which another tab or the schedule may have started. `onDone` gets the finished job. */
export function jobControl(client, { label, address, latest, onDone }) {
  const [bar, words, problem] = [
    html("progress", { "aria-label": label }),
    html("span", { role: "status" }),
    alert(),
  ];
  const progress = html("p", { class: "progress note", hidden: true }, bar, words);

  function show({ status, progress: step }) {
    words.textContent = status === "queued" ? "Waiting for a worker" : (step ?? "Starting");
    const [done, all] =
      step
        ?.replaceAll(",", "")
        .match(/(\d+) of (\d+)/)
        ?.slice(1) ?? [];
    if (all > 0) bar.value = done / all;
    else bar.removeAttribute("value");
  }

  async function follow(job) {
    while (isOpen(job)) {
      start.disabled = true;
      progress.hidden = false;
      show(job);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (!start.isConnected) return; // signed out
      job = await client.call("GET", path`admin/jobs/${job.id}`).catch((error) => {
        if (error.refused) return { status: "failed", error: error.message };
        return { ...job, status: "running", progress: error.message }; // a job outlasts a restart of the service
      });
    }
    start.disabled = false;
    progress.hidden = true;
    if (job.status === "failed") throw new Error(job.error);
    await onDone(job);
  }

  const start = button(
    { onclick: reporting(problem, async () => follow(await client.call("POST", address))) },
    label,
  );
  if (latest) reporting(problem, follow)(latest);
  return { start, state: [progress, problem] };
}
