// The categories that training has discovered, and each one's best videos.
import { path } from "../client.js";
import { button, html, paint } from "../dom.js";
import { alert, note, reporting, section, tagList, whenChanged } from "./parts.js";

const VIDEOS_SHOWN = 12;

function videoItem(admin, { id, title, score, keyframes }) {
  const canvas = html("canvas", { "aria-hidden": "true" });
  if (keyframes.length) {
    admin
      .call("GET", path`videos/${id}/keyframes/${Math.floor(keyframes.length / 2)}`)
      .then((blob) => paint(canvas, blob))
      .catch(() => {}); // erased since it was listed: the frame stays empty
  }
  return html("li", {}, canvas, html("bdi", { title: id }, title || id), note(`Score ${score.toFixed(2)}`));
}

export default function categories(admin) {
  const [names, shown, problem] = [
    html("div", { class: "choices" }),
    html("div", { class: "stack" }),
    alert(),
  ];
  let chosen;

  const open = reporting(problem, async (name) => {
    chosen = name;
    for (const choice of names.children) choice.ariaPressed = choice.textContent === name;
    const { tags, videos } = await admin.call("GET", path`categories/${name}?limit=${VIDEOS_SHOWN}`);
    if (name !== chosen) return;
    shown.replaceChildren(
      tagList(tags),
      html(
        "ul",
        { class: "videos" },
        videos.map((video) => videoItem(admin, video)),
      ),
    );
  });

  const show = whenChanged((listed) => {
    const found = listed.categories.map(({ name }) => name);
    names.replaceChildren(...found.map((name) => button({ dir: "auto", onclick: () => open(name) }, name)));
    if (found.length) return open(found.includes(chosen) ? chosen : found[0]);
    shown.replaceChildren(note("None yet. Training finds them once enough public videos have pictures."));
  });

  const about = "Groups of related tags that reeltag has found, with the public videos that fit them best.";
  return {
    needsVideos: true,
    node: section("Categories", { about }, names, problem, shown),
    refresh: async () => show(await admin.call("GET", "categories")),
  };
}
