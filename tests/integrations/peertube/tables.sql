-- The tables and columns of PeerTube that the plugin uses. `actor."videoChannelId"` is PeerTube 8's link.
CREATE TABLE "user" (id serial PRIMARY KEY, username text UNIQUE, blocked boolean DEFAULT false);
CREATE TABLE account (id serial PRIMARY KEY, "userId" int REFERENCES "user" ON DELETE CASCADE, "applicationId" int);
CREATE TABLE "accountBlocklist" ("accountId" int, "targetAccountId" int);
CREATE TABLE "videoChannel" (id serial PRIMARY KEY, "accountId" int REFERENCES account ON DELETE CASCADE);
CREATE TABLE actor (id serial PRIMARY KEY, "preferredUsername" text, "videoChannelId" int);
CREATE TABLE video (
    id serial PRIMARY KEY,
    uuid uuid DEFAULT gen_random_uuid(),
    "channelId" int REFERENCES "videoChannel" ON DELETE CASCADE,
    name varchar(255) DEFAULT 'A video',
    description text,
    language text,
    privacy int DEFAULT 1,
    state int DEFAULT 1,
    duration int DEFAULT 1,
    nsfw boolean DEFAULT false,
    remote boolean DEFAULT false,
    "isLive" boolean DEFAULT false,
    "waitTranscoding" boolean DEFAULT true,
    "inputFileUpdatedAt" timestamptz,
    "originallyPublishedAt" timestamptz,
    "publishedAt" timestamptz DEFAULT now(),
    "createdAt" timestamptz DEFAULT now(),
    "updatedAt" timestamptz DEFAULT now()
);
CREATE TABLE "videoBlacklist" ("videoId" int);
CREATE TABLE "videoStreamingPlaylist" (id serial PRIMARY KEY, "videoId" int);
-- `listed` is the file as the helper `getFiles` gives it.
CREATE TABLE "videoFile" ("videoId" int, "videoStreamingPlaylistId" int, listed jsonb);
CREATE TABLE "videoCaption" (
    id serial PRIMARY KEY,
    "videoId" int,
    language text,
    filename text,
    storage int DEFAULT 0,
    "automaticallyGenerated" boolean DEFAULT false,
    "updatedAt" timestamptz DEFAULT now()
);
CREATE TABLE tag (id serial PRIMARY KEY, name varchar(255) UNIQUE);
CREATE TABLE "videoTag" ("videoId" int, "tagId" int, "createdAt" timestamptz, "updatedAt" timestamptz);

INSERT INTO account ("applicationId") VALUES (1);
