// Every method's precision against its recall, on the site's newest uploads.
import { html } from "../dom.js";
import { axisUpTo, chart } from "./chart.js";
import { jobControl } from "./job.js";
import { counted, moment, note, section, table } from "./parts.js";

const LENGTHS = Array.from({ length: 25 }, (_, at) => at + 1);
const COLUMNS = ["P@1", "P@5", "R@25", "nDCG"];
const SLICES = { all: "All uploads", returning: "Returning uploaders", "first upload": "First uploads" };
const FIRST_DRAWN = ["ranker", "weighted-sum", "history", "neighbours", "global"];
const COLOURS = 8;

function results({ protocol, figures }, when) {
  const [plot, numbers] = [html("div", { class: "stack" }), html("div", { class: "stack" })];
  const methods = [
    ...new Set([...FIRST_DRAWN.filter((method) => method in figures), ...Object.keys(figures)]),
  ];
  const drawn = new Set(FIRST_DRAWN);
  const styleOf = (method) =>
    `colour-${methods.indexOf(method) % COLOURS}${methods.indexOf(method) >= COLOURS ? " dashed" : ""}`;
  const slices = Object.entries(SLICES).filter(([slice]) => slice in figures[methods[0]]);
  const choice = html(
    "select",
    { "aria-label": "Uploads", onchange: showSlice },
    slices.map(([slice, name]) =>
      html("option", { value: slice }, `${name} (${counted(figures[methods[0]][slice].videos, "video")})`),
    ),
  );
  const of = (method) => figures[method][choice.value];

  function draw() {
    const point = (method, length) => {
      const [x, y] = [of(method)[`R@${length}`], of(method)[`P@${length}`]];
      return {
        x,
        y,
        title: `${method}, ${counted(length, "tag")}: precision ${y.toFixed(3)}, recall ${x.toFixed(3)}`,
      };
    };
    const lines = methods
      .filter((method) => drawn.has(method) && of(method))
      .map((method) => ({ style: styleOf(method), points: LENGTHS.map((length) => point(method, length)) }))
      .reverse();
    const axis = (side, title) => {
      const most = Math.max(0, ...lines.flatMap((line) => line.points.map((one) => one[side])));
      return axisUpTo(most, title, (value) => value.toFixed(2));
    };
    const label = "Precision against recall, for lists of 1 to 25 tags";
    plot.replaceChildren(
      chart({ label, height: 440, x: axis("x", "recall"), y: axis("y", "precision"), lines }),
    );
  }

  function showSlice() {
    const row = (method) => {
      const onchange = ({ target }) => {
        drawn[target.checked ? "add" : "delete"](method);
        draw();
      };
      const box = html("input", { type: "checkbox", checked: drawn.has(method), onchange });
      const figure = (name) =>
        html("span", { title: `± ${of(method)[`${name} ±`].toFixed(3)}` }, of(method)[name].toFixed(3));
      return [html("label", { class: styleOf(method) }, box, method), ...COLUMNS.map(figure)];
    };
    const ranked = methods.filter(of).sort((a, b) => of(b).nDCG - of(a).nDCG);
    numbers.replaceChildren(table("Figures of each method", ["Method", ...COLUMNS], ranked.map(row)));
    draw();
  }

  showSlice();
  return [
    html("div", { class: "columns" }, html("div", { class: "stack" }, choice, plot), numbers),
    note(
      `${moment(when)}. ${protocol} Each dot is a list of 1 to 25 tags. An oracle reads the answer: it is an upper bound.`,
    ),
  ];
}

export function evaluation(client, latest) {
  const shown = html("div", { class: "stack methods" });
  const onDone = (job) => shown.replaceChildren(...results(job.result, job.created_at));
  const job = jobControl(client, { label: "Evaluate", address: "admin/evaluate", latest, onDone });
  const about = "How well each method would have foreseen the tags of the newest uploads.";
  return section("Evaluation", { about, controls: job.start }, job.state, shown);
}
