// @ts-check
// Which chips of a row the user may be about to press.

const LINGER_MS = { mouse: 400, finger: 3_000 }; // a finger cannot be seen on its way to the next chip

export class Aim {
  #row;
  /** How far down the row the pointer is, in pixels. */
  #depth = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {HTMLElement} row
   * @param {() => void} onLeft Called when the pointer or the focus has gone elsewhere.
   */
  constructor(row, onLeft) {
    this.#row = row;
    /** @param {PointerEvent} event */
    const point = ({ clientY }) => {
      clearTimeout(this.#timer);
      this.#depth = clientY - row.getBoundingClientRect().top;
    };
    const leave = () => {
      this.#depth = -Infinity;
      onLeft();
    };
    row.addEventListener("pointerenter", point);
    row.addEventListener("pointermove", point);
    row.addEventListener("pointerleave", ({ pointerType }) => {
      this.#timer = setTimeout(leave, LINGER_MS[pointerType === "mouse" ? "mouse" : "finger"]);
    });
    row.addEventListener("focusout", () => setTimeout(onLeft, LINGER_MS.mouse));
  }

  /** How many of the first chips must stay: to the end of the pointer's line, or to one that is in use. */
  get held() {
    const { top } = this.#row.getBoundingClientRect();
    const last = [...this.#row.children].findLastIndex(
      (chip) =>
        chip.getBoundingClientRect().top - top <= this.#depth ||
        chip.querySelector(":focus-visible, [aria-expanded=true]"),
    );
    return last + 1;
  }
}
