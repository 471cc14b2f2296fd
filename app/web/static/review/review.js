// @ts-check
// The review of the back catalogue: the scan, the queue of videos, and the decisions on them.
import { counted } from "../admin/parts.js";
import { Client, path } from "../client.js";
import { html } from "../dom.js";
import * as card from "./card.js";
import { handler, input, part, report, threshold } from "./page.js";

const POLL_MS = 1_000;
const COUNTING_PAUSE_MS = 400;
const client = new Client(/** @type {any} */ ({}));
const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
/** @type {card.Video[]} The first is on show. */
let queue = [];
let deciding = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let counting;

async function showCounts() {
  const overview = await client.call("GET", "admin/catalogue");
  const { waiting, accepted, skipped, undelivered } = overview;
  part("counts").textContent =
    `${counted(waiting, "video")} waiting, ${accepted} accepted, ${skipped} skipped. ` +
    `${undelivered} not yet collected by the platform.`;
  input("download").disabled = !undelivered;
  part("bulk").hidden = !waiting;
  return overview;
}

/**
 * On a large site this takes longer than a call is given, and `onProgress` lifts that limit.
 * @param {number} min_score
 * @param {boolean} dry_run
 */
async function acceptAbove(min_score, dry_run) {
  const options = { body: { min_score, dry_run }, onProgress() {} };
  const { body } = await client.send("POST", "admin/catalogue/accept", options);
  return { tags: body.tags, words: `${counted(body.tags, "tag")} on ${counted(body.videos, "video")}` };
}

function countSoon() {
  clearTimeout(counting);
  part("above").textContent = "";
  if (!input("threshold").validity.valid) return;
  const score = threshold();
  counting = setTimeout(async () => {
    const above = await acceptAbove(score, true).catch(report);
    if (above && score === threshold()) part("above").textContent = above.words;
  }, COUNTING_PAUSE_MS);
}

async function showNext() {
  if (!queue.length) queue = (await client.call("GET", "admin/catalogue/videos")).videos;
  part("video").hidden = !queue.length;
  part("empty").hidden = queue.length > 0;
  if (!queue.length) return;
  card.show(client, queue[0]);
  part("video").focus();
}

/** @param {"accept" | "skip"} decision */
async function decide(decision) {
  if (deciding || !queue.length) return;
  card.takeTyped();
  const tags = card.ticked();
  if (decision === "accept" && !tags.length) throw new Error("No tag is ticked. Tick or type one, or skip the video.");
  deciding = true;
  try {
    const address = path`admin/catalogue/videos/${queue[0].id}/${decision}`;
    await client.call("POST", address, decision === "accept" ? { tags } : null).catch((problem) => {
      if (problem.status !== 404) throw problem; // else it has been deleted
    });
    queue.shift();
    part("video").hidden = !queue.length; // a decided video does not stay on show if the next cannot be had
    await showNext();
  } finally {
    deciding = false;
  }
  part("above").textContent = "";
  await showCounts();
}

async function acceptAll() {
  const score = threshold();
  const above = await acceptAbove(score, true);
  if (!above.tags) throw new Error("No waiting tag has that score. Choose a lower one.");
  part("question").textContent = `Accept ${above.words}?`;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue !== "accept") return;
  part("progress").textContent = `Accepted ${(await acceptAbove(score, false)).words}.`;
  await reload();
}

async function reload() {
  queue = [];
  await showNext();
  await showCounts();
  countSoon();
}

/** Videos can be reviewed while the scan goes on. */
async function followScan() {
  input("scan").disabled = true;
  try {
    let { scan, waiting } = await showCounts();
    for (; ["queued", "running"].includes(scan.status); { scan, waiting } = await showCounts()) {
      part("progress").textContent = scan.status === "queued" ? "Waiting for a worker" : (scan.progress ?? "Starting");
      if (waiting && !queue.length && !deciding) await showNext();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    if (scan.status === "failed") throw new Error(scan.error);
    const { proposed, postponed } = scan.result;
    const later = postponed ? ` ${postponed} more were still being read or edited; try those again later.` : "";
    part("progress").textContent = `Found ${counted(proposed, "new video")}.${later}`;
    if (!queue.length) await showNext();
    countSoon();
  } finally {
    input("scan").disabled = false;
  }
}

async function startScan() {
  const start_over = input("start-over").checked;
  await client.call("POST", "admin/catalogue/scan", { start_over });
  input("start-over").checked = false;
  if (start_over) await reload();
  await followScan();
}

async function download() {
  const href = URL.createObjectURL(await client.call("GET", "catalogue/accepted.csv"));
  html("a", { href, download: "accepted-tags.csv" }).click();
  URL.revokeObjectURL(href);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isTyping = target.matches("input:not([type=checkbox])");
  if (target.id === "typed" && event.key === "Escape") part("video").focus();
  // A key that is held down would decide on videos that nobody has seen.
  if (isTyping || event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
  if (dialog.open || !queue.length) return;
  const key = event.key.toLowerCase();
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1] ?? /^[1-9]$/.exec(key)?.[0];
  if (digit) card.toggle(Number(digit));
  else if (key === "t") input("typed").focus();
  else if (key === "s") part("skip").click();
  else if (key === "enter" && !target.matches("a, button")) part("accept").click();
  else return;
  event.preventDefault();
}

/** @param {string} key */
async function signIn(key) {
  client.credential = key;
  const overview = await showCounts().catch((problem) => {
    part("sign-in").hidden = false;
    input("key").focus();
    throw [401, 403, undefined].includes(problem.status) ? new Error("That is not the admin key.") : problem;
  });
  sessionStorage.reeltagAdminKey = key; // the admin page shares it
  input("key").value = "";
  part("sign-in").hidden = true;
  part("review").hidden = false;
  input("threshold").valueAsNumber = Math.round(100 * overview.threshold);
  await reload();
  if (["queued", "running"].includes(overview.scan?.status)) await followScan();
}

part("sign-in").onsubmit = handler(() => signIn(input("key").value.trim()));
part("scan").onclick = handler(startScan);
part("download").onclick = handler(download);
part("accept").onclick = handler(() => decide("accept"));
part("skip").onclick = handler(() => decide("skip"));
part("bulk").onsubmit = handler(acceptAll);
part("typing").onsubmit = handler(async () => {
  card.takeTyped();
  part("video").focus();
});
part("threshold").oninput = () => {
  card.tickByScore();
  countSoon();
};
document.addEventListener("keydown", onKey);

if (sessionStorage.reeltagAdminKey) handler(() => signIn(sessionStorage.reeltagAdminKey))();
else {
  part("sign-in").hidden = false;
  input("key").focus();
}
