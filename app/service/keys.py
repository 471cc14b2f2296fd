"""Keys, and the short-lived tokens that are signed with them."""

import os
import secrets
from dataclasses import dataclass
from enum import IntEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer
from pydantic import SecretStr

from app.errors import Unauthorized
from app.settings import Settings


class Role(IntEnum):
    BROWSER = 1
    PLATFORM = 2
    ADMIN = 3


class Caller(NamedTuple):
    role: Role
    user_id: str | None = None
    """The one user whom a token opens."""


def key_file(settings: Settings, name: str) -> Path:
    return settings.data_dir / f"{name}.key"


def _set_or_generated(keys: list[SecretStr], path: Path) -> list[str]:
    if keys:
        return [key.get_secret_value() for key in keys]
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text().strip():
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(secrets.token_urlsafe(32) + "\n")
        return path.read_text().split()


@dataclass(frozen=True)
class Keyring:
    """The first API key signs tokens; the others still open the service, so that keys can rotate."""

    api: list[str]
    admin: list[str]
    token_seconds: int

    @classmethod
    def of(cls, settings: Settings) -> "Keyring":
        api = _set_or_generated(settings.api_key, key_file(settings, "api"))
        admin = _set_or_generated(settings.admin_key, key_file(settings, "admin"))
        return cls(api, admin, settings.token_seconds)

    @property
    def _signer(self) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(self.api[::-1], "token", signer_kwargs={"digest_method": sha256})

    def token(self, user_id: str) -> str:
        return self._signer.dumps(user_id)

    def caller(self, credential: str) -> Caller:
        for role, keys in ((Role.ADMIN, self.admin), (Role.PLATFORM, self.api)):
            if any(secrets.compare_digest(credential.encode(), key.encode()) for key in keys):
                return Caller(role)
        try:
            return Caller(Role.BROWSER, self._signer.loads(credential, self.token_seconds))
        except SignatureExpired:
            raise Unauthorized("The token has expired. Get a new one from POST /tokens.") from None
        except BadData:
            raise Unauthorized("Send a valid key or token, as `Authorization: Bearer …`.") from None
