// @ts-check
// Hands each video's captions and file to reeltag, the newest video first.
const { open } = require("node:fs/promises");
const { setTimeout: sleep } = require("node:timers/promises");
const { Refused, Unreachable } = require("./reeltag.js");

const LONGEST_CAPTIONS = 1_000_000;
const ENOUGH_LINES = 360; // of a picture, for reading the text on slides
const RETRY_MS = { first: 10_000, most: 3_600_000 };
const READING = { pauseMs: 500, mostMs: 120_000 };
const DOWNLOAD_MS = { captions: 60_000, file: 3_600_000 };

class Attachments {
  /** @type {import("./library.js").Versions[]} */
  versions = [];
  #reeltag;
  #library;
  #ledger;
  #logger;
  /** @type {Map<string, {pause: number, until: number}>} */
  #retries = new Map();

  /**
   * @param {import("./reeltag.js").Reeltag} reeltag
   * @param {import("./library.js").Library} library
   * @param {import("./ledger.js").Ledger} ledger
   * @param {import("./library.js").Logger} logger
   */
  constructor(reeltag, library, ledger, logger) {
    this.#reeltag = reeltag;
    this.#library = library;
    this.#ledger = ledger;
    this.#logger = logger;
  }

  /** @param {() => boolean} woken */
  async send(woken) {
    for (const version of this.versions) {
      const { uuid } = version;
      const entry = this.#ledger.video(uuid);
      for (const part of /** @type {const} */ (["captions", "file"])) {
        if (woken()) return this.#ledger.save();
        if (!entry.record || (entry[part] ?? "") === version[part]) continue;
        await this.#attempt(`${part} of ${uuid}`, async () => {
          if (part === "captions") await this.#sendCaptions(uuid);
          else if (version.file) await this.#sendFile(uuid);
          entry[part] = version[part];
        });
      }
    }
    await this.#ledger.save();
  }

  /**
   * What fails is tried again after ever longer pauses, and holds up nothing else.
   * @param {string} name
   * @param {() => Promise<void>} task
   */
  async #attempt(name, task) {
    const last = this.#retries.get(name);
    if (last && last.until > Date.now()) return;
    try {
      await task();
      this.#retries.delete(name);
    } catch (error) {
      const pause = last ? Math.min(2 * last.pause, RETRY_MS.most) : RETRY_MS.first;
      this.#retries.set(name, { pause, until: Date.now() + pause });
      if (error instanceof Unreachable) throw error;
      this.#logger.warn(`The ${name} will be sent to reeltag later. ${error}`);
    }
  }

  /** @param {string} uuid */
  async #sendCaptions(uuid) {
    const url = await this.#library.captionsUrl(uuid);
    const reply = url
      ? await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS.captions) })
      : new Response();
    if (!reply.ok) throw new Error(`Reading them gave the status ${reply.status}.`);
    const captions = [...(await reply.text()).replaceAll("\0", "")].slice(0, LONGEST_CAPTIONS).join("");
    await this.#reeltag.call("PUT", `/videos/${uuid}`, { json: { captions } });
  }

  /**
   * The thumbnail stands in for a file that is too large for reeltag, or private in object storage.
   * @param {string} uuid
   */
  async #sendFile(uuid) {
    const files = await this.#library.files(uuid);
    if (!files) return;
    const file = smallestSharp(files.webVideo.videoFiles) ?? smallestSharp(files.hls.videoFiles);
    if (!file) throw new Error("PeerTube lists no file.");
    if (!(await this.#upload(uuid, file))) {
      // Before PeerTube 8.1, pictures have no width, and the larger one has the higher type.
      const [picture] = files.thumbnails
        .filter(({ path }) => path)
        .sort((one, other) => other.width - one.width || other.type - one.type);
      if (!picture || !(await this.#upload(uuid, picture))) throw new Error("Nothing of it can be read.");
    }
    // One at a time, so that a first import leaves reeltag's queue free for new uploads.
    const deadline = Date.now() + READING.mostMs;
    do await sleep(READING.pauseMs);
    while (Date.now() < deadline && (await this.#reeltag.call("GET", `/videos/${uuid}`)).media === "pending");
  }

  /**
   * @param {string} uuid
   * @param {{path: string, url?: string}} file
   * @returns {Promise<boolean>} False if this file can never be handed over.
   */
  async #upload(uuid, { path, url = "" }) {
    const local = path ? (await open(path)).createReadStream() : undefined;
    const remote = local ? undefined : await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS.file) });
    if (remote && [401, 403].includes(remote.status)) return false;
    if (remote && !remote.ok) throw new Error(`Reading it gave the status ${remote.status}.`);
    const body = local ?? /** @type {any} */ (remote?.body);
    try {
      const headers = { "content-type": "application/octet-stream" };
      await this.#reeltag.call("PUT", `/videos/${uuid}/media`, { body, headers });
      return true;
    } catch (error) {
      if (error instanceof Refused && error.status === 413) return false;
      throw error;
    } finally {
      local?.destroy();
    }
  }
}

/**
 * The smallest file with enough lines, else the largest.
 * @template {{resolution: number}} File
 * @param {File[]} files
 */
function smallestSharp(files) {
  const rising = [...files].sort((one, other) => one.resolution - other.resolution);
  return rising.find(({ resolution }) => resolution >= ENOUGH_LINES) ?? rising.at(-1);
}

module.exports = { Attachments };
