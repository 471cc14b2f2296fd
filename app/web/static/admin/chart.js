// Line charts, drawn at the size that they are shown, so that their text stays legible on a phone.
import { html, svg } from "../dom.js";

const MARGIN = { left: 44, right: 22, top: 26, bottom: 42 };

/** An axis from zero to a round number at or above `most`. */
export function axisUpTo(most, title, format) {
  const step = [0.01, 0.02, 0.05, 0.1, 0.2].find((size) => most <= 6 * size);
  const ticks = Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, at) => at * step);
  return { from: 0, to: ticks.at(-1), ticks, title, format };
}

function drawing({ label, height, x, y, lines }, width) {
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const across = (value) => left + ((value - x.from) / (x.to - x.from)) * (right - left);
  const up = (value) => bottom - ((value - y.from) / (y.to - y.from)) * (bottom - top);
  const text = (words, atX, atY, anchor) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, words);
  const line = ({ points, style }) =>
    svg(
      "g",
      { class: `line ${style}` },
      svg("polyline", { points: points.map((point) => `${across(point.x)},${up(point.y)}`).join(" ") }),
      points.map((point) =>
        svg("circle", { cx: across(point.x), cy: up(point.y), r: 3 }, svg("title", {}, point.title)),
      ),
    );
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": label },
    y.ticks.map((tick) => svg("path", { class: "grid", d: `M${left} ${up(tick)}H${right}` })),
    y.ticks.map((tick) => text(y.format(tick), left - 8, up(tick) + 4, "end")),
    x.ticks.map((tick) => text(x.format(tick), across(tick), bottom + 18, "middle")),
    text(y.title, 0, 12, "start"),
    text(x.title, (left + right) / 2, height - 4, "middle"),
    lines.map(line),
  );
}

/** `x` and `y` are `{from, to, ticks, title, format}`; a line is `{style, points: [{x, y, title}]}`. */
export function chart(plan) {
  const frame = html("div", { class: "chart" });
  frame.style.height = `${plan.height}px`;
  new ResizeObserver(() => frame.replaceChildren(drawing(plan, frame.clientWidth))).observe(frame);
  return frame;
}
