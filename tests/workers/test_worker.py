"""A worker in this process, on each database."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest
from sqlalchemy import update

from app.jobs import read
from app.jobs.table import HANDLERS, Handler
from app.service import videos
from app.service.extraction import ExtractionPipeline
from app.storage import jobs, schema
from app.storage.database import Outage
from app.storage.jobs import Queue
from tests.clips import picture
from tests.servers import eventually
from tests.stored import claim, put, rows, upload, waiting_uploads
from workers.worker import Worker


@pytest.fixture
def site(either_site):
    return replace(either_site, settings=either_site.settings.model_copy(update={"encoder": "visual-words"}))


@pytest.fixture
def worker(site):
    with ExtractionPipeline(site) as pipeline:
        yield Worker(site, pipeline)


def send(site, video_id="v"):
    put(site, video_id)
    return videos.read_media_later(site, video_id, upload(site, picture(1)))


def end_leases(site):
    with site.database.write() as connection:
        connection.execute(update(schema.jobs).values(lease_until=1))


def raising(error):
    def run(*_):
        raise error

    return run


def test_outages_cost_a_job_no_attempt(site, worker, monkeypatch):
    send(site)
    with monkeypatch.context() as patch:
        patch.setitem(HANDLERS, "read", Handler(raising(Outage("The store is away.")), read.on_failure))
        for _ in range(jobs.MOST_ATTEMPTS + 1):
            worker.drain(Queue.MEDIA)
            worker.renew()
            end_leases(site)
    worker.drain(Queue.MEDIA)
    assert videos.describe(site, "v").media == "ready"
    assert [job.attempts for job in rows(site, schema.jobs)] == [1]


def test_job_that_keeps_crashing_fails_in_the_end(site, worker, monkeypatch):
    send(site)
    monkeypatch.setitem(HANDLERS, "read", Handler(raising(ZeroDivisionError()), read.on_failure))
    for _ in range(jobs.MOST_ATTEMPTS):
        assert videos.describe(site, "v").media == "pending"
        worker.drain(Queue.MEDIA)
        end_leases(site)
    assert (videos.describe(site, "v").media, waiting_uploads(site)) == ("failed", [])


def test_file_that_ended_three_workers_is_not_opened_again(site, worker):
    send(site)
    for _ in range(jobs.MOST_ATTEMPTS):
        claim(site)
        end_leases(site)
    worker.drain(Queue.MEDIA)
    assert "ended its worker 3 times" in videos.describe(site, "v").media_error


def test_second_attempt_runs_alone(site, worker, monkeypatch):
    suspect, started, release = send(site, "suspect"), [], Event()
    claim(site)
    send(site, "innocent")

    def run(job, *arguments, run=read.run):
        started.append(job.id)
        release.wait()
        run(job, *arguments)

    monkeypatch.setitem(HANDLERS, "read", Handler(run, read.on_failure))
    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(worker.drain, Queue.MEDIA)
            eventually(lambda: started)
            with site.database.write() as connection:
                connection.execute(
                    update(schema.jobs).where(schema.jobs.c.id == suspect).values(lease_until=1)
                )
            pool.submit(worker.drain, Queue.MEDIA)
            eventually(lambda: any(job.attempts == 2 for job in rows(site, schema.jobs)))
            assert not release.wait(0.2) and suspect not in started
        finally:
            release.set()
    assert [job.status for job in rows(site, schema.jobs)] == ["done", "done"]


def test_job_of_an_unknown_kind_fails_and_says_so(site, worker):
    with site.database.write() as connection:
        jobs.enqueue(connection, jobs.Job("job", Queue.TRAINING, "from a later release", {}))
    worker.drain(Queue.TRAINING)
    [job] = rows(site, schema.jobs)
    assert (job.status, "no job of the kind 'from a later release'" in job.error) == ("failed", True)
