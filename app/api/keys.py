"""Keys, and the short-lived tokens that are signed with them."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from itsdangerous import BadData, URLSafeSerializer
from pydantic import SecretStr

from app.errors import Unauthorized
from app.runtime.settings import Settings


class Role(IntEnum):
    BROWSER = 1
    PLATFORM = 2
    ADMIN = 3


class Caller(NamedTuple):
    role: Role
    user_id: str | None = None
    """The one user whom a token opens."""
    since: float = 0
    """When the token was made."""
    for_demo: bool = False
    """Whether the token may also publish private videos of its user."""


def key_file(settings: Settings, name: str) -> Path:
    return settings.data_dir / f"{name}.key"


class Keys:
    """Those that are set, or else the lines of a file, which is read again whenever it changes."""

    def __init__(self, given: list[SecretStr], path: Path) -> None:
        self._keys = [key.get_secret_value() for key in given]
        self._path = None if given else path
        self._seen: tuple[int, int] | None = None
        if not given:
            _generate_if_empty(path)
            self._keys = _lines(path)

    def now(self) -> list[str]:
        if self._path:
            with suppress(OSError, UnicodeError):  # in the middle of an edit, the last keys hold
                stat = self._path.stat()
                if (seen := (stat.st_mtime_ns, stat.st_size)) != self._seen:
                    self._keys, self._seen = _lines(self._path) or self._keys, seen
        return self._keys

    def holds(self, credential: str) -> bool:
        return any(secrets.compare_digest(credential.encode(), key.encode()) for key in self.now())


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").split()


def _generate_if_empty(path: Path) -> None:
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not _lines(path):
            path.touch(mode=0o600)
            path.chmod(0o600)
            path.write_text(secrets.token_urlsafe(32) + "\n")


@dataclass(frozen=True)
class Keyring:
    """The first API key signs tokens; the others still open the service, so that keys can rotate."""

    api: Keys
    admin: Keys
    token_seconds: int

    @classmethod
    def of(cls, settings: Settings) -> "Keyring":
        api = Keys(settings.api_key, key_file(settings, "api"))
        admin = Keys(settings.admin_key, key_file(settings, "admin"))
        return cls(api, admin, settings.token_seconds)

    @property
    def _signer(self) -> URLSafeSerializer:
        return URLSafeSerializer(self.api.now()[::-1], "token", signer_kwargs={"digest_method": sha256})

    def token(self, user_id: str, for_demo: bool = False) -> str:
        return self._signer.dumps([user_id, time.time(), for_demo])

    def caller(self, credential: str) -> Caller:
        for role, keys in ((Role.ADMIN, self.admin), (Role.PLATFORM, self.api)):
            if keys.holds(credential):
                return Caller(role)
        try:
            caller = Caller(Role.BROWSER, *self._signer.loads(credential))
        except BadData:
            raise Unauthorized("Send a valid key or token, as `Authorization: Bearer …`.") from None
        if time.time() - caller.since > self.token_seconds:
            raise Unauthorized("The token has expired. Get a new one from POST /tokens.")
        return caller
