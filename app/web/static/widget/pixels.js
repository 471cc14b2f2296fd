// @ts-check
// Draws a frame small, and judges it by its pixels.

const JPEG_QUALITY = 0.8;
const SKETCH_SIDE = 32;
// As in app/media/keyframe_selection.py, which would drop such frames anyway.
const BLANK_RANGE = 12;
const MIN_CHANGE = 0.25;
const MIN_CHANGE_OF_TEXT = 0.1; // slides of one template differ little
// Lettering is sharp edges on a flat ground. The test is generous, since a wrong yes costs only 30 kB.
const FLAT = { step: 2, share: 0.6 };
const EDGE = { step: 40, share: 0.004 };
const NOISE = 8; // some browsers alter a canvas slightly, against fingerprinting

/** @typedef {{levels: number[], blank: boolean, variance: number, hasText: boolean}} Sketch */

/**
 * @param {number} width
 * @param {number} height
 */
function contextOf(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {CanvasImageSource} source
 * @param {number} width
 * @param {number} height
 */
export function drawn(source, width, height) {
  const context = contextOf(Math.ceil(width), Math.ceil(height));
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, context.canvas.width, context.canvas.height);
  return context;
}

/** @param {CanvasRenderingContext2D} context */
const rgbaOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;

/** A browser that resists fingerprinting gives stripes or white, whatever was drawn. */
export function canvasIsReadable() {
  const colour = [200, 90, 30, 255];
  const context = contextOf(SKETCH_SIDE, SKETCH_SIDE);
  context.fillStyle = `rgb(${colour.slice(0, 3)})`;
  context.fillRect(0, 0, SKETCH_SIDE, SKETCH_SIDE);
  return rgbaOf(context).every((level, at) => Math.abs(level - colour[at % 4]) <= NOISE);
}

/**
 * Chromium runs toBlob when the page is idle, which can be a second later.
 * @param {CanvasRenderingContext2D} context
 */
export function jpegOf({ canvas }) {
  const bytes = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
  return new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], { type: "image/jpeg" });
}

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @param {CanvasRenderingContext2D} context */
function hasText(context) {
  const rgba = rgbaOf(context);
  let [flat, edges] = [0, 0];
  for (let green = 5; green < rgba.length; green += 4) {
    const step = Math.abs(rgba[green] - rgba[green - 4]);
    if (step <= FLAT.step) flat++;
    else if (step >= EDGE.step) edges++;
  }
  const pixels = rgba.length / 4;
  return flat >= FLAT.share * pixels && edges >= EDGE.share * pixels;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {Sketch}
 */
export function sketchOf(context) {
  const rgba = rgbaOf(drawn(context.canvas, SKETCH_SIDE, SKETCH_SIDE));
  const channels = [0, 1, 2].map((channel) => [...rgba.filter((_, at) => at % 4 === channel)]);
  const lettered = hasText(context); // a few thin lines vanish in the sketch
  return {
    levels: channels.flat(),
    blank: !lettered && channels.every((levels) => Math.max(...levels) - Math.min(...levels) < BLANK_RANGE),
    variance: mean(channels.map((levels) => mean(levels.map((level) => level ** 2)) - mean(levels) ** 2)),
    hasText: lettered,
  };
}

/**
 * @param {Sketch} one
 * @param {Sketch} other
 */
export function alike(one, other) {
  const least = one.hasText && other.hasText ? MIN_CHANGE_OF_TEXT : MIN_CHANGE;
  const change = mean(one.levels.map((level, at) => (level - other.levels[at]) ** 2));
  return change < least ** 2 * Math.max(one.variance, other.variance);
}
