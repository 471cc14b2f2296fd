// A button that starts a long job, and the job's progress.
import { path } from "../client.js";
import { button, html } from "../dom.js";
import { alert, reporting } from "./parts.js";

const POLL_MS = 700;
const isOpen = (job) => ["queued", "running"].includes(job?.status);

/**
 * Call `follow` at each refresh with the latest job, which another tab or the schedule may have started, and
 * with whether one can be started. When a job ends, the page is refreshed.
 */
export function jobControl(admin, { label, address }) {
  const [bar, words, problem] = [
    html("progress", { "aria-label": label }),
    html("span", { role: "status" }),
    alert(),
  ];
  const progress = html("p", { class: "progress note", hidden: true }, bar, words);
  let timer;
  let starting = false;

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

  async function poll({ id }) {
    const job = await admin.call("GET", path`admin/jobs/${id}`).catch(() => null);
    if (isOpen(job)) follow(job);
    else admin.refresh();
  }

  function follow(job, possible = true) {
    clearTimeout(timer);
    start.disabled = starting || isOpen(job) || !possible;
    progress.hidden = !isOpen(job);
    if (!isOpen(job)) return;
    problem.textContent = "";
    show(job);
    timer = setTimeout(poll, POLL_MS, job);
  }

  const onclick = reporting(problem, async () => {
    start.disabled = starting = true;
    try {
      follow(await admin.call("POST", address));
    } finally {
      starting = false;
      start.disabled = !progress.hidden;
    }
  });
  const start = button({ onclick }, label);
  return { start, state: [progress, problem], follow };
}
