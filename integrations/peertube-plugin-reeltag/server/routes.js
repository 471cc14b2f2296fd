// @ts-check
// What browsers ask PeerTube in reeltag's place.
const { Refused, Unreachable } = require("./reeltag.js");

/** @typedef {import("express").Request} Request */
/** @typedef {import("express").Response} Response */

const WIDGET_FILE = /^\/static\/(widget\/)?[\w-]+\.(js|css)$/;
const WIDGET_CALL = /^\/(suggest|suggestions\/[\w-]+(\/keyframes\/\d+)?|users\/[^/]+\/dismissed(\/[^/]+)?)$/;
const MOST_FORM_BYTES = 1 << 20;
const LONGEST_UPLOAD_SECONDS = 7 * 86_400;

/**
 * @param {import("express").Router} router
 * @param {import("./reeltag.js").Reeltag} reeltag
 * @param {import("./library.js").Library} library
 * @param {import("./library.js").Helpers} helpers
 */
function addRoutes(router, reeltag, library, { user: users, logger }) {
  /** @param {(request: Request, response: Response) => Promise<unknown>} handler */
  const answering = (handler) => (/** @type {Request} */ request, /** @type {Response} */ response) =>
    handler(request, response).catch((error) => {
      if (!(error instanceof Unreachable)) logger.warn(`${error}`);
      response.status(503).json({ detail: "PeerTube cannot reach reeltag. Its log names the cause." });
    });

  /** @param {(request: Request, response: Response, user: {id: number, username: string}) => Promise<unknown>} handler */
  const signedIn = (handler) =>
    answering(async (request, response) => {
      const user = await users.getAuthUser(response);
      if (!user) return response.status(401).json({ detail: "Sign in to PeerTube." });
      return handler(request, response.set("cache-control", "no-store"), user);
    });

  // The widget comes from the service itself, so the two always match.
  router.get(
    WIDGET_FILE,
    answering(async (request, response) => {
      relay(await reeltag.exchange("GET", request.path), response.set("cache-control", "no-cache"));
    }),
  );

  // The user's own video behind a form, once reeltag has looked at it.
  router.get(
    "/video",
    signedIn(async ({ query }, response, user) => {
      const uuid = await library.find(user.id, {
        uuid: String(query.uuid ?? ""),
        title: String(query.title ?? ""),
        seconds: Math.min(Math.max(Number(query.seconds) || 0, 0), LONGEST_UPLOAD_SECONDS),
      });
      const unless404 = (/** @type {unknown} */ error) =>
        error instanceof Refused && error.status === 404 ? null : Promise.reject(error);
      const stored = uuid && (await reeltag.call("GET", `/videos/${uuid}`).catch(unless404));
      response.json({ uuid: uuid ?? null, seen: ["ready", "failed"].includes(stored?.media) });
    }),
  );

  // A call goes on with a token for this one user, never with the key, so reeltag's own limits on it hold.
  router.use(
    "/api",
    signedIn(async (request, response, user) => {
      const { pathname, search } = new URL(request.url, "http://reeltag"); // resolves `..` before the check
      if (!WIDGET_CALL.test(pathname))
        return response.status(404).json({ detail: "There is no such route." });
      const form = request.is("multipart") ? await readAtMost(request, MOST_FORM_BYTES) : undefined;
      if (form === null)
        return response.status(413).json({ detail: "The form is past 1 MiB. Send less text." });
      const { token } = await reeltag.call("POST", "/tokens", { json: { user_id: user.username } });
      const headers = { authorization: `Bearer ${token}`, "content-type": request.get("content-type") ?? "" };
      const json = request.is("json") ? request.body : undefined;
      relay(
        await reeltag.exchange(request.method, pathname + search, { json, body: form, headers }),
        response,
      );
    }),
  );
}

/**
 * @param {Request} request
 * @param {number} most
 */
async function readAtMost(request, most) {
  const chunks = [];
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    if ((most -= chunk.length) < 0) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * @param {{status: number, headers: Headers, body: Buffer}} reply
 * @param {Response} response
 */
function relay({ status, headers, body }, response) {
  response.status(status).type(headers.get("content-type") ?? "text/plain");
  response.set("x-content-type-options", "nosniff").send(body);
}

module.exports = { addRoutes };
