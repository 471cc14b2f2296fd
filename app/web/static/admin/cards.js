// @ts-check
// The admin page's cards, from top to bottom. A new one takes a file, and a line here.

/**
 * What a card is given.
 * @typedef {object} Admin
 * @property {(method: string, address: string, body?: object) => Promise<any>} call
 *   Calls the API. If the key is turned down, the page asks for another.
 * @property {() => Promise<void>} refresh Brings every card up to date, as after a change.
 */

/**
 * What a card's default export makes of it. `refresh` gets the reply of `GET /admin/overview`, first when the page
 * opens and then whenever it may be stale. The page reports an error that `refresh` throws. A card that
 * `needsVideos` is hidden while the site has none.
 * @typedef {{node: Element, refresh: (overview: any) => unknown, needsVideos?: boolean}} Card
 */

/** @type {Promise<{default: (admin: Admin) => Card}>[]} */
export const CARDS = [
  import("./status.js"),
  import("./acceptance.js"),
  import("./evaluation.js"),
  import("./profile.js"),
  import("./components.js"),
  import("./language-model.js"),
  import("./models.js"),
  import("./blocklist.js"),
  import("./vocabulary.js"),
  import("./tidy.js"),
  import("./categories.js"),
];
