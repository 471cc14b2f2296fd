"""The site's metrics, for Prometheus. Every API process gives the same, workers' included."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import Connection

from app.api.context import TheSite
from app.storage import jobs, users
from app.storage import metrics as stored_metrics
from app.storage.database import Outage
from app.storage.jobs import Queue
from app.storage.meter import BOUNDS
from app.storage.metrics import MetricKey
from app.storage.site import Site

router = APIRouter(tags=["Health"])
_COUNTERS = {
    "requests": ("Requests that were answered.", ["route", "status"]),
    "jobs": ("Attempts at jobs.", ["queue", "outcome"]),
    "refused_uploads": ("Uploads that were not let into a queue.", ["queue", "cause"]),
    "language_model_requests": ("Forms that the language model was to read.", ["outcome"]),
}
_HISTOGRAMS = {
    "request_seconds": ("From a request's first byte to its reply.", ["route"]),
    "stage_seconds": ("Each stage of a suggestion.", ["stage"]),
}
_ACCEPTANCE_SECONDS = 7 * 86_400


class Exposition(PlainTextResponse):
    media_type = "text/plain; version=0.0.4"


def _tallied(totals: Mapping[MetricKey, float]) -> Iterator[Metric]:
    series: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for (metric, labels, part), value in sorted(totals.items()):
        series[metric][labels][part] = value
    for name, (meaning, names) in _COUNTERS.items():
        counter = CounterMetricFamily(f"reeltag_{name}", meaning, labels=names)
        for labels, parts in series[name].items():
            counter.add_metric(labels.split("\t"), parts[""])
        yield counter
    for name, (meaning, names) in _HISTOGRAMS.items():
        histogram = HistogramMetricFamily(f"reeltag_{name}", meaning, labels=names)
        for labels, parts in series[name].items():
            counts = accumulate(parts.get(str(bound), 0) for bound in BOUNDS)
            buckets = list(zip(map(floatToGoString, BOUNDS), counts, strict=True))
            histogram.add_metric([labels], buckets, parts["sum"])
        yield histogram


def _gauges(connection: Connection) -> Iterator[Metric]:
    depth = GaugeMetricFamily("reeltag_queue_depth", "Jobs that wait or run.", labels=["queue"])
    size = GaugeMetricFamily("reeltag_queue_bytes", "The size of their uploads.", labels=["queue"])
    age = GaugeMetricFamily("reeltag_queue_age_seconds", "The age of the oldest.", labels=["queue"])
    for queue in Queue:
        backlog = jobs.backlog(connection, queue)
        depth.add_metric([queue], backlog.jobs)
        size.add_metric([queue], backlog.bytes)
        age.add_metric([queue], time.time() - backlog.since if backlog.since else 0)
    yield from (depth, size, age)
    yield GaugeMetricFamily("reeltag_workers", "Workers that read uploads.", jobs.live_workers(connection))
    rate = users.acceptance(connection, since=time.time() - _ACCEPTANCE_SECONDS).rate
    yield GaugeMetricFamily("reeltag_acceptance_rate", "Shown tags that were taken, over seven days.", rate)


class _SiteCollector(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        found: list[Metric] = []
        with suppress(Outage):  # a full database can still be read
            self._site.meter.flush()
        with suppress(Outage), self._site.database.read() as connection:
            found = [*_tallied(stored_metrics.totals(connection)), *_gauges(connection)]
        yield GaugeMetricFamily("reeltag_database_up", "With 0, the other metrics are missing.", bool(found))
        yield from found


@router.get("/metrics", response_class=Exposition)
def metrics(site: TheSite) -> Exposition:
    """In Prometheus's text format."""
    return Exposition(generate_latest(_SiteCollector(site)))
