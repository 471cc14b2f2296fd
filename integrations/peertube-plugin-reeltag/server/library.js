// @ts-check
// PeerTube's own videos and users. Its helpers can neither list videos nor change tags, so this is SQL.

/** @typedef {import("@peertube/peertube-types").PeerTubeHelpers} Helpers */
/** @typedef {Helpers["logger"]} Logger */
/**
 * Each part's version changes when that part does, and is empty if the video has no such part.
 * @typedef {{uuid: string, record: string, captions: string, file: string}} Versions
 */
/**
 * @typedef {object} VideoRecord
 * @property {string} user_id
 * @property {string} channel
 * @property {string} title
 * @property {string} description
 * @property {string[]} tags
 * @property {string} visibility
 * @property {string} published_at
 */

const OBJECT_STORAGE = 1;
const MOST_TAGS = 5;
const TAG_LENGTH = { least: 2, most: 30 };

const OWN_VIDEOS = `video
  JOIN "videoChannel" channel ON channel.id = video."channelId" AND NOT video.remote
  JOIN account ON account.id = channel."accountId"
  JOIN "user" uploader ON uploader.id = account."userId"`;

// The words of app/importers/peertube.py. State 1 is published, and 2 is waiting to be transcoded.
const VISIBILITY = `CASE
  WHEN uploader.blocked
    OR EXISTS (SELECT FROM "videoBlacklist" WHERE "videoId" = video.id)
    OR EXISTS (
      SELECT FROM "accountBlocklist" mute JOIN account instance ON instance.id = mute."accountId"
      WHERE mute."targetAccountId" = account.id AND instance."applicationId" IS NOT NULL
    ) THEN 'blocked'
  WHEN video.state <> 1 AND (video.state <> 2 OR video."waitTranscoding") THEN 'unpublished'
  WHEN video.privacy = 1 AND video.nsfw THEN 'sensitive'
  ELSE coalesce(
    (ARRAY['public', 'unlisted', 'private', 'internal', 'password protected'])[video.privacy], 'restricted'
  ) END`;

// reeltag refuses years outside these, which an archive's original dates can be.
const PUBLISHED = `CASE WHEN video."originallyPublishedAt" BETWEEN '1800-01-02' AND '2999-01-01'
  THEN video."originallyPublishedAt" ELSE video."publishedAt" END`;

const TAGS = `ARRAY(
  SELECT tag.name::text FROM "videoTag" link JOIN tag ON tag.id = link."tagId"
  WHERE link."videoId" = video.id ORDER BY link."createdAt", tag.id)`;

const RECORD_VERSION = `md5(
  ROW(uploader.id, channel.id, video.name, video.description, ${TAGS}, ${VISIBILITY}, ${PUBLISHED})::text)`;

// In the video's own language if there is one, and a person's before a machine's.
const CAPTION = `FROM "videoCaption" caption WHERE caption."videoId" = video.id
  ORDER BY caption.language IS DISTINCT FROM video.language, caption."automaticallyGenerated", caption.id LIMIT 1`;

const HAS_FILE = `EXISTS (SELECT FROM "videoFile" WHERE "videoId" = video.id) OR NOT video."isLive" AND EXISTS (
  SELECT FROM "videoStreamingPlaylist" playlist JOIN "videoFile" ON "videoStreamingPlaylistId" = playlist.id
  WHERE playlist."videoId" = video.id)`;

class Library {
  #helpers;

  /** @param {Helpers} helpers */
  constructor(helpers) {
    this.#helpers = helpers;
  }

  /** @returns {Promise<Versions[]>} Of every video, the newest first. */
  versions() {
    return this.#query(`SELECT video.uuid, ${RECORD_VERSION} AS record,
        coalesce((SELECT concat(caption.id, ' ', caption."updatedAt", ' ', video.privacy) ${CAPTION}), '') AS captions,
        CASE WHEN ${HAS_FILE} THEN concat(video.duration, ' ', video."inputFileUpdatedAt") ELSE '' END AS file
      FROM ${OWN_VIDEOS} ORDER BY video.id DESC`);
  }

  /**
   * @param {string[]} uuids
   * @returns {Promise<Map<string, {record: VideoRecord, version: string}>>} Those that exist.
   */
  async records(uuids) {
    const rows = await this.#query(
      `SELECT video.uuid, uploader.username AS user_id, actor."preferredUsername" AS channel, video.name AS title,
        coalesce(video.description, '') AS description, ${TAGS} AS tags, ${VISIBILITY} AS visibility,
        ${PUBLISHED} AS published_at, ${RECORD_VERSION} AS version
      FROM ${OWN_VIDEOS} JOIN actor ON ${await this.#channelsActor()} WHERE video.uuid = ANY($1::uuid[])`,
      [uuids],
    );
    return new Map(rows.map(({ uuid, version, ...record }) => [uuid, { record, version }]));
  }

  /** @returns {Promise<Map<number, string>>} */
  async users() {
    const rows = await this.#query('SELECT id, username FROM "user"');
    return new Map(rows.map(({ id, username }) => [id, username]));
  }

  /**
   * A user's video: the one with this UUID, or else the newest with this title and of at most this age.
   * @param {number} userId
   * @param {{uuid: string, title: string, seconds: number}} wanted
   * @returns {Promise<string | undefined>}
   */
  async find(userId, { uuid, title, seconds }) {
    const [found] = await this.#query(
      `SELECT video.uuid FROM ${OWN_VIDEOS} WHERE uploader.id = $1 AND (video.uuid::text = $2
        OR trim(video.name) = trim($3) AND video."createdAt" > now() - make_interval(secs => $4))
      ORDER BY video.id DESC LIMIT 1`,
      [userId, uuid, title, seconds],
    );
    return found?.uuid;
  }

  /**
   * Adds a tag unless it is there, in any case.
   * @param {string} uuid
   * @param {string} tag
   * @returns {Promise<boolean>} Whether the video has it now.
   */
  async addTag(uuid, tag) {
    const { length } = [...tag];
    const hasIt = `lower($2) IN (SELECT lower(name) FROM unnest(${TAGS}) name)`;
    if (length >= TAG_LENGTH.least && length <= TAG_LENGTH.most)
      await this.#query(
        `WITH changed AS (
          UPDATE video SET "updatedAt" = now()
          WHERE uuid = $1 AND NOT ${hasIt} AND cardinality(${TAGS}) < ${MOST_TAGS} RETURNING id
        ), added AS (
          INSERT INTO tag (name) SELECT $2 FROM changed
          ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING id
        )
        INSERT INTO "videoTag" ("videoId", "tagId", "createdAt", "updatedAt")
        SELECT changed.id, added.id, now(), now() FROM changed, added RETURNING "tagId"`,
        [uuid, tag],
      );
    return (await this.#query(`SELECT id FROM video WHERE uuid = $1 AND ${hasIt}`, [uuid, tag])).length > 0;
  }

  /**
   * Where the video's captions are served, if it has any.
   * @param {string} uuid
   * @returns {Promise<string | undefined>}
   */
  async captionsUrl(uuid) {
    const [video] = await this.#query(
      `SELECT (SELECT to_jsonb(caption) ${CAPTION}) AS caption FROM video WHERE uuid = $1`,
      [uuid],
    );
    if (!video?.caption) return undefined;
    const { filename, fileUrl, language, storage } = video.caption;
    const { hostname, port } = this.#helpers.config.getServerListeningConfig();
    const here = `http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`;
    if (storage !== OBJECT_STORAGE) return `${here}/lazy-static/video-captions/${filename}`;
    if (fileUrl) return fileUrl;
    // Newer versions store no address in object storage, and name it only for a video that anyone may watch.
    const reply = await fetch(`${here}/api/v1/videos/${uuid}/captions`);
    if ([401, 403].includes(reply.status)) return undefined;
    /** @type {{data: import("@peertube/peertube-types").VideoCaption[]}} */
    const { data } = await reply.json();
    return data.find((listed) => listed.language.id === language)?.fileUrl;
  }

  /** @param {string} uuid */
  files(uuid) {
    return this.#helpers.videos.getFiles(uuid);
  }

  /** PeerTube 8 moved this link from the channel to the actor. */
  async #channelsActor() {
    const moved = await this.#query(
      "SELECT attname FROM pg_attribute WHERE attrelid = 'actor'::regclass AND attname = 'videoChannelId'",
    );
    return moved.length ? 'actor."videoChannelId" = channel.id' : 'actor.id = channel."actorId"';
  }

  /**
   * @param {string} sql
   * @param {unknown[]} [bind]
   * @returns {Promise<any[]>}
   */
  #query(sql, bind) {
    return this.#helpers.database.query(sql, { type: "SELECT", bind });
  }
}

module.exports = { Library };
