// Calls the service with a key or a token, and renews a token that has run out.

export const SERVICE = new URL("../", import.meta.url);
const PATIENCE_MS = 15_000;

/** A reply that is no success. The status is 0 if there was no reply. */
export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }

  /** Whether what was sent is at fault, so that sending it again is of no use. */
  get refused() {
    return [404, 413, 422].includes(this.status);
  }
}

/** A template tag that makes each value one segment of a path. */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

// XMLHttpRequest, because fetch cannot report an upload's progress.
function exchange(method, url, credential, { body, signal, onProgress, wait = 0 }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    request.open(method, url);
    request.responseType = "blob";
    request.timeout = onProgress ? 0 : PATIENCE_MS + 1_000 * wait;
    request.setRequestHeader("Authorization", `Bearer ${credential}`);
    request.onload = () => resolve(request);
    request.onabort = () => reject(signal?.reason);
    request.onerror = request.ontimeout = () =>
      reject(
        new Problem(0, `No answer from ${url.origin}. It is down, or REELTAG_CORS_ORIGINS lacks this page.`),
      );
    request.onloadend = () => signal?.removeEventListener("abort", abort);
    signal?.addEventListener("abort", abort);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    if (body instanceof Blob) request.timeout = 0;
    else if (body && !(body instanceof FormData)) {
      request.setRequestHeader("Content-Type", "application/json");
      body = JSON.stringify(body);
    }
    request.send(body);
  });
}

export class Client {
  #renewing = null;

  /** `renew` is an async function that gives a new token, or nothing if it cannot. */
  constructor({ service = SERVICE, credential, renew }) {
    Object.assign(this, { service, credential, renew });
  }

  /**
   * Gives `{status, body}`, where the body is parsed JSON or a Blob. With `onProgress`, it never times out.
   * `wait` is the seconds for which the service was asked to hold its reply.
   */
  async send(method, address, options = {}) {
    const url = new URL(address, this.service);
    const tried = this.credential || (await this.#renewed());
    let reply = await exchange(method, url, tried, options);
    if (reply.status === 401) {
      const next = this.credential === tried ? await this.#renewed() : this.credential;
      if (next !== tried) reply = await exchange(method, url, next, options);
    }
    const { response } = reply;
    const body =
      response?.size && response.type.includes("json") ? JSON.parse(await response.text()) : response;
    options.signal?.throwIfAborted();
    if (reply.status >= 400)
      throw new Problem(reply.status, body?.detail ?? `The service answered ${reply.status}.`);
    return { status: reply.status, body };
  }

  async call(method, address, body) {
    return (await this.send(method, address, { body })).body;
  }

  async #renewed() {
    this.#renewing ??= Promise.resolve(this.renew?.()).finally(() => (this.#renewing = null));
    return (this.credential = (await this.#renewing) || this.credential);
  }
}
