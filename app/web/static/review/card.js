// @ts-check
// One video: its frames, and the tags to add to it.
import { path } from "../client.js";
import { html, paint } from "../dom.js";
import { input, part, threshold } from "./page.js";

/**
 * @typedef {object} Video
 * @property {string} id
 * @property {string} user_id
 * @property {string} title
 * @property {string} description
 * @property {string[]} tags
 * @property {{tag: string, score: number}[]} proposed
 * @property {(number | null)[]} keyframes
 */

const MOST_FRAMES = 4;
const boxes = () => [...part("tags").querySelectorAll("input")];

/**
 * @param {string} tag
 * @param {number} [score] None for a tag that was typed.
 */
function addChoice(tag, score) {
  const number = boxes().length + 1;
  const box = html("input", { type: "checkbox", value: tag, checked: true, "data-score": score });
  const key = number <= 9 && html("kbd", { "aria-hidden": "true" }, String(number));
  const share = score !== undefined && html("small", {}, `${Math.floor(100 * score)}%`);
  part("tags").append(html("label", { class: "inline" }, box, key, html("bdi", {}, tag), share));
}

/**
 * @param {import("../client.js").Client} client
 * @param {Video} video
 */
function frames(client, { id, keyframes: { length } }) {
  const shown = Math.min(length, MOST_FRAMES);
  return Array.from({ length: shown }, (_, n) => {
    const canvas = html("canvas", { role: "img", "aria-label": `Frame ${n + 1}` });
    client
      .call("GET", path`videos/${id}/keyframes/${Math.floor((n * length) / shown)}`)
      .then((jpeg) => paint(canvas, jpeg))
      .catch(() => canvas.remove());
    return canvas;
  });
}

/**
 * @param {import("../client.js").Client} client
 * @param {Video} video
 */
export function show(client, video) {
  const present = video.tags.length ? `has the tags ${video.tags.join(", ")}` : "has no tags";
  part("video").dataset.id = video.id;
  part("title").textContent = video.title || video.id;
  part("about").textContent = `By user ${video.user_id}; ${present}`;
  part("description").textContent = video.description;
  part("frames").replaceChildren(...frames(client, video));
  part("tags").replaceChildren();
  input("typed").value = "";
  for (const { tag, score } of video.proposed) addChoice(tag, score);
  tickByScore();
}

export function tickByScore() {
  for (const box of boxes()) if (box.dataset.score) box.checked = Number(box.dataset.score) >= threshold();
}

/** @param {number} number Counted from 1. */
export function toggle(number) {
  boxes()[number - 1]?.click();
}

/** Ticks what was typed, which may be several tags with commas between them. */
export function takeTyped() {
  const typed = input("typed").value.split(/[,，、]/);
  for (const tag of typed.map((text) => text.trim()).filter(Boolean)) {
    const same = boxes().find((box) => box.value.toLowerCase() === tag.toLowerCase());
    if (same) same.checked = true;
    else addChoice(tag);
  }
  input("typed").value = "";
}

export const ticked = () => boxes().flatMap((box) => (box.checked ? [box.value] : []));
