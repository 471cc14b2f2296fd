// What reeltag has learned of one uploader.
import { path } from "../client.js";
import { html, svg } from "../dom.js";
import { alert, counted, note, percent, reporting, section, tagList } from "./parts.js";

function weightBars({ weights, weights_basis: basis }) {
  const all = [0, ...Object.values(weights), ...Object.values(basis.site_weights)];
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const at = (weight) => (99 * (weight - least)) / (most - least || 1) + 0.5;
  const row = ([signal, weight]) => {
    const site = basis.site_weights[signal];
    const bar = svg(
      "svg",
      { role: "img", "aria-label": `the site's weight is ${site.toFixed(2)}` },
      svg("rect", {
        x: `${at(Math.min(weight, 0))}%`,
        width: `${Math.abs(at(weight) - at(0))}%`,
        y: 3,
        height: 10,
        rx: 2,
      }),
      svg("line", { x1: `${at(site)}%`, x2: `${at(site)}%`, y1: 0, y2: 16 }),
    );
    return html("li", {}, html("span", {}, signal), bar, html("span", {}, weight.toFixed(2)));
  };
  return html(
    "div",
    {},
    html("h3", {}, "Weight of each signal"),
    html(
      "ul",
      { class: "weights" },
      Object.entries(weights)
        .sort((a, b) => b[1] - a[1])
        .map(row),
    ),
    note(
      `The stroke marks the site's weight. These rest on ${counted(basis.own_uploads, "upload")} of this user, `,
      "and start from the weights of similar users.",
    ),
  );
}

function drawn(known) {
  const lists = {
    "Most used": known.top_tags,
    Recent: known.recent_tags.slice(0, 10),
    Pinned: known.pinned,
    Dismissed: known.dismissed,
  };
  const facts = [
    counted(known.videos, "video"),
    counted(known.subscriptions.length, "subscription"),
    known.acceptance_rate !== null && `takes ${percent(known.acceptance_rate)} of suggestions`,
  ];
  const tags = Object.entries(lists)
    .filter(([, listed]) => listed.length)
    .map(([title, listed]) => html("div", {}, html("h3", {}, title), tagList(listed)));
  const who = html(
    "div",
    { class: "who" },
    html("strong", { dir: "auto" }, known.user_id),
    note(facts.filter(Boolean).join(" · ")),
  );
  return [html("div", { class: "stack" }, who, tags), weightBars(known)];
}

export function profile(client, busiest) {
  const [shown, problem] = [html("div", { class: "columns" }), alert()];
  const entry = html("input", {
    "aria-label": "User id",
    placeholder: "User id",
    list: "busiest",
    required: true,
  });
  let [user, asking] = [busiest[0], null];
  const refresh = reporting(problem, async () => {
    if (!user) return;
    const asked = (asking = client.call("GET", path`users/${user}/profile`));
    const known = await asked;
    if (asked === asking) shown.replaceChildren(...drawn(known));
  });
  const onsubmit = (event) => {
    event.preventDefault();
    user = entry.value;
    refresh();
  };
  const options = html(
    "datalist",
    { id: "busiest" },
    busiest.map((user) => html("option", { value: user })),
  );
  const controls = html("form", { class: "inline", onsubmit }, entry, options, html("button", {}, "Show"));
  refresh();
  const about = "What reeltag has learned of one account.";
  return { node: section("Uploader", { about, controls }, problem, shown), refresh };
}
