"""The connection to reeltag."""

from django.conf import settings
from reeltag_client import Client


def connect(timeout: float = 60) -> Client:
    """It never retries: no page should wait for that, and the outbox tries again by itself."""
    return Client(settings.REELTAG_URL, settings.REELTAG_API_KEY, retries=0, timeout=timeout)
