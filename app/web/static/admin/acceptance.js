// How many of the suggested tags were taken.
import { html } from "../dom.js";
import { axisUpTo, chart } from "./chart.js";
import { count, counted, folded, note, percent, section, table, whenChanged } from "./parts.js";

const DAY_MS = 86_400_000;
const dayName = (time) =>
  new Date(time).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
const total = (days, field) => days.reduce((sum, day) => sum + day[field], 0);
const rate = (day) => day.taken / day.shown;

function byDay(days) {
  const points = days.map((day) => ({
    x: Date.parse(day.day),
    y: rate(day),
    title: `${dayName(day.day)}: ${count(day.taken)} of ${count(day.shown)}`,
  }));
  const to = points.at(-1).x;
  const step = DAY_MS * Math.ceil((to - points[0].x) / DAY_MS / 3);
  const ticks = [3, 2, 1, 0].map((back) => to - back * step);
  return chart({
    label: "The share of suggested tags that were taken, by day",
    height: 200,
    x: { from: ticks[0], to, ticks, title: "day (UTC)", format: dayName },
    y: axisUpTo(Math.max(...days.map(rate)), "taken", percent),
    lines: [{ style: "colour-0", points }],
  });
}

function drawn(days) {
  if (!days.length) return [note("Nothing yet. It is counted each time that someone publishes a video.")];
  const [taken, shown, videos] = ["taken", "shown", "videos"].map((field) => total(days, field));
  const rows = days.map((day) => [
    dayName(day.day),
    ...[day.videos, day.shown, day.taken].map(count),
    percent(rate(day)),
  ]);
  return [
    html(
      "p",
      { class: "answer" },
      html("strong", {}, percent(taken / shown)),
      ` of the suggested tags were taken: ${count(taken)} of ${count(shown)}, on ${counted(videos, "video")}.`,
    ),
    days.length > 1 && byDay(days),
    folded(
      "Day by day, and how it is counted",
      note("One list counts for each video: the tags that were taken, and those still on offer at the end."),
      table("Tags taken by day", ["Day", "Videos", "Suggested", "Taken", "Share"], rows.reverse()),
    ),
  ].filter(Boolean);
}

export default function acceptance() {
  const shown = html("div", { class: "stack" });
  const show = whenChanged((days) => shown.replaceChildren(...drawn(days)));
  return {
    needsVideos: true,
    node: section("Tags taken", { about: "What uploaders did with the suggestions in the last 90 days." }, shown),
    refresh: (overview) => show(overview.acceptance),
  };
}
