"""Captions in files of their own, which lie beside their video under the same name."""

import os
import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from app.errors import InvalidInput
from app.importers import files
from app.importers.options import Options
from app.language.detection import detect
from app.records import LONGEST_CAPTIONS

_SUFFIXES = ("vtt", "srt", "txt")
_NAME = re.compile(r"(?P<stem>.+)\.(?P<suffix>vtt|srt|txt)", re.IGNORECASE)
_WITH_LANGUAGE = re.compile(r"(?P<stem>.+)\.(?P<language>[a-zA-Z]{2,3})(?:[-_]\w{2,8}){0,2}")


def is_file_name(text: str) -> bool:
    return len(text) < 1_000 and bool(_NAME.fullmatch(text))


@lru_cache(16)
def _listed(folder: Path, changed: int) -> dict[str, list[tuple[str, int, str]]]:
    """By the video's name, each file's language, format and name. A folder is listed once for all videos."""
    found = defaultdict(list)
    for name in os.listdir(folder):  # noqa: PTH208
        if parts := _NAME.fullmatch(name):
            kind = _SUFFIXES.index(parts["suffix"].lower())
            found[parts["stem"]].append(("", kind, name))
            if marked := _WITH_LANGUAGE.fullmatch(parts["stem"]):
                found[marked["stem"]].append((marked["language"].lower(), kind, name))
    return dict(found)


def beside(media: Path, title: str = "") -> Path | None:
    """`talk.vtt`, `talk.de.srt` or `talk.txt` for `talk.mp4`. Of several languages, the title's is taken."""
    listed = _listed(media.parent, media.parent.stat().st_mtime_ns)
    if not (found := [*listed.get(media.stem, ()), *listed.get(media.name, ())]):
        return None
    wanted = detect(title or media.stem) if len(found) > 1 else None
    *_, name = min(found, key=lambda one: (_SUFFIXES[one[1]] == "txt", one[0] not in ("", wanted), one))
    return media.with_name(name)


def read(path: Path, options: Options) -> str:
    with files.refusing(path), files.open_text(path, options) as file:
        text = file.read(LONGEST_CAPTIONS + 1)
    if "\0" in text:
        raise InvalidInput(f"{path}: {files.WRONG_ENCODING}.")
    if len(text) > LONGEST_CAPTIONS:
        raise InvalidInput(f"{path}: captions may have {LONGEST_CAPTIONS:,} characters. Shorten them.")
    return text
