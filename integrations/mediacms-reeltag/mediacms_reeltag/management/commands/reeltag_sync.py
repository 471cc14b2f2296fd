import time
from collections.abc import Callable, Sequence

from django.core.management.base import BaseCommand, CommandError
from reeltag_client import Client, ReeltagError, Unavailable

from mediacms_reeltag import service, sync
from mediacms_reeltag.models import Change, Kind

_BUSY_SECONDS = 5
_REPORT_EVERY = 100


class Command(BaseCommand):
    help = "Send all existing media to reeltag, and add the tags that were accepted there. Safe to repeat."

    def handle(self, *args: object, **options: object) -> None:
        sync.note_everything()
        with service.connect() as reeltag:
            try:
                tagged = sum(1 for _ in sync.apply_accepted_tags(reeltag))
                self._send("changes", [Kind.VIDEO, Kind.USER], sync.send_next_change, reeltag)
                self._send("files", [Kind.FILE], sync.send_next_file, reeltag)
            except ReeltagError as error:
                raise CommandError(
                    f"{error} The rest is sent in the background once that is mended."
                ) from None
        self.stdout.write(f"Media that got accepted tags: {tagged:,}.")
        if left := Change.objects.count():
            self.stdout.write(f"Left to the workers, which log any refusal: {left:,}.")

    def _send(
        self, what: str, kinds: Sequence[Kind], step: Callable[[Client], bool], reeltag: Client
    ) -> None:
        sent = 0
        while _patiently(step, reeltag):
            if (sent := sent + 1) % _REPORT_EVERY == 0:
                left = Change.objects.filter(kind__in=kinds).count()
                self.stdout.write(f"Sent {sent:,} {what}, with {left:,} to go.")
        self.stdout.write(f"Sent {sent:,} {what}.")


def _patiently(step: Callable[[Client], bool], reeltag: Client) -> bool:
    """reeltag takes only so many files ahead of reading them."""
    while True:
        try:
            return step(reeltag)
        except Unavailable as error:
            if error.status not in (429, 503):
                raise
            time.sleep(_BUSY_SECONDS)
