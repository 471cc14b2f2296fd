"""Changes wait in the database until reeltag has them. Any number of workers may send them at once."""

import logging
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from django.utils import timezone
from reeltag_client import ReeltagError, Refused

from mediacms_reeltag.models import Change, Kind

log = logging.getLogger(__name__)
LEASE = {Kind.VIDEO: timedelta(minutes=3), Kind.USER: timedelta(minutes=3), Kind.FILE: timedelta(hours=1)}
"""After this, another worker takes over a change. It is also the pause after reeltag has refused one."""


def add(kind: Kind, keys: Iterable[str], suggestion_id: str = "") -> None:
    Change.objects.bulk_create(
        (Change(kind=kind, key=key, suggestion_id=suggestion_id) for key in keys), batch_size=1_000
    )


def send_next(kinds: Sequence[Kind], send: Callable[[Change], None]) -> bool:
    """Send the newest change, since someone may be waiting for it. Returns False if none is due.

    Raises `ReeltagError` if there is no use in sending more for now.
    """
    now = timezone.now()
    due = Change.objects.filter(kind__in=kinds, due_at__lte=now)
    if (change := due.order_by("-pk").first()) is None:
        return False
    alike = list(Change.objects.filter(kind=change.kind, key=change.key, pk__lte=change.pk).order_by("-pk"))
    taken = Change.objects.filter(pk__in=[other.pk for other in alike])
    if not taken.filter(due_at__lte=now).update(due_at=now + LEASE[Kind(change.kind)]):
        return True  # another worker was quicker
    change.suggestion_id = next((other.suggestion_id for other in alike if other.suggestion_id), "")
    try:
        send(change)
    except ReeltagError as error:
        if not isinstance(error, Refused) or error.status in (401, 403):
            taken.update(due_at=now)
            raise
        log.error("reeltag refused the %s %s: %s", change.kind, change.key, error)
    else:
        taken.delete()
    return True
