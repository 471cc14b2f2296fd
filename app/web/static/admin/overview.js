// The site's size, and how many of the suggested tags were taken.
import { html } from "../dom.js";
import { axisUpTo, chart } from "./chart.js";
import { count, counted, note, percent, section, table } from "./parts.js";

const DAY_MS = 86_400_000;
const dayName = (time) =>
  new Date(time).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
const total = (days, field) => days.reduce((sum, day) => sum + day[field], 0);

export function size({ size, workers }) {
  const figure = (name, value, warning) =>
    html("div", { class: "card" }, html("dt", {}, name), html("dd", {}, count(value)), warning);
  return html(
    "dl",
    { class: "figures" },
    figure("Videos", size.videos),
    figure("With keyframes", size.with_keyframes),
    figure("Uploaders", size.uploaders),
    figure("Workers", workers, !workers && html("dd", { class: "problem" }, "Pictures are not being read.")),
  );
}

export function acceptance(days) {
  if (!days.length) {
    return section(
      "Acceptance",
      {},
      note("Nothing yet. It is counted when a video is confirmed with its suggestion_id."),
    );
  }
  const [taken, shown, videos] = ["taken", "shown", "videos"].map((field) => total(days, field));
  const about =
    `${percent(taken / shown)} of the suggested tags were taken in the last 90 days: ` +
    `${count(taken)} of ${count(shown)}, on ${counted(videos, "video")}.`;
  const rate = (day) => day.taken / day.shown;
  const points = days.map((day) => ({
    x: Date.parse(day.day),
    y: rate(day),
    title: `${dayName(day.day)}: ${count(day.taken)} of ${count(day.shown)}`,
  }));
  const to = points.at(-1).x;
  const step = DAY_MS * Math.max(2, Math.ceil((to - points[0].x) / DAY_MS / 3));
  const ticks = [3, 2, 1, 0].map((back) => to - back * step);
  const rows = days.map((day) => [
    dayName(day.day),
    ...[day.videos, day.shown, day.taken].map(count),
    percent(rate(day)),
  ]);
  return section(
    "Acceptance",
    { about },
    chart({
      label: "The share of suggested tags that were taken, by day",
      height: 230,
      x: { from: ticks[0], to, ticks, title: "day (UTC)", format: dayName },
      y: axisUpTo(Math.max(...days.map(rate)), "taken", percent),
      lines: [{ style: "colour-0", points }],
    }),
    html(
      "details",
      {},
      html("summary", {}, "As a table"),
      table("Acceptance by day", ["Day", "Videos", "Shown", "Taken", "Rate"], rows.reverse()),
    ),
  );
}
