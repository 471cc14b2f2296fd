// Every method's precision against its recall, on the site's newest uploads.
import { html } from "../dom.js";
import { axisUpTo, chart } from "./chart.js";
import { METHOD_NAMES } from "./methods.js";
import { counted, note, percent, table } from "./parts.js";

const LENGTHS = Array.from({ length: 25 }, (_, at) => at + 1);
const COLUMNS = { "P@1": "First tag", "P@5": "First five", "R@25": "Found" };
const SLICES = { all: "All uploads", returning: "Returning uploaders", "first upload": "First uploads" };
const FIRST_DRAWN = ["ranker", "history", "global", "neighbours"];
const COLOURS = 8;
const MEASURES =
  "“First tag” and “First five” are how often those suggestions were chosen (precision). “Found” is how many of " +
  "the chosen tags were among the first 25 (recall). Each dot is a list of 1 to 25 tags: a longer list finds " +
  "more, and misses more often. Higher is better. A method “in hindsight” reads the answer, so no site can use it.";
const nameOf = (method) => METHOD_NAMES[method] ?? method;

export function comparison(figures) {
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
  const hadData = (method) => of(method)?.coverage > 0;

  function draw() {
    const point = (method, length) => {
      const [x, y] = [of(method)[`R@${length}`], of(method)[`P@${length}`]];
      return {
        x,
        y,
        title: `${nameOf(method)}, ${counted(length, "tag")}: ${percent(y)} chosen, ${percent(x)} found`,
      };
    };
    const lines = methods
      .filter((method) => drawn.has(method) && hadData(method))
      .map((method) => ({ style: styleOf(method), points: LENGTHS.map((length) => point(method, length)) }))
      .reverse();
    const axis = (side, title) => {
      const most = Math.max(0, ...lines.flatMap((line) => line.points.map((one) => one[side])));
      return axisUpTo(most, title, percent);
    };
    const label = "Precision against recall, for lists of 1 to 25 tags";
    const [x, y] = [axis("x", "chosen tags that were found"), axis("y", "suggestions that were chosen")];
    plot.replaceChildren(chart({ label, height: 340, x, y, lines }));
  }

  function showSlice() {
    const row = (method) => {
      const onchange = ({ target }) => {
        drawn[target.checked ? "add" : "delete"](method);
        draw();
      };
      const box = html("input", { type: "checkbox", checked: drawn.has(method), onchange });
      const figure = (name) =>
        html("span", { title: `± ${percent(of(method)[`${name} ±`])}` }, percent(of(method)[name]));
      const name = html("label", { class: styleOf(method), title: method }, box, nameOf(method));
      return [name, ...Object.keys(COLUMNS).map(figure)];
    };
    const [ours, ...others] = methods;
    const ranked = [ours, ...others.filter(hadData).sort((a, b) => of(b)["P@5"] - of(a)["P@5"])];
    const idle = others.filter((method) => of(method) && !hadData(method)).map(nameOf);
    numbers.replaceChildren(
      table("Figures of each method", ["Method", ...Object.values(COLUMNS)], ranked.map(row)),
      note(idle.length > 0 && `Left out, since these uploads gave them nothing to go by: ${idle.join("; ")}.`),
    );
    draw();
  }

  showSlice();
  return [
    note(MEASURES),
    html("div", { class: "columns methods" }, html("div", { class: "stack" }, choice, plot), numbers),
  ];
}
