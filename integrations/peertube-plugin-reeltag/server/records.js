// @ts-check
// Keeps reeltag's records of videos and users the same as PeerTube's.
const { isDeepStrictEqual } = require("node:util");
const { Refused } = require("./reeltag.js");

const COMPARE_EVERY_MS = 3_600_000;
const COMPARED = /** @type {const} */ (["user_id", "title", "description", "tags", "visibility"]);
const SENT_BETWEEN_LOOKS = 50;

class Records {
  #reeltag;
  #library;
  #ledger;
  #logger;
  #comparedAt = 0;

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

  /** reeltag may be another one now, or restored from a backup. */
  compareAgain() {
    this.#comparedAt = 0;
  }

  /** @param {string} uuid */
  has(uuid) {
    return Boolean(this.#ledger.videos.get(uuid)?.record);
  }

  /**
   * Sends what has changed, and gives the versions of all videos.
   * @param {() => boolean} woken
   */
  async send(woken) {
    const versions = await this.#library.versions();
    const users = await this.#library.users();
    // Noted before they are sent, so that a crash cannot leave anything in reeltag for good.
    for (const { uuid } of versions) delete this.#ledger.video(uuid).deleted;
    for (const [id, name] of users) this.#ledger.users.set(id, name);
    await this.#ledger.save();
    try {
      await this.#erase(new Set(versions.map(({ uuid }) => uuid)), users);
      if (Date.now() - this.#comparedAt > COMPARE_EVERY_MS) await this.#compare();
      await this.#update(versions, woken);
    } catch (error) {
      this.compareAgain();
      throw error;
    } finally {
      await this.#ledger.save();
    }
    return versions;
  }

  /**
   * Sends a video as it is now. The write has no date: a block does not change PeerTube's, and no older
   * write can overtake this one.
   * @param {string} uuid
   */
  async put(uuid) {
    const entry = this.#ledger.video(uuid);
    const { suggestion } = entry;
    const { record, version } = (await this.#library.records([uuid])).get(uuid) ?? {};
    if (!record) return;
    const send = (/** @type {object} */ json) => this.#reeltag.call("PUT", `/videos/${uuid}`, { json });
    try {
      await send({ ...record, suggestion_id: suggestion });
    } catch (error) {
      if (!(suggestion && error instanceof Refused)) throw error;
      await send(record); // the suggestion was another user's, such as a moderator's
    }
    entry.record = version;
    if (entry.suggestion === suggestion) delete entry.suggestion;
  }

  /**
   * @param {Set<string>} uuids
   * @param {Map<number, string>} users
   */
  async #erase(uuids, users) {
    for (const [id, name] of this.#ledger.users) {
      if (users.has(id)) continue;
      await this.#reeltag.call("DELETE", `/users/${encodeURIComponent(name)}`);
      this.#ledger.users.delete(id);
    }
    for (const [uuid, entry] of this.#ledger.videos) {
      if (uuids.has(uuid) || entry.deleted) continue;
      await this.#delete(uuid);
    }
  }

  /** @param {string} uuid */
  async #delete(uuid) {
    await this.#reeltag.call("DELETE", `/videos/${uuid}`);
    this.#ledger.videos.set(uuid, { deleted: true });
  }

  /** Corrects the ledger by what reeltag really holds. */
  async #compare() {
    const missing = new Map(this.#ledger.videos);
    for await (const page of this.#reeltag.pages("/videos")) {
      const known = page.filter(({ id }) => missing.delete(id));
      const records = await this.#library.records(known.map(({ id }) => id));
      for (const stored of known) {
        const entry = this.#ledger.video(stored.id);
        const record = records.get(stored.id)?.record;
        if (!record) await this.#delete(stored.id);
        else if (COMPARED.some((name) => !isDeepStrictEqual(stored[name] ?? "", record[name])))
          entry.record &&= "outdated";
        if (stored.media === "none") delete entry.file;
      }
    }
    for (const entry of missing.values()) entry.record = entry.captions = entry.file = undefined;
    this.#comparedAt = Date.now();
  }

  /**
   * Changes go before new videos, so that a first import delays no hiding.
   * @param {import("./library.js").Versions[]} versions
   * @param {() => boolean} woken
   */
  async #update(versions, woken) {
    const due = versions
      .map(({ uuid, record }) => ({ uuid, record, entry: this.#ledger.video(uuid) }))
      .filter(({ record, entry }) => entry.record !== record || entry.suggestion)
      .sort((one, other) => Number(!one.entry.record) - Number(!other.entry.record));
    let sent = 0;
    for (const { uuid } of due) {
      if (sent >= SENT_BETWEEN_LOOKS && woken()) return;
      try {
        await this.put(uuid);
        sent += 1;
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        this.#logger.warn(`The video ${uuid} was not stored. ${error.message}`);
      }
    }
  }
}

module.exports = { Records };
