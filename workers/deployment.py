"""An API process's side of either deployment: how it reaches workers, and its own tasks."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event

from app.jobs import cleanup
from app.runtime.settings import Settings
from app.runtime.threads import repeat
from app.storage.database import Outage
from app.storage.meter import FLUSH_SECONDS
from app.storage.site import Site, open_site
from workers.embedded import Supervisor


@contextmanager
def serving(settings: Settings) -> Iterator[tuple[Site, Callable[[], None]]]:
    """The site, and a call that returns once its own worker, if it has one, is ready."""
    stopping = Event()
    with ExitStack() as stack:
        if settings.redis_url:
            from workers.distributed import Notifier  # loads Celery

            supervisor = None
            site = stack.enter_context(open_site(settings, Notifier(settings.redis_url.get_secret_value())))
            repeat(
                lambda: cleanup.clean_up(site), cleanup.INTERVAL_SECONDS, stopping
            )  # no worker sees this disk
        else:
            supervisor = Supervisor(settings)
            site = stack.enter_context(open_site(settings, supervisor.notify))
            stack.enter_context(supervisor)
        repeat(site.meter.flush, FLUSH_SECONDS, stopping)
        try:
            yield site, supervisor.wait_until_ready if supervisor else lambda: None
        finally:
            stopping.set()
            with suppress(Outage):
                site.meter.flush()
