// Loads the plugin as PeerTube's server does, on a real database. A user's token is their name.
import { createRequire } from "node:module";
import { join } from "node:path";
import express from "express";
import { Sequelize } from "sequelize";

const [folder, databaseUrl, port, url] = process.argv.slice(2);
const plugin = join(process.cwd(), "integrations/peertube-plugin-reeltag");
const database = new Sequelize(databaseUrl, { logging: false });
const select = (sql, ...bind) => database.query(sql, { type: "SELECT", bind });
const router = express.Router();
const hooks = new Map();
let changeSettings;

const app = express().use(express.json());
app.use("/router", router);
app.use("/client", express.static(join(plugin, "client")));
app.use("/lazy-static/video-captions", express.static(folder));
app.get("/forbidden", (_, response) => response.sendStatus(403));
app.get("/videos/*", (_, response) => response.send("<!doctype html><link rel=icon href=data:,><body>"));
app.get("/api/v1/videos/:uuid", ({ params }, response) => response.json(params));
app.get("/api/v1/videos/:uuid/captions", (_, response) => {
  const fileUrl = `http://127.0.0.1:${port}/lazy-static/video-captions/bucket.vtt`;
  response.json({ data: [{ language: { id: "de" }, fileUrl }] });
});
app.post("/settings", ({ body }, response) => changeSettings(body).then(() => response.end()));
app.post("/hooks/:name", ({ params, body }, response) => response.json(hooks.get(params.name)(body) ?? null));

await createRequire(import.meta.url)(plugin + "/main.js").register({
  registerSetting() {},
  registerHook: ({ target, handler }) => hooks.set(target, handler),
  getRouter: () => router,
  settingsManager: {
    getSettings: async () => ({ url, "api-key": "api-key-for-tests" }),
    onSettingsChange: (listener) => (changeSettings = listener),
  },
  peertubeHelpers: {
    logger: { info: console.error, warn: console.error },
    database: { query: database.query.bind(database) },
    config: { getServerListeningConfig: () => ({ hostname: "127.0.0.1", port }) },
    plugin: { getDataDirectoryPath: () => folder },
    user: {
      async getAuthUser({ req }) {
        const name = req.get("authorization")?.replace("Bearer ", "") ?? "";
        return (await select('SELECT * FROM "user" WHERE username = $1', name))[0];
      },
    },
    videos: {
      async getFiles(uuid) {
        const files = await select(
          'SELECT listed FROM "videoFile" JOIN video ON id = "videoId" WHERE uuid = $1',
          uuid,
        );
        return {
          webVideo: { videoFiles: files.map(({ listed }) => listed) },
          hls: { videoFiles: [] },
          thumbnails: [{ type: 1, path: join(folder, "thumbnail.jpg") }],
        };
      },
    },
  },
});
app.listen(port, "127.0.0.1");
