from concurrent.futures import ThreadPoolExecutor

import pytest

from app.storage import jobs
from app.storage.jobs import Job, Queue
from tests.stored import claim, travel


@pytest.fixture
def site(either_site):
    return either_site


def enqueue(site, *ids, user_id=None, queue=Queue.MEDIA):
    with site.database.write() as connection:
        for job_id in ids:
            jobs.enqueue(connection, Job(job_id, queue, "read", {}, user_id=user_id))


def change(site, job, **columns):
    with site.database.write() as connection:
        return jobs.change(connection, job, **columns)


def test_each_job_goes_to_one_of_many_workers(site):
    enqueue(site, *map(str, range(30)))
    with ThreadPoolExecutor(8) as pool:
        claimed = [job.id for job in pool.map(lambda _: claim(site), range(40)) if job]
    assert sorted(claimed) == sorted(map(str, range(30)))


def test_queues_are_apart(site):
    enqueue(site, "import")
    assert claim(site, Queue.UPLOADS) is None


def test_job_runs_again_when_its_lease_ends_and_the_first_attempt_can_no_longer_finish(site):
    enqueue(site, "job", "later")
    first = claim(site)
    change(site, first, lease_until=1)
    second = claim(site)
    assert (second.id, second.attempts) == ("job", 2)
    assert not change(site, first, status="done")
    assert change(site, second, status="done")
    assert not change(site, second, status="failed")


def test_renewed_lease_holds_even_against_a_wrong_clock(site, monkeypatch):
    enqueue(site, "job")
    change(site, job := claim(site), lease_until=1)
    with site.database.write() as connection:
        jobs.renew(connection, [job])
    travel(monkeypatch, 3600)
    assert claim(site) is None


def test_job_that_is_handed_back_keeps_its_attempts(site):
    enqueue(site, "job")
    job = claim(site)
    with site.database.write() as connection:
        jobs.hand_back(connection, job, pause=-1)
    assert claim(site).attempts == 1


def test_users_take_turns(site):
    enqueue(site, "a1", "a2", "a3", user_id="a")
    enqueue(site, "b1", "b2", user_id="b")
    order = []
    while job := claim(site):
        order.append(job.id)
        change(site, job, status="done", lease_until=len(order))  # SQLite's clock has only milliseconds
    assert order == ["a1", "b1", "a2", "b2", "a3"]


def test_one_training_runs_at_a_time(site):
    enqueue(site, "first", "second", queue=Queue.TRAINING)
    first = claim(site, Queue.TRAINING)
    assert claim(site, Queue.TRAINING) is None
    change(site, first, status="done", result={"figure": float("nan")})
    assert claim(site, Queue.TRAINING).id == "second"


def test_worker_counts_until_it_retires(database):
    with database.write() as connection:
        jobs.report_for_work(connection, "w")
        jobs.report_for_work(connection, "w")
        assert jobs.live_workers(connection) == 1
        jobs.retire(connection, "w")
        assert jobs.live_workers(connection) == 0


def test_stale_attempt_cannot_end_the_job_that_replaced_it(site):
    enqueue(site, "job")
    stale = claim(site)
    with site.database.write() as connection:
        jobs.remove(connection, "job")
    enqueue(site, "job")
    assert (next_job := claim(site)).attempts == stale.attempts
    assert not change(site, stale, status="failed")
    assert change(site, next_job, status="done")
