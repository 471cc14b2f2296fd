// Takes a few small frames from a file, in the browser: not blank, not alike, and spread over the video.
import { html } from "../dom.js";
import { syncPoints } from "./sync-points.js";

const WANTED = 4;
/** Shares of the duration. The later ones stand in for frames that are blank or alike. */
const PLACES = [3 / 8, 7 / 8, 1 / 8, 5 / 8, 1 / 2, 1 / 4, 3 / 4, 0.02];
const SHORT_SIDE = 288; // the service keeps 224 pixels, after it has cut off black bars
const LONG_SIDE = 640;
const JPEG_QUALITY = 0.8;
const SKETCH_SIDE = 32;
// As in app/media/selection.py, which would drop such frames anyway.
const BLANK_RANGE = 12;
const MIN_CHANGE = 0.25;
const STEP_MS = 8_000;
const ENOUGH_MS = 3_000;
const PAST_KEYFRAME = 0.1; // seconds: a keyframe may be shown a little later than it is decoded

function drawn(source, width, height) {
  const canvas = html("canvas", { width: Math.ceil(width), height: Math.ceil(height) });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function shrunk(source, width, height) {
  const scale = Math.min(1, SHORT_SIDE / Math.min(width, height), LONG_SIDE / Math.max(width, height));
  return drawn(source, width * scale, height * scale);
}

// Chromium runs toBlob when the page is idle, which can be a second later.
function jpegOf(canvas) {
  const bytes = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
  return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], { type: "image/jpeg" });
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function sketchOf(canvas) {
  const { data } = drawn(canvas, SKETCH_SIDE, SKETCH_SIDE)
    .getContext("2d")
    .getImageData(0, 0, SKETCH_SIDE, SKETCH_SIDE);
  const channels = [0, 1, 2].map((channel) => [...data.filter((_, at) => at % 4 === channel)]);
  return {
    levels: channels.flat(),
    range: Math.max(...channels.map((levels) => Math.max(...levels) - Math.min(...levels))),
    variance: mean(channels.map((levels) => mean(levels.map((level) => level ** 2)) - mean(levels) ** 2)),
  };
}

const alike = (one, other) =>
  mean(one.levels.map((level, at) => (level - other.levels[at]) ** 2)) <
  MIN_CHANGE ** 2 * Math.max(one.variance, other.variance);

function until(video, event) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No ${event} event from the video`)), STEP_MS);
    video[`on${event}`] = () => resolve(clearTimeout(timer));
    video.onerror = () => reject(video.error);
  });
}

function seek(video, seconds) {
  video.currentTime = seconds;
  return until(video, "seeked");
}

function* moments(duration, keyframes) {
  const unused = new Set(keyframes.map((seconds) => seconds + PAST_KEYFRAME));
  for (const place of PLACES) {
    const distance = (seconds) => Math.abs(seconds - place * duration);
    const [nearest] = [...unused].sort((a, b) => distance(a) - distance(b));
    yield distance(nearest) <= duration / 8 && unused.delete(nearest) ? nearest : place * duration;
  }
}

async function* ofVideo(file) {
  const video = Object.assign(html("video"), { muted: true, playsInline: true, preload: "auto" });
  const address = (video.src = URL.createObjectURL(file));
  try {
    const [keyframes] = await Promise.all([syncPoints(file), until(video, "loadedmetadata")]);
    if (!video.videoWidth) throw new Error("The browser finds no picture in the file");
    // A browser's own recordings state no duration, until a seek has run into their end.
    if (!Number.isFinite(video.duration)) await seek(video, Number.MAX_SAFE_INTEGER);
    for (const seconds of moments(video.duration, keyframes)) {
      await seek(video, seconds);
      yield { seconds, canvas: shrunk(video, video.videoWidth, video.videoHeight) };
    }
  } finally {
    video.removeAttribute("src");
    video.load();
    URL.revokeObjectURL(address);
  }
}

async function* ofPicture(file) {
  const bitmap = await createImageBitmap(file);
  yield { seconds: 0, canvas: shrunk(bitmap, bitmap.width, bitmap.height) };
}

/**
 * Gives JPEGs in time order, or null if the browser cannot decode the file.
 * `onFirst` gets the first frame while the others are still being sought.
 */
export async function takeFrames(file, signal, onFirst) {
  if (file.type.startsWith("audio/")) return [];
  const kept = [];
  const began = performance.now();
  try {
    const still = file.type.startsWith("image/") && file.type !== "image/gif";
    for await (const { seconds, canvas } of still ? ofPicture(file) : ofVideo(file)) {
      const sketch = sketchOf(canvas);
      if (sketch.range >= BLANK_RANGE && !kept.some((frame) => alike(frame.sketch, sketch))) {
        const jpeg = jpegOf(canvas);
        if (kept.push({ seconds, sketch, jpeg }) === 1) onFirst(jpeg);
      }
      if (signal.aborted || kept.length === WANTED || (kept.length && performance.now() - began > ENOUGH_MS))
        break;
    }
  } catch {
    if (!kept.length) return null;
  }
  return kept.sort((a, b) => a.seconds - b.seconds).map((frame) => frame.jpeg);
}
