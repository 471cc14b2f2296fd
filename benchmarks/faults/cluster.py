"""Two API processes and two workers over PostgreSQL, Redis and a shared folder."""

import json
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psycopg

from tests.backends import Postgres, Redis
from tests.servers import Process, Server, Worker, reeltag

USERS = [f"user{number}" for number in range(60)]


def invented_video(chance: random.Random) -> dict:
    """Each user keeps to a few dozen of 400 tags."""
    user = chance.randrange(len(USERS))
    tags = list({f"tag{(user * 6 + int(chance.expovariate(1 / 12))) % 400}": None for _ in range(6)})
    return {
        "user_id": USERS[user],
        "tags": tags,
        "title": f"All about {tags[0]}",
        "description": chance.randbytes(200).hex(),
        "visibility": chance.choice(["public", "public", "public", "private"]),
        "published_at": chance.randrange(1_600_000_000, 1_700_000_000),
    }


def seed(folder: Path, videos: int, **settings: str) -> None:
    chance = random.Random(0)
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(
            json.dumps({"id": f"seed{at}", **invented_video(chance)}) + "\n" for at in range(videos)
        )
        file.flush()
        reeltag(folder, "import", file.name, **settings).check_returncode()


@dataclass
class Cluster:
    disk: Path
    """Holds the data, shared and temporary folders; a small one also holds the database's tables."""
    postgres: Postgres
    redis: Redis
    database_url: str
    servers: list[Server]
    workers: list[Worker]

    @property
    def processes(self) -> list[Process]:
        return [*self.servers, *self.workers]

    def query(self, statement: str, *values: object) -> list[tuple]:
        with psycopg.connect(self.database_url) as connection:
            return connection.execute(statement, values).fetchall()

    def uploads(self) -> list[Path]:
        return list(self.disk.glob("*/uploads/*"))


@contextmanager
def running(videos: int, small_disk: bool = False) -> Iterator[Cluster]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="reeltag-faults-")))
        folder.chmod(0o755)
        (disk := folder / "disk").mkdir()
        if small_disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", disk])
        postgres, redis = stack.enter_context(Postgres(durable=True)), stack.enter_context(Redis())
        if small_disk:
            (disk / "tables").mkdir()
            shutil.chown(disk / "tables", postgres.user)
            postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk / 'tables'}'")
        url = postgres.new_database("TABLESPACE small" if small_disk else "")
        settings = {"database_url": url, "redis_url": redis.url, "storage_url": str(disk / "shared")}
        settings |= {"lanes": "1", "log_level": "info", "wait_seconds": "5"}
        (disk / "tmp").mkdir()
        stack.enter_context(patch.dict(os.environ, TMPDIR=str(disk / "tmp")))
        seed(disk / "import", videos, **settings)
        servers = [Server(disk / name, folder / f"{name}.log", **settings) for name in ("api1", "api2")]
        workers = [Worker(disk / name, folder / f"{name}.log", **settings) for name in ("worker1", "worker2")]
        cluster = Cluster(disk, postgres, redis, url, servers, workers)
        for process in cluster.processes:
            process.spawn()
            stack.push(process)
        for process in cluster.processes:
            process.wait_until_ready()
        yield cluster
