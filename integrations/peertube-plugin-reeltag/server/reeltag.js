// @ts-check
// Calls the reeltag service.

const PATIENCE_MS = 70_000;
const PATIENCE_FOR_FILES_MS = 3_600_000;

/** reeltag could not be asked, so the next request would fare no better. */
class Unreachable extends Error {}

/** reeltag answered that this one request failed. */
class Refused extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(`reeltag answered ${status}: ${detail}`);
    this.status = status;
  }
}

/** @typedef {{json?: unknown, body?: Buffer | AsyncIterable<Uint8Array>, headers?: Record<string, string>}} Content */

class Reeltag {
  #url = "";
  #key = "";
  /** @type {Set<AbortController>} */
  #underWay = new Set();

  /**
   * @param {string} url
   * @param {string} key
   */
  configure(url, key) {
    this.close();
    this.#url = url.trim().replace(/\/+$/, "");
    this.#key = key.trim();
  }

  get configured() {
    return Boolean(this.#url && this.#key);
  }

  close() {
    this.#url = "";
    for (const request of this.#underWay) request.abort();
  }

  /**
   * Any reply, to a request that carries no key unless its headers do.
   * @param {string} method
   * @param {string} path
   * @param {Content} content
   */
  async exchange(method, path, { json, body, headers } = {}) {
    if (!this.configured || !/^https?:\/\//i.test(this.#url))
      throw new Unreachable(
        "Enter reeltag's address, with http:// or https://, and its API key in the settings.",
      );
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), body ? PATIENCE_FOR_FILES_MS : PATIENCE_MS);
    this.#underWay.add(request);
    try {
      const options = {
        method,
        headers: json ? { ...headers, "content-type": "application/json" } : headers,
        body: json ? JSON.stringify(json) : body,
        duplex: "half",
        redirect: "error", // to follow one, fetch would keep a copy of the whole file in memory
        signal: request.signal,
      };
      const reply = await fetch(this.#url + path, /** @type {RequestInit} */ (options));
      return { status: reply.status, headers: reply.headers, body: Buffer.from(await reply.arrayBuffer()) };
    } catch (error) {
      const reason = /** @type {Error} */ (error).cause ?? /** @type {Error} */ (error).name;
      throw new Unreachable(`reeltag gives no answer (${reason}). Check that it runs, and its address.`);
    } finally {
      clearTimeout(timer);
      this.#underWay.delete(request);
    }
  }

  /**
   * The JSON of a successful request with the API key.
   * @param {string} method
   * @param {string} path
   * @param {Content} content
   * @returns {Promise<any>}
   */
  async call(method, path, content = {}) {
    const headers = { ...content.headers, authorization: `Bearer ${this.#key}` };
    const { status, body } = await this.exchange(method, path, { ...content, headers });
    if ([401, 403].includes(status)) throw new Unreachable("reeltag refuses the API key in the settings.");
    if ([429, 502, 503, 504].includes(status)) throw new Unreachable(`reeltag is not ready (${status}).`);
    if (status >= 400) throw new Refused(status, body.toString().slice(0, 500));
    return body.length ? JSON.parse(body.toString()) : null;
  }

  /**
   * The videos of a paged list, a page at a time.
   * @param {string} path
   * @returns {AsyncGenerator<any[]>}
   */
  async *pages(path) {
    for (let after = ""; after !== null;) {
      const page = await this.call("GET", `${path}?limit=100&after=${encodeURIComponent(after)}`);
      yield page.videos;
      after = page.next;
    }
  }
}

module.exports = { Reeltag, Refused, Unreachable };
