"""Celery on Redis, which tells the workers of every machine that a queue has a new job.

A notification is broadcast and never stored: whichever worker is free claims the job from the database.
So Redis holds nothing that could be lost or could pile up, and workers carry on without it.
"""

import logging
import os
import signal
import ssl
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from queue import Full
from queue import Queue as Outbox
from typing import NoReturn

from celery import Celery
from kombu.common import Broadcast
from kombu.exceptions import KombuError
from redis import RedisError

from app.runtime.settings import Settings
from app.runtime.threads import repeat
from app.storage.database import Outage
from app.storage.jobs import SERVED_WITH, Queue
from workers.process import Wakeup, work

log = logging.getLogger(__name__)
_TASK = "reeltag.notify"
_MOST_UNSENT = 100
_VERIFIED = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}  # kombu would trust any server


def _channel(queue: Queue) -> Broadcast:
    name = f"reeltag.{queue}"
    return Broadcast(name, queue=name, routing_key=queue.value)  # type: ignore[no-untyped-call]


def _celery(url: str, queues: Collection[Queue]) -> Celery:
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # they are another program's, and would override the URL
    app = Celery("reeltag", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        task_queues=[_channel(queue) for queue in queues],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_use_ssl=url.startswith("rediss") and _VERIFIED,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


class Notifier:
    """Notifies from a thread of its own, so that no request waits for Redis."""

    def __init__(self, url: str) -> None:
        self._app = _celery(url, list(Queue))
        self._outbox: Outbox[Queue] = Outbox(_MOST_UNSENT)
        repeat(self._send, 0, threading.Event())

    def __call__(self, queue: Queue) -> None:
        with suppress(Full):
            self._outbox.put_nowait(queue)

    def _send(self) -> None:
        channel = _channel(queue := self._outbox.get())
        try:
            # Undeclared, the exchange would count as a direct one, and notifications would pile up in a list.
            self._app.send_task(_TASK, [queue.value], queue=channel, declare=[channel.exchange])
        except (KombuError, RedisError, OSError) as error:
            raise Outage.of("Redis, without which jobs start up to a second later,", error) from error


def listen(url: str, wakeups: Mapping[Queue, Wakeup]) -> None:
    """From now on, release a queue's wake-up for each notification. Celery reconnects by itself."""
    app = _celery(url, wakeups)

    def notify(queue: str) -> None:
        log.debug("Notification", extra={"facts": {"queue": queue}})
        wakeups[Queue(queue)].release()

    app.task(name=_TASK, shared=False, lazy=False)(notify)
    app.set_default()  # where the consumer looks its tasks up
    alone = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
    consumer = app.WorkController(pool_cls="solo", concurrency=1, **alone)
    threading.Thread(target=consumer.start, name="celery", daemon=True).start()


def run(settings: Settings, queues: Collection[Queue]) -> NoReturn:
    url = settings.redis_url.get_secret_value() if settings.redis_url else None
    queues = [*queues, *(SERVED_WITH[queue] for queue in queues if queue in SERVED_WITH)]
    wakeups = {queue: threading.Semaphore(0) for queue in queues}

    def ready() -> None:
        signal.signal(signal.SIGINT, signal.getsignal(signal.SIGTERM))
        if url:
            listen(url, wakeups)
        log.info("The worker is ready", extra={"facts": {"queues": list(queues)}})

    work(settings, wakeups, Notifier(url) if url else lambda queue: None, ready)
