// @ts-check
// Runs a task in the background, one pass at a time.

const PAUSE_MS = 15_000;

class Loop {
  #logger;
  #task;
  #woken = false;
  #stopped = false;
  #fault = "";
  /** @type {Promise<void> | undefined} */
  #running;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {import("./library.js").Logger} logger
   * @param {(woken: () => boolean) => Promise<void>} task It may end early once `woken()`, as another pass follows.
   */
  constructor(logger, task) {
    this.#logger = logger;
    this.#task = task;
  }

  /** Starts a pass now, or after the current one. */
  wake() {
    this.#woken = true;
    this.#running ??= this.#run().finally(() => (this.#running = undefined));
  }

  repeat() {
    this.#timer = setInterval(() => this.wake(), PAUSE_MS).unref();
  }

  async stop() {
    this.#stopped = true;
    clearInterval(this.#timer);
    await this.#running;
  }

  async #run() {
    while (this.#woken && !this.#stopped) {
      this.#woken = false;
      try {
        await this.#task(() => this.#woken || this.#stopped);
        if (this.#fault) this.#logger.info("reeltag is in step again.");
        this.#fault = "";
      } catch (error) {
        if (String(error) !== this.#fault && !this.#stopped) this.#logger.warn(`${error}`);
        this.#fault = String(error);
      }
    }
  }
}

module.exports = { Loop };
