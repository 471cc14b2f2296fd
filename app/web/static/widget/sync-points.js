// Where an MP4 or MOV file has keyframes. A browser seeks by decoding every frame since the last
// keyframe, so a seek to just after one is many times quicker. Layout: ISO/IEC 14496-12.

const MOST_INDEX_BYTES = 64 << 20;
const MOST_TOP_BOXES = 32;

const typeAt = (view, at) =>
  new TextDecoder("latin1").decode(new Uint8Array(view.buffer, view.byteOffset + at, 4));
const read = async (file, start, end) => new DataView(await file.slice(start, end).arrayBuffer());

async function movieBox(file) {
  for (let at = 0, count = 0; count < MOST_TOP_BOXES; count++) {
    const header = await read(file, at, at + 16);
    const size = header.getUint32(0) === 1 ? Number(header.getBigUint64(8)) : header.getUint32(0);
    if (typeAt(header, 4) === "moov" && size < MOST_INDEX_BYTES) return read(file, at + 8, at + size);
    at += size;
  }
  return null;
}

function* children(box, type) {
  for (let at = 0, size; at + 8 <= box.byteLength && (size = box.getUint32(at)) >= 8; at += size) {
    if (typeAt(box, at + 4) === type) yield new DataView(box.buffer, box.byteOffset + at + 8, size - 8);
  }
}

const descend = (box, ...types) => types.reduce((parent, type) => children(parent, type).next().value, box);

function secondsOfKeyframes(media) {
  const header = descend(media, "mdhd");
  const ticksPerSecond = header.getUint32(header.getUint8(0) === 1 ? 20 : 12);
  const [runs, keys] = ["stts", "stss"].map((type) => descend(media, "minf", "stbl", type));
  const seconds = [];
  let [run, firstSample, ticks] = [8, 1, 0]; // a run is a count of samples and the duration of each
  for (let key = 0; key < keys.getUint32(4); key++) {
    const sample = keys.getUint32(8 + 4 * key);
    for (; sample >= firstSample + runs.getUint32(run); run += 8) {
      firstSample += runs.getUint32(run);
      ticks += runs.getUint32(run) * runs.getUint32(run + 4);
    }
    seconds.push((ticks + (sample - firstSample) * runs.getUint32(run + 4)) / ticksPerSecond);
  }
  return seconds;
}

/** In seconds. None for other formats, which are then only slower to seek in. */
export async function syncPoints(file) {
  try {
    const tracks = [...children(await movieBox(file), "trak")].map((track) => descend(track, "mdia"));
    return secondsOfKeyframes(tracks.find((media) => typeAt(descend(media, "hdlr"), 8) === "vide"));
  } catch {
    return [];
  }
}
