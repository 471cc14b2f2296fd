"""A platform's traffic at a fixed rate, with a ledger of all that the service acknowledged."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from threading import Event

import httpx

from benchmarks.faults.cluster import Cluster, invented_video
from benchmarks.faults.report import Report
from tests.clips import picture
from tests.servers import eventually

CLIENTS = 4
RATE = 8
"""Actions a second, over all clients."""
MIX = {"ask": 35, "create": 25, "edit": 25, "delete": 11, "form": 2, "media": 2}


@dataclass
class Entry:
    """What one video should be."""

    fields: dict | None = None
    writes: int = 0
    repeats: int = 0
    """Deletions that were sent again after an error, and so may have been logged twice."""
    uploads_sent: int = 0


@dataclass
class Load:
    cluster: Cluster
    videos: dict[str, Entry] = field(default_factory=dict)
    jobs: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    _stopping: Event = field(default_factory=Event)

    def __enter__(self) -> "Load":
        self._pictures = [picture(seed) for seed in range(20)]
        self._pool = ThreadPoolExecutor(CLIENTS)
        self._clients = [self._pool.submit(self._client, number) for number in range(CLIENTS)]
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def send(self, method: str, path: str, **body: object) -> tuple[httpx.Response, int]:
        """As a platform behind a load balancer would: again and again, until it is acknowledged."""
        first = random.randrange(2)
        for tries in range(1, 200):
            try:
                reply = self.cluster.servers[(first + tries) % 2].client.request(method, path, **body)
            except httpx.TransportError:
                self.replies.append("no connection")
                continue
            self.replies.append(_kind(reply))
            if reply.is_success:
                return reply, tries
            time.sleep(0.5)
        raise RuntimeError(f"{method} {path} was never acknowledged")

    def _client(self, number: int) -> None:
        chance, editable = random.Random(number), []
        for step in count():
            began, new = time.monotonic(), f"video{number}-{step}"
            (action,) = chance.choices(list(MIX), list(MIX.values()))
            fields = invented_video(chance)
            if action == "ask":
                self.send("POST", "/suggest", data={name: fields[name] for name in ("user_id", "title")})
            elif action in ("form", "media"):
                self._upload(action, new, fields, chance.choice(self._pictures))
            elif action == "create" or not editable:
                self._put(new, fields)
                editable.append(new)
            elif action == "edit":
                self._put(chance.choice(editable), fields)
            else:
                entry = self.videos[video_id := editable.pop(chance.randrange(len(editable)))]
                entry.repeats += self.send("DELETE", f"/videos/{video_id}")[1] - 1
                entry.fields, entry.writes = None, entry.writes + 1
            if self._stopping.wait(began + CLIENTS / RATE - time.monotonic()):
                return

    def _put(self, video_id: str, fields: dict, **more: str) -> dict:
        reply, _ = self.send("PUT", f"/videos/{video_id}", json=fields | more)
        entry = self.videos.setdefault(video_id, Entry())
        entry.fields, entry.writes = fields, entry.writes + 1
        return reply.json()

    def _upload(self, action: str, video_id: str, fields: dict, content: bytes) -> None:
        if action == "media":
            self._put(video_id, fields)
            reply, tries = self.send("PUT", f"/videos/{video_id}/media", content=content)
        else:
            form = {"data": {"user_id": fields["user_id"]}, "files": {"frames": content}}
            reply, tries = self.send("POST", "/suggest", **form)[0], 1
            confirmed = self._put(video_id, fields, suggestion_id=reply.json()["id"])
            if confirmed["suggestion"] == "failed" and reply.json()["degraded"]:
                return  # the reply said that the upload was not taken
        self.jobs.append(reply.json()["id"])
        self.videos[video_id].uploads_sent = tries

    def audit(self, report: Report, least: int = 1_000) -> None:
        """The change log has one entry for each write that took effect, so it shows losses and repeats."""
        query, client = self.cluster.query, self.cluster.servers[0].client
        eventually(lambda: not query("SELECT 1 FROM jobs WHERE status IN ('queued', 'running')"))
        logged = Counter(
            (kind, key) for kind, keys in query("SELECT kind, keys FROM changes") for key in keys
        )
        done = {job_id for (job_id,) in query("SELECT id FROM jobs WHERE status = 'done'")}
        lost, twice = len(set(self.jobs) - done), 0
        for video_id, entry in self.videos.items():
            stored = client.get(f"/videos/{video_id}")
            writes, readings = logged["videos", video_id], logged["keyframes", video_id]
            lost += not _matches(stored, entry) or writes < entry.writes
            twice += writes > entry.writes + entry.repeats or readings > entry.uploads_sent
        pending = len(query("SELECT 1 FROM suggestions WHERE running")) + len(
            query("SELECT 1 FROM assets WHERE seconds IS NULL AND error IS NULL")
        )
        writes = sum(entry.writes for entry in self.videos.values())
        report.check(
            writes + len(self.jobs) >= least and not (lost or twice or pending),
            f"{writes} acknowledged writes and {len(self.jobs)} accepted jobs: "
            f"{lost} lost, {twice} applied twice, {pending} left pending",
        )
        unclear = [kind for kind in self.replies if kind.startswith("unclear")]
        report.check(not unclear, f"all replies: {dict(Counter(self.replies))}")
        report.note(f"{len(self.cluster.uploads())} uploads are left for the sweep")


def _kind(reply: httpx.Response) -> str:
    if reply.is_success:
        return "degraded" if reply.content and reply.json().get("degraded") else "ok"
    is_problem = reply.headers.get("content-type") == "application/problem+json"
    clear = is_problem and reply.status_code in (429, 503) and "retry-after" in reply.headers
    return f"{'' if clear else 'unclear '}{reply.status_code}"


def _matches(stored: httpx.Response, entry: Entry) -> bool:
    if entry.fields is None or not stored.is_success:
        return entry.fields is None and stored.status_code == 404
    video, expected = stored.json(), {"media": "ready" if entry.uploads_sent else "none"} | entry.fields
    return all(video[name] == value for name, value in expected.items() if name != "published_at")
