"""Digests of what was deleted, with the time, so that a late write or an import cannot bring it back."""

import time
import unicodedata
from collections.abc import Iterable, Mapping
from math import inf
from typing import Literal

from sqlalchemy import Connection, delete, select

from app.storage import retention
from app.storage.database import in_list, upsert
from app.storage.keys import digest
from app.storage.schema import erasures

NEVER = -inf
Kind = Literal["video", "user", "subscription"]


def times(connection: Connection, kind: Kind, keys: Iterable[str]) -> dict[str, float]:
    """When each was last erased, or `NEVER`. Schema 0002 kept digests of decomposed ids too."""
    found = dict.fromkeys(keys, NEVER)
    named = {
        digest(f"{kind}:{form}"): key for key in found for form in {key, unicodedata.normalize("NFD", key)}
    }
    for row in connection.execute(select(erasures).where(in_list(connection, erasures.c.digest, named))):
        found[named[row.digest]] = max(found[named[row.digest]], row.at)
    return found


def mark(connection: Connection, kind: Kind, updated_at: Mapping[str, float | None]) -> None:
    """An erasure is newer than what it erased, whatever the platform's clock says, and never moves back."""
    now = round(time.time(), 6)
    rows = [
        {"digest": digest(f"{kind}:{key}"), "at": max(now, earlier, (updated_at[key] or 0) + 1e-6)}
        for key, earlier in times(connection, kind, updated_at).items()
    ]
    upsert(connection, erasures, rows)


def prune(connection: Connection) -> None:
    connection.execute(delete(erasures).where(erasures.c.at < time.time() - retention.ERASURE_SECONDS))
