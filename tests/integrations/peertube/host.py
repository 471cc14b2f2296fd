"""A stand-in for PeerTube, with the real plugin in it."""

from pathlib import Path
from uuid import uuid4

import httpx
import psycopg
from psycopg.types.json import Jsonb

from tests.servers import Process, eventually, free_port

HERE = Path(__file__).parent


class Host(Process):
    def __init__(self, folder, database_url, reeltag):
        super().__init__(folder, folder / "log")
        self.reeltag, self.port, self.database_url = reeltag, free_port(), database_url
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120)
        self.sql((HERE / "tables.sql").read_text())

    def command(self):
        return ["node", HERE / "host.js", self.data_dir, self.database_url, str(self.port), self.reeltag.url]

    def is_ready(self):
        try:
            return self.client.get("/forbidden")
        except httpx.TransportError:
            return False

    def sql(self, statement, *values):
        with psycopg.connect(self.database_url) as connection:
            cursor = connection.execute(statement, values or None)
            return [row[0] for row in cursor] if cursor.description else None

    def insert(self, table, returning="1", **row):
        columns, blanks = ", ".join(f'"{name}"' for name in row), ", ".join(["%s"] * len(row))
        return self.sql(
            f'INSERT INTO "{table}" ({columns}) VALUES ({blanks}) RETURNING {returning}', *row.values()
        )[0]

    def add_user(self, name=None):
        name = name or f"user{uuid4().hex[:8]}"
        account = self.insert("account", "id", userId=self.insert("user", "id", username=name))
        channel = self.insert("videoChannel", "id", accountId=account)
        self.insert("actor", preferredUsername=f"{name}_channel", videoChannelId=channel)
        return name

    def add_video(self, user, tags=(), files=(), **columns):
        (channel,) = self.sql(
            'SELECT max("videoChannelId") FROM actor WHERE "preferredUsername" = %s', f"{user}_channel"
        )
        uuid = self.insert("video", "uuid::text", channelId=channel, **columns)
        for tag in tags:
            self.sql("INSERT INTO tag (name) VALUES (%s) ON CONFLICT DO NOTHING", tag)
            self.sql(
                'INSERT INTO "videoTag" SELECT %s, id, now() FROM tag WHERE name = %s', self.id_of(uuid), tag
            )
        for file in files:
            self.insert("videoFile", videoId=self.id_of(uuid), listed=Jsonb(file))
        return uuid

    def id_of(self, uuid):
        return self.sql("SELECT id FROM video WHERE uuid = %s", uuid)[0]

    def tags(self, uuid):
        return set(
            self.sql(
                'SELECT name FROM tag JOIN "videoTag" ON id = "tagId" WHERE "videoId" = %s', self.id_of(uuid)
            )
        )

    def fire(self, hook="video.uploaded", **given):
        self.client.post(f"/hooks/action:api.{hook}", json=given).raise_for_status()

    def configure(self, url, key):
        self.client.post("/settings", json={"url": url, "api-key": key}).raise_for_status()

    def until(self, check):
        """The first true result of `check`, without waiting for the plugin's timer."""
        return eventually(lambda: check() or self.fire(), pause=0.3)

    def stored(self, uuid, **facts):
        """reeltag's record of a video, once it states these facts."""

        def stating():
            reply = self.reeltag.client.get(f"/videos/{uuid}")
            return reply.is_success and facts.items() <= reply.json().items() and reply.json()

        return self.until(stating)

    def erased(self, uuid):
        self.until(lambda: self.reeltag.client.get(f"/videos/{uuid}").status_code == 404)
