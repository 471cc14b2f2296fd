// Takes a few small frames from a file, in the browser: not blank, not alike, and spread over the video.
import { html } from "../dom.js";
import { alike, canvasIsReadable, drawn, jpegOf, sketchOf } from "./pixels.js";
import { syncPoints } from "./sync-points.js";

const WANTED = 4;
/** Shares of the duration. The later ones stand in for frames that are blank or alike, or add slides. */
const PLACES = [3 / 8, 7 / 8, 1 / 8, 5 / 8, 1 / 2, 1 / 4, 3 / 4, 0.02];
const SMALL = { short: 288, long: 640 }; // the service keeps 224 pixels, after it has cut off black bars
const LEGIBLE = { short: 540, long: 1_024 };
const PAINTING_MS = 120;
const STEP_MS = 8_000;
const ENOUGH_MS = 3_000;
const PAST_KEYFRAME = 0.1; // seconds: a keyframe may be shown a little later than it is decoded

/** What the source shows now. `jpeg()` must be called before that changes. */
function frameOf(source, width, height, seconds) {
  const shrunk = ({ short, long }) => {
    const scale = Math.min(1, short / Math.min(width, height), long / Math.max(width, height));
    return drawn(source, width * scale, height * scale);
  };
  const small = shrunk(SMALL);
  const sketch = sketchOf(small);
  return { seconds, sketch, jpeg: () => jpegOf(sketch.hasText ? shrunk(LEGIBLE) : small) };
}

function until(video, event) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No ${event} event from the video`)), STEP_MS);
    video[`on${event}`] = () => resolve(clearTimeout(timer));
    video.onerror = () => reject(video.error);
  });
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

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
      const current = () => frameOf(video, video.videoWidth, video.videoHeight, seconds);
      const frame = current();
      // Safari is reported to tell of a seek before it can draw the frame.
      yield frame.sketch.blank ? await pause(PAINTING_MS).then(current) : frame;
    }
  } finally {
    video.removeAttribute("src");
    video.load();
    URL.revokeObjectURL(address);
  }
}

async function* ofPicture(file) {
  const bitmap = await createImageBitmap(file);
  yield frameOf(bitmap, bitmap.width, bitmap.height, 0);
}

/** Each slide has other words, so a video of slides is worth every place. */
function areEnough(frames) {
  const withText = frames.filter(({ sketch }) => sketch.hasText);
  return frames.length >= WANTED && withText.length < frames.length / 2;
}

/**
 * Gives JPEGs in time order, or null if the browser gives no pictures of the file. It may be that it
 * cannot decode the file, hides its canvas, or draws nothing but black.
 * `onFirst` gets the first frame while the others are still being sought.
 */
export async function takeFrames(file, signal, onFirst) {
  if (file.type.startsWith("audio/")) return [];
  if (!canvasIsReadable()) return null;
  const kept = [];
  const began = performance.now();
  try {
    const still = file.type.startsWith("image/") && file.type !== "image/gif";
    for await (const { seconds, sketch, jpeg } of still ? ofPicture(file) : ofVideo(file)) {
      if (!sketch.blank && !kept.some((frame) => alike(frame.sketch, sketch))) {
        if (kept.push({ seconds, sketch, jpeg: jpeg() }) === 1) onFirst(kept[0].jpeg);
      }
      if (signal.aborted || areEnough(kept) || (kept.length && performance.now() - began > ENOUGH_MS)) break;
    }
  } catch {
    // The frames up to the fault will do.
  }
  return kept.length ? kept.sort((a, b) => a.seconds - b.seconds).map((frame) => frame.jpeg) : null;
}
