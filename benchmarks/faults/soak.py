"""Ten minutes of mixed load, with what each process holds sampled every few seconds."""

import time
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.faults.cluster import Cluster, running
from benchmarks.faults.load import Load
from benchmarks.faults.report import Report

MINUTES, SAMPLES_A_MINUTE = 10, 12
ALLOWED_GROWTH = {"MiB": 10, "descriptors": 8, "threads": 4, "files": 2, "keys": 0}
"""In the second half. Pools of decoders, connections and threads fill as work happens to overlap."""


def _family(pid: int) -> list[psutil.Process]:
    return [parent := psutil.Process(pid), *parent.children(recursive=True)]


def _sample(cluster: Cluster) -> dict[tuple[str, str], float]:
    sample = {}
    for process in cluster.processes:
        family, name = _family(process.process.pid), process.data_dir.name
        sample[name, "MiB"] = sum(one.memory_info().rss for one in family) / 2**20
        sample[name, "descriptors"] = sum(one.num_fds() for one in family)
        sample[name, "threads"] = sum(one.num_threads() for one in family)
    sample["disk", "files"] = sum(path.is_file() for path in cluster.disk.rglob("*"))
    sample["Redis", "keys"] = cluster.redis.ask("DBSIZE")
    sample["Redis", "MiB"] = cluster.redis.ask("INFO")["used_memory"] / 2**20
    return sample


def run(report: Report) -> None:
    samples = []
    with running(videos=5_000) as cluster:
        with Load(cluster) as load:
            while len(samples) < MINUTES * SAMPLES_A_MINUTE:
                time.sleep(60 / SAMPLES_A_MINUTE)
                with suppress(psutil.NoSuchProcess):
                    samples.append(_sample(cluster))
        for name, unit in samples[0]:
            series = [sample[name, unit] for sample in samples]
            minutes = [
                median(series[at : at + SAMPLES_A_MINUTE]) for at in range(0, len(series), SAMPLES_A_MINUTE)
            ]
            shown = " ".join(f"{value:.0f}" for value in minutes)
            report.check(
                minutes[-1] - minutes[MINUTES // 2 - 1] <= ALLOWED_GROWTH[unit],
                f"{name}, {unit} by minute: {shown}",
            )
        load.audit(report)
