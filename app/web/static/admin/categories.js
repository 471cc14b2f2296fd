// The categories that training has discovered, and each one's best videos.
import { path } from "../client.js";
import { button, html, paint } from "../dom.js";
import { alert, note, reporting, section, tagList } from "./parts.js";

const VIDEOS_SHOWN = 12;

function card(client, { id, title, score, keyframes }) {
  const canvas = html("canvas", { "aria-hidden": "true" });
  if (keyframes.length) {
    client
      .call("GET", path`videos/${id}/keyframes/${Math.floor(keyframes.length / 2)}`)
      .then((blob) => paint(canvas, blob))
      .catch(() => {}); // erased since it was listed: the frame stays empty
  }
  return html("li", {}, canvas, html("bdi", { title: id }, title || id), note(`Score ${score.toFixed(2)}`));
}

export function categories(client) {
  const [names, shown, problem] = [
    html("div", { class: "choices" }),
    html("div", { class: "stack" }),
    alert(),
  ];
  let chosen;

  const open = reporting(problem, async (name) => {
    chosen = name;
    for (const choice of names.children) choice.ariaPressed = choice.textContent === name;
    const { tags, videos } = await client.call("GET", path`categories/${name}?limit=${VIDEOS_SHOWN}`);
    if (name !== chosen) return;
    shown.replaceChildren(
      tagList(tags),
      html(
        "ul",
        { class: "videos" },
        videos.map((video) => card(client, video)),
      ),
    );
  });

  const refresh = reporting(problem, async () => {
    const found = (await client.call("GET", "categories")).categories.map(({ name }) => name);
    names.replaceChildren(...found.map((name) => button({ dir: "auto", onclick: () => open(name) }, name)));
    if (found.length) await open(found.includes(chosen) ? chosen : found[0]);
    else
      shown.replaceChildren(
        note("None yet. Retraining finds them once enough public videos have keyframes."),
      );
  });

  refresh();
  const about = "Groups of tags that look alike, with the public videos that fit them best.";
  return { node: section("Categories", { about }, names, problem, shown), refresh };
}
