// @ts-check
// What went wrong, for someone at a page. The API's own messages are written for programmers.

const UNREACHED = [0, 502, 504];
const FIELD_NAME = /\b(?:body|path|query)(?:\.\w+)*: /g;

/** @param {{status?: number, message: string}} problem */
export function inPlainWords({ status, message }) {
  if (status !== undefined && UNREACHED.includes(status))
    return "reeltag does not answer. Check that it is running, and that you are online.";
  return message.replace(FIELD_NAME, "").replace(/^String should/, "The text should");
}

/**
 * Whether a key was turned down. One with characters that no header can hold fails before it has a status.
 * @param {{status?: number}} problem
 */
export const isWrongKey = ({ status }) => [401, 403, undefined].includes(status);
