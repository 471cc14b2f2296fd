"""Requests to one PeerTube instance. None goes to another host, so neither does the token."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from pydantic_core import from_json

from app.errors import InvalidInput, Unavailable

MAX_REPLY = 16 << 20  # bytes; a page of 100 videos takes a fortieth
MAX_WAIT = 900  # seconds
ATTEMPTS = 5
_BUSY = {429, 502, 503, 504}
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}

Query = dict[str, str | int | list[int]]


class Refused(Exception):
    """The instance answered, but not with what was asked for."""

    def __init__(self, cause: str, status: int = 200) -> None:
        super().__init__(cause)
        self.status = status


class Instance:
    def __init__(self, address: str, token: str | None) -> None:
        self.url = _root(address)
        headers = {"User-Agent": "reeltag", "Accept-Encoding": "identity"}
        if token:
            if self.url.scheme == "http" and self.url.host not in _LOOPBACK:
                raise InvalidInput(f"{self.url}: the token would travel unencrypted. Use the https address.")
            if not (bare := re.fullmatch(r"\s*(?:Bearer )?([!-~]+)\s*", token)):
                raise InvalidInput("--token holds characters that no token has. Copy the access_token again.")
            headers["Authorization"] = f"Bearer {bare[1]}"
        self._client = httpx.Client(headers=headers, timeout=30, trust_env=self.url.host not in _LOOPBACK)

    def close(self) -> None:
        self._client.close()

    def json(self, path: str, query: Query | None = None) -> dict[str, object]:
        with suppress(ValueError):
            if isinstance(reply := from_json(self.get(path, query)), dict):
                return reply
        raise Refused("its reply is not a JSON object")

    def get(self, path: str, query: Query | None = None) -> bytes:
        try:
            url = self.url.copy_with(path=path)
        except (httpx.InvalidURL, ValueError) as error:
            raise Refused(f"{path[:100]!r} is not a path on the instance") from error
        for attempt in range(1, ATTEMPTS + 1):
            wait = 2.0 ** (attempt - 1)
            try:
                with self._client.stream("GET", url, params=query) as response:
                    if response.status_code not in _BUSY:
                        return _body(response)
                    cause = f"it answers {response.status_code} {response.reason_phrase}"
                    wait = max(wait, _retry_after(response.headers.get("Retry-After", "")))
            except httpx.RequestError as error:
                cause = f"it cannot be reached ({error})"
            if attempt == ATTEMPTS or wait > MAX_WAIT:
                break
            time.sleep(wait)
        raise Unavailable(f"{self.url}: {cause}. Check the address, or run the import again later.")


def _root(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise InvalidInput(
            f"The address is not a URL ({error}). Write it like https://videos.example."
        ) from error
    if url.userinfo:
        raise InvalidInput(
            "The address holds a password. Leave it out, and give an access token with --token."
        )
    root = url.copy_with(raw_path=b"/", fragment=None)
    if not url.host or url.path.strip("/") not in ("", "home", "videos/local", "videos/browse", "api/v1"):
        raise InvalidInput(
            f"{address}: only a whole PeerTube instance is read by URL. Give {root}, or download the file."
        )
    return root


def _body(response: httpx.Response) -> bytes:
    if not response.is_success:
        moved = f", pointing to {response.headers['Location']!r}" if response.has_redirect_location else ""
        raise Refused(
            f"it answers {response.status_code} {response.reason_phrase}{moved}", response.status_code
        )
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_REPLY:
            raise Refused(f"its reply is larger than {MAX_REPLY >> 20} MiB")
    return bytes(body)


def _retry_after(header: str) -> float:
    """Seconds, from either form that RFC 9110 allows."""
    if header.isdecimal():
        return float(header)
    try:
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return 0
