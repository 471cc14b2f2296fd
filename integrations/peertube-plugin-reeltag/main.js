// @ts-check
// What PeerTube loads: the settings, the hooks, the routes, and two loops in the background.
const { join } = require("node:path");
const { Attachments } = require("./server/attachments.js");
const { deliverAcceptedTags } = require("./server/catalogue.js");
const { Ledger } = require("./server/ledger.js");
const { Library } = require("./server/library.js");
const { Loop } = require("./server/loop.js");
const { Records } = require("./server/records.js");
const { Reeltag } = require("./server/reeltag.js");
const { addRoutes } = require("./server/routes.js");

/** Hooks only make a change arrive sooner. PeerTube has none for blocks or scheduled publication. */
const CHANGES = /** @type {const} */ ([
  "action:api.video.uploaded",
  "action:api.video.deleted",
  "action:api.video.file-updated",
  "action:api.video-caption.created",
  "action:api.video-caption.deleted",
  "action:api.video-channel.deleted",
  "action:api.user.blocked",
  "action:api.user.unblocked",
]);

/** @type {(() => Promise<unknown>) | undefined} */
let stop;

/** @param {import("@peertube/peertube-types").RegisterServerOptions} options */
async function register({ registerSetting, registerHook, settingsManager, getRouter, peertubeHelpers }) {
  registerSetting({
    name: "url",
    label: "reeltag's address",
    descriptionHTML: "As this server reaches it, such as http://127.0.0.1:8000. It need not be public.",
    type: "input",
    private: true,
  });
  registerSetting({
    name: "api-key",
    label: "API key",
    descriptionHTML: "The content of api.key in reeltag's data folder.",
    type: "input-password",
    private: true,
  });

  const { logger, plugin } = peertubeHelpers;
  const reeltag = new Reeltag();
  const library = new Library(peertubeHelpers);
  const ledger = await Ledger.open(join(plugin.getDataDirectoryPath(), "handed-over.json"));
  const records = new Records(reeltag, library, ledger, logger);
  const attachments = new Attachments(reeltag, library, ledger, logger);

  // Two loops, so that hiding a video never waits for a large file.
  const attaching = new Loop(logger, (woken) => attachments.send(woken));
  const recording = new Loop(logger, async (woken) => {
    if (!reeltag.configured) return;
    attachments.versions = await records.send(woken);
    attaching.wake();
    await deliverAcceptedTags(reeltag, library, records, woken);
  });
  stop = () => {
    const stopped = Promise.all([recording.stop(), attaching.stop()]);
    reeltag.close();
    return stopped;
  };

  const configure = async (/** @type {import("@peertube/peertube-types").SettingEntries} */ settings) => {
    reeltag.configure(String(settings.url ?? ""), String(settings["api-key"] ?? ""));
    records.compareAgain();
    recording.wake();
  };
  settingsManager.onSettingsChange(configure);
  await configure(await settingsManager.getSettings(["url", "api-key"]));
  recording.repeat();

  for (const target of CHANGES) registerHook({ target, handler: () => recording.wake() });
  registerHook({
    target: "action:api.video.updated",
    handler: (/** @type {any} */ { video, body } = {}) => {
      const suggestion = body?.pluginData?.["reeltag-suggestion"];
      if (suggestion) ledger.video(video.uuid).suggestion = String(suggestion).slice(0, 256);
      recording.wake();
    },
  });
  registerHook({
    target: "action:api.user.deleted",
    handler: (/** @type {any} */ { user } = {}) => {
      ledger.users.set(user.id, user.username);
      recording.wake();
    },
  });
  addRoutes(getRouter(), reeltag, library, peertubeHelpers);
}

async function unregister() {
  await stop?.();
}

module.exports = { register, unregister };
