"""Clocks, memory and rows."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def in_turns(*actions: Callable[[], object], runs: int = 5) -> list[float]:
    """Each action's median after one warm-up. They take turns, so that drift hits them alike."""
    times = [[seconds(action) for action in actions] for _ in range(runs + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def latencies(times: list[float]) -> str:
    return "median {:.1f} ms, p99 {:.0f} ms".format(*np.percentile(times, [50, 99]) * 1_000)


def megabytes(pid: int, field: str = "VmRSS") -> list[float]:
    """Of a process and of each of its descendants."""
    (line,) = (
        line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field)
    )
    children = (
        child
        for task in Path(f"/proc/{pid}/task").iterdir()
        for child in (task / "children").read_text().split()
    )
    return [
        int(line.split()[1]) / 1024,
        *(size for child in children for size in megabytes(int(child), field)),
    ]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def beside(what: str, ours: float, baseline: float, name: str) -> None:
    row(what, f"{ours:.2f} s", f"{name}: {baseline:.2f} s", f"{ours / baseline:.2f}")
