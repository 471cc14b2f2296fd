// @ts-check
// Finds the parts of the review page, and reports what goes wrong on it.

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (part(id));

/**
 * An event handler that runs an action, and shows its failure.
 * @param {() => Promise<unknown>} action
 */
export const handler = (action) => async (/** @type {Event | null} */ event = null) => {
  event?.preventDefault();
  part("problem").textContent = "";
  await action().catch(report);
};

/** @param {Error} problem */
export function report(problem) {
  part("problem").textContent = problem.message;
}

/** The least score of a ticked tag, from 0 to 1. NaN while the field is empty. */
export const threshold = () => input("threshold").valueAsNumber / 100;
