"""Why a tag is suggested, in the uploader's language."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


@cache
def wordings() -> dict[str, dict[str, str | list[str]]]:
    """By message and language."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Reason(NamedTuple):
    message: str
    """A table of reasons.toml."""
    values: Mapping[str, object] = {}
    """Texts, counts, and other reasons."""
    keyframe: int | None = None
    language: str = "en"
    excerpt: str | None = None
    """The words that were said or shown."""

    @property
    def text(self) -> str:
        known = wordings()[self.message]
        wording = known.get(self.language, known["en"])
        if isinstance(wording, list):
            wording = wording[self.values["count"] != 1]
        return wording.format_map({name: self._worded(value) for name, value in self.values.items()})

    def _worded(self, value: object) -> str:
        if isinstance(value, Reason):
            return value._replace(language=self.language).text
        return f"{value:,}" if isinstance(value, int) and self.language == "en" else str(value)


def counted(message: str, count: float, **others: float) -> Reason:
    return Reason(message, {name: round(number) for name, number in {"count": count, **others}.items()})


def clock(seconds: float) -> str:
    """Such as 0:42 or 1:02:03."""
    minutes, second = divmod(int(seconds), 60)
    lead = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{lead}:{second:02}"
