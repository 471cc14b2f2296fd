// @ts-check
// What reeltag has been given. Only what stands here is ever deleted there, as it may also hold other videos.
const { existsSync } = require("node:fs");
const { readFile, rename, writeFile } = require("node:fs/promises");

/**
 * The version of each part of a video that reeltag has. A deleted video keeps an entry, in case a backup
 * brings it back.
 * @typedef {{record?: string, captions?: string, file?: string, suggestion?: string, deleted?: boolean}} Entry
 */

class Ledger {
  #path;
  #saved = "";
  #saving = Promise.resolve();

  /**
   * @param {string} path
   * @param {{videos?: [string, Entry][], users?: [number, string][]}} kept
   */
  constructor(path, kept) {
    this.#path = path;
    this.videos = new Map(kept.videos);
    /** Names by PeerTube's number, since a deleted user's name can be taken again. */
    this.users = new Map(kept.users);
  }

  /** @param {string} path */
  static async open(path) {
    return new Ledger(path, existsSync(path) ? JSON.parse(await readFile(path, "utf8")) : {});
  }

  /** @param {string} uuid */
  video(uuid) {
    const entry = this.videos.get(uuid) ?? {};
    this.videos.set(uuid, entry);
    return entry;
  }

  save() {
    const write = async () => {
      const text = JSON.stringify({ videos: [...this.videos], users: [...this.users] });
      if (text === this.#saved) return;
      await writeFile(`${this.#path}.new`, text, { flush: true });
      await rename(`${this.#path}.new`, this.#path);
      this.#saved = text;
    };
    return (this.#saving = this.#saving.then(write, write));
  }
}

module.exports = { Ledger };
