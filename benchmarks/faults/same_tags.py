"""The same writes, edits and deletions go to both deployments, concurrently and in different orders."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from app.fusion.methods import METHODS
from benchmarks.faults.cluster import USERS, invented_video, running, seed
from benchmarks.faults.report import Report
from tests.calls import suggest
from tests.clips import picture
from tests.servers import ADMIN, Server, eventually

SEEDED, PICTURED = 600, 12


def _edit(chance: random.Random, video_id: str, at: int) -> dict[str, object]:
    """All edits of a video agree on its visibility, since hiding applies in any order."""
    visibility = invented_video(random.Random(video_id))["visibility"]
    return invented_video(chance) | {"updated_at": 1_700_000_000 + at, "visibility": visibility}


def _writes() -> list[tuple[str, str, dict | None]]:
    """Most contend for 150 videos. Each states its time, so every order must end in one state."""
    chance = random.Random(1)
    ids = [f"{kind}{number}" for kind in ("seed", "new") for number in range(PICTURED, PICTURED + 75)]
    edits = [("PUT", f"/videos/{(key := chance.choice(ids))}", _edit(chance, key, at)) for at in range(450)]
    deletions = [("DELETE", f"/videos/{video_id}", None) for video_id in [*chance.sample(ids, 40), "seed0"]]
    follows = [
        ("PUT", f"/users/{u}/subscriptions", {"channels": chance.sample(USERS, 4)}) for u in USERS[:20]
    ]
    return [*edits, *deletions, *follows]


def _write(clients: list[httpx.Client], order: int) -> None:
    def send(at: int, write: tuple[str, str, dict | None]) -> None:
        clients[at % len(clients)].request(*write[:2], json=write[2]).raise_for_status()
        if at % 5 == 0:  # so that the caches follow step by step, and not in one go
            suggest(clients[at // 5 % len(clients)], USERS[0])
        time.sleep(0.1)

    for number in range(PICTURED):
        clients[0].put(f"/videos/seed{number}/media", content=picture(number % 8)).raise_for_status()
    random.Random(order).shuffle(writes := _writes())
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(send, range(len(writes)), writes))
    clients[0].delete(f"/users/{USERS[3]}").raise_for_status()
    eventually(
        lambda: "pending" not in {v["media"] for v in clients[0].get("/videos?limit=1000").json()["videos"]}
    )


def _answers(client: httpx.Client) -> list:
    """Tags with their scores and reasons."""
    asked = [{"user_id": user, "title": f"About tag{at * 6}"} for at, user in enumerate([*USERS, "newcomer"])]
    asked += [
        {"user_id": user, "tags": ["tag7"], "method": method} for user in USERS[:3] for method in METHODS
    ]
    asked += [{"user_id": USERS[number], "files": {"frames": picture(number)}} for number in range(5)]
    answers = []
    for question in asked:
        path = f"/suggestions/{suggest(client, **question)['id']}"
        eventually(lambda path=path: client.get(path).status_code == 200, pause=0.5)
        answers.append(client.get(path).json()["tags"])
    return answers


def _compare(report: Report, what: str, expected: list, found: list) -> None:
    differing = [(one, other) for one, other in zip(expected, found, strict=True) if one != other]
    tags = sum(map(len, expected))
    report.check(
        tags and not differing, f"{what}: {len(differing)} of {len(expected)} replies differ ({tags} tags)"
    )
    for pair in differing[:3]:
        report.note(str(next((both for both in zip(*pair, strict=False) if both[0] != both[1]), pair)))


def _retrain(client: httpx.Client) -> str:
    path = client.post("/admin/retrain", headers=ADMIN).headers["location"]
    while (job := client.get(path, headers=ADMIN).json())["status"] in ("queued", "running"):
        time.sleep(1)
    return job["error"] or job["result"]["message"]


def run(report: Report) -> None:
    with running(SEEDED) as cluster:
        seed(cluster.disk / "embedded", SEEDED)
        with Server(cluster.disk / "embedded", cluster.disk / "embedded.log", lanes=1) as embedded:
            clients = [server.client for server in cluster.servers]
            _write([embedded.client], order=1)
            _write(clients, order=2)
            expected = _answers(embedded.client)
            for number, client in enumerate(clients, 1):
                _compare(report, f"embedded against API process {number}", expected, _answers(client))
            report.note(f"embedded: {_retrain(embedded.client)}")
            report.note(f"distributed: {_retrain(clients[0])}")
            _compare(report, "after each has trained", _answers(embedded.client), _answers(clients[1]))
