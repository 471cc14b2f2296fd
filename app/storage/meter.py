"""What a process counts and times, until it adds that to the site's totals."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Literal

from app.storage import metrics
from app.storage.database import Database
from app.storage.metrics import MetricKey

Counted = Literal["requests", "jobs", "refused_uploads", "language_model_requests"]
Timed = Literal["request_seconds", "stage_seconds"]
Stage = Literal["receive", "share", "wait", "read", "search", "store", "text", "rank"]
BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, float("inf"))
FLUSH_SECONDS = 5


class Meter:
    """Labels must come from a fixed set, never from a caller."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._counted: dict[MetricKey, float] = defaultdict(float)
        self._lock = Lock()

    def count(self, metric: Counted, *labels: str) -> None:
        self._add({MetricKey(metric, "\t".join(labels)): 1})

    def observe(self, metric: Timed, label: str, seconds: float) -> None:
        bucket = next(bound for bound in BOUNDS if seconds <= bound)
        self._add(
            {MetricKey(metric, label, str(bucket)): 1, MetricKey(metric, label, "sum"): max(seconds, 0)}
        )

    @contextmanager
    def timing(self, stage: Stage) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.observe("stage_seconds", stage, time.perf_counter() - began)

    def flush(self) -> None:
        """While the database is away, the counts wait here."""
        with self._lock:
            counted, self._counted = self._counted, defaultdict(float)
        try:
            if counted:
                with self._database.write() as connection:
                    metrics.add(connection, counted)
        except Exception:
            self._add(counted)
            raise

    def _add(self, counted: dict[MetricKey, float]) -> None:
        with self._lock:
            for key, amount in counted.items():
                self._counted[key] += amount
