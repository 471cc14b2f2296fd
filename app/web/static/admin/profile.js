// Finds an uploader, and shows what reeltag has learned of them.
import { path } from "../client.js";
import { button, html } from "../dom.js";
import { alert, count, counted, note, percent, reporting, section, tagList, whenChanged } from "./parts.js";

const TYPING_PAUSE_MS = 200;

function drivers(known) {
  const row = ({ source, share }) =>
    html(
      "li",
      {},
      html("span", {}, source),
      html("span", {}, percent(share)),
      html("progress", { value: share, "aria-hidden": "true" }),
    );
  return html(
    "div",
    {},
    html("h3", {}, "What drives their suggestions"),
    html("ul", { class: "drivers" }, known.drivers.map(row)),
    note(
      known.drivers.length
        ? "Each source's share of the evidence for the tags that they went on to choose."
        : "Nothing stands out yet. This fills in as they publish.",
    ),
  );
}

function drawn(known) {
  const lists = Object.entries({
    "Most used": known.top_tags.slice(0, 12),
    Recent: known.recent_tags.slice(0, 8),
    Pinned: known.pinned,
    Dismissed: known.dismissed,
  }).filter(([, listed]) => listed.length);
  const follows = known.subscriptions.length;
  if (!known.videos && !follows && !lists.length)
    return [note("reeltag knows no uploader with the id “", html("bdi", {}, known.user_id), "”.")];
  const facts = [
    counted(known.videos, "video"),
    follows && `follows ${counted(follows, "channel")}`,
    known.acceptance_rate !== null && `takes ${percent(known.acceptance_rate)} of suggestions`,
  ];
  const who = html(
    "div",
    { class: "who" },
    html("strong", { dir: "auto" }, known.user_id),
    note(facts.filter(Boolean).join(" · ")),
  );
  const tags = lists.map(([title, listed]) => html("div", {}, html("h3", {}, title), tagList(listed)));
  return [html("div", { class: "stack" }, who, tags), drivers(known)];
}

export default function profile(admin) {
  const [found, shown, problem] = [html("div", { class: "choices" }), html("div", { class: "columns" }), alert()];
  const entry = html("input", {
    type: "search",
    "aria-label": "Find an uploader",
    placeholder: "Find an uploader",
    maxlength: 256,
  });
  let user, timer;

  const showProfile = whenChanged((known) => shown.replaceChildren(...(known ? drawn(known) : [])));
  const showFound = whenChanged((uploaders) => {
    const choice = ({ user_id: id, videos }) =>
      button({ value: id, onclick: () => open(id) }, html("bdi", {}, id), html("small", {}, count(videos)));
    const nobody = note("No uploader's id holds that text.");
    found.replaceChildren(...(uploaders.length ? uploaders.map(choice) : [nobody]));
  });

  async function find() {
    const search = entry.value.trim();
    const { uploaders } = await admin.call("GET", path`admin/uploaders?search=${search}`);
    if (search === entry.value.trim()) showFound(uploaders);
    for (const choice of found.querySelectorAll("button")) choice.ariaPressed = choice.value === user;
    return uploaders;
  }

  async function load() {
    const asked = user;
    // A browser would resolve these two ids as steps of the path.
    const isAskable = asked && ![".", ".."].includes(asked);
    const known = isAskable ? await admin.call("GET", path`users/${asked}/profile`) : null;
    if (asked === user) showProfile(known);
  }

  const open = reporting(problem, (id) => {
    user = id;
    return Promise.all([find(), load()]);
  });
  entry.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(reporting(problem, find), TYPING_PAUSE_MS);
  };
  const onsubmit = reporting(problem, async (event) => {
    event.preventDefault();
    await open((await find())[0]?.user_id ?? entry.value.trim());
  });

  const about = "What reeltag has learned of each account. The busiest come first.";
  return {
    needsVideos: true,
    node: section("Uploaders", { about, controls: html("form", { onsubmit }, entry) }, found, problem, shown),
    refresh(overview) {
      user ||= overview.busiest_uploaders[0];
      return Promise.all([find(), load()]);
    },
  };
}
