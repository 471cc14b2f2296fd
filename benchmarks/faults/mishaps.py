"""One fault after another, under load. The script restarts what it kills, as a container runtime would."""

import shutil
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import httpx

from benchmarks.faults.cluster import Cluster, running
from benchmarks.faults.load import Load
from benchmarks.faults.report import Report
from tests import fragile
from tests.calls import publish, suggest
from tests.clips import picture
from tests.servers import eventually

OUTAGE_SECONDS = 12


def _send_media(cluster: Cluster, video_id: str, ending: bytes = b"") -> str:
    client = cluster.servers[1].client
    publish(client, video_id, "tester", ["a"])
    return (
        client.put(f"/videos/{video_id}/media", content=picture(1) + ending).raise_for_status().json()["id"]
    )


def _media(cluster: Cluster, video_id: str) -> str:
    return cluster.servers[1].client.get(f"/videos/{video_id}").json()["media"]


def kill_worker_in_mid_job(cluster: Cluster, report: Report) -> None:
    job = _send_media(cluster, "interrupted", fragile.SLOW)
    (holder,) = eventually(lambda: [worker for worker in cluster.workers if worker.logged(job=job)])
    holder.kill()
    killed = time.monotonic()
    eventually(lambda: _media(cluster, "interrupted") == "ready")
    seconds = time.monotonic() - killed
    (other,) = [worker for worker in cluster.workers if worker is not holder]
    finished = other.logged(job=job, attempt=2, outcome="done")
    report.check(
        seconds < 30 and finished, f"the other worker finished the job {seconds:.1f} s after the kill"
    )
    holder.start()


def send_file_that_kills_workers(cluster: Cluster, report: Report) -> None:
    _send_media(cluster, "deadly", fragile.DEADLY)
    deaths, began = 0, time.monotonic()
    while _media(cluster, "deadly") == "pending" and time.monotonic() - began < 300:
        time.sleep(0.5)
        for worker in cluster.workers:
            if worker.process.poll() is not None:
                deaths += 1
                worker.spawn()
    error = cluster.servers[1].client.get("/videos/deadly").json()["media_error"]
    report.check(
        deaths == 3 and error, f"after {deaths} deaths and {time.monotonic() - began:.0f} s: {error}"
    )
    for worker in cluster.workers:
        worker.wait_until_ready()


def kill_api_process(cluster: Cluster, report: Report) -> None:
    cluster.servers[0].kill()
    cluster.servers[0].start()


def restart_redis_empty(cluster: Cluster, report: Report) -> None:
    cluster.redis.stop(signal.SIGKILL)
    _send_media(cluster, "without redis")
    time.sleep(OUTAGE_SECONDS)
    report.check(_media(cluster, "without redis") == "ready", "a job ran without Redis")
    said = [entry for entry in cluster.servers[1].logged(level="error") if "Redis" in entry["message"]]
    report.check(said, f"log: {said and said[0]['message']}")
    heard = [len(worker.logged(message="Notification")) for worker in cluster.workers]
    cluster.redis.start()
    began = time.monotonic()
    for worker, before in zip(cluster.workers, heard, strict=True):
        eventually(lambda: len(worker.logged(message="Notification")) > before)  # noqa: B023
    report.note(f"both workers heard rings again after {time.monotonic() - began:.0f} s")


def crash_postgresql(cluster: Cluster, report: Report) -> None:
    job = _send_media(cluster, "across the crash", fragile.SLOW)
    eventually(lambda: any(worker.logged(job=job) for worker in cluster.workers))
    cluster.postgres.stop(signal.SIGQUIT)  # no checkpoint: it starts again by crash recovery
    time.sleep(OUTAGE_SECONDS)
    reply = cluster.servers[0].client.get("/readyz")
    report.check(reply.status_code == 503, f"/readyz {reply.status_code}: {reply.json().get('detail')}")
    cluster.postgres.start()
    report.check(
        eventually(lambda: _media(cluster, "across the crash") == "ready"), "its running job finished"
    )


def fill_disk(cluster: Cluster, report: Report) -> None:
    client, ballast = cluster.servers[0].client, cluster.disk / "ballast"
    publish(client, "no room", "tester", ["a"])
    with ballast.open("wb", buffering=0) as file:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                while file.write(bytes(1 << 16)):
                    pass
            time.sleep(0.2)
        refusals = [
            client.put("/videos/no room/media", content=picture(1)),
            client.put("/videos/no room", json={"description": picture(1).hex()[:100_000]}),
        ]
    ballast.unlink()
    statuses = [reply.status_code for reply in refusals]
    report.check(
        statuses == [503, 503], f"media and a write got {statuses}: {refusals[0].json().get('detail')}"
    )


@contextmanager
def _restarting(cluster: Cluster) -> Iterator[list]:
    processes = [cluster.servers[0], cluster.workers[0]]
    for process in processes:
        process.kill()
    yield [process.data_dir / "snapshots" for process in processes]
    for process in processes:
        process.spawn()
    for process in processes:
        process.wait_until_ready()


def corrupt_snapshots(cluster: Cluster, report: Report) -> None:
    with _restarting(cluster) as folders:
        for folder in folders:
            largest = max(
                (path for path in folder.rglob("*") if path.is_file()), key=lambda p: p.stat().st_size
            )
            content = bytearray(largest.read_bytes())
            content[len(content) // 2] ^= 0xFF
            largest.write_bytes(content)
    for process in (cluster.servers[0], cluster.workers[0]):
        said = [entry["message"] for entry in process.logged(logger="app.cache.snapshot")]
        report.check(any("unusable" in message for message in said), f"log: {said}")


def delete_snapshots(cluster: Cluster, report: Report) -> None:
    with _restarting(cluster) as folders:
        for folder in folders:
            shutil.rmtree(folder)
    report.check(all(list(folder.glob("*/stamp.json")) for folder in folders), "both were written again")


MISHAPS: list[Callable[[Cluster, Report], None]] = [
    kill_worker_in_mid_job,
    send_file_that_kills_workers,
    kill_api_process,
    restart_redis_empty,
    crash_postgresql,
    fill_disk,
    corrupt_snapshots,
    delete_snapshots,
]


def _sees_pictures(client: httpx.Client) -> bool:
    path = f"/suggestions/{suggest(client, 'tester', {'frames': picture(2)})['id']}"
    eventually(lambda: client.get(path).status_code == 200, pause=0.5)
    return not client.get(path).json()["degraded"]


def run(report: Report) -> None:
    with running(videos=5_000, small_disk=True) as cluster:
        with Load(cluster) as load:
            for mishap in MISHAPS:
                time.sleep(8)
                print(mishap.__name__.replace("_", " "), flush=True)
                first = len(load.replies)
                mishap(cluster, report)
                ended = time.monotonic()
                eventually(lambda: all(_sees_pictures(server.client) for server in cluster.servers))
                seen = dict(Counter(load.replies[first:]))
                report.note(
                    f"both API processes served an upload {time.monotonic() - ended:.1f} s later; {seen}"
                )
            eventually(lambda: sum(entry.writes for entry in list(load.videos.values())) >= 1_000, 300)
        print("in all")
        load.audit(report)
        one, other = ([suggest(s.client, f"user{n}")["tags"] for n in range(30)] for s in cluster.servers)
        report.check(one == other, "the API process that was restarted gives the same tags as the other")
