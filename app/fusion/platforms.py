"""What each video platform accepts as a list of tags."""

from collections.abc import Callable, Sequence

from app.records import Platform


def _peertube(tags: Sequence[str]) -> bool:
    """Its length check skips the selectors that turn a symbol into an emoji."""
    return len(tags) <= 5 and 2 <= len(tags[-1]) - sum(map(tags[-1].count, "\ufe0e\ufe0f")) <= 30


def _youtube(tags: Sequence[str]) -> bool:
    """Commas count, and so do the quotes that YouTube puts round a tag with a space."""
    length = len(",".join(tags)) + 2 * sum(" " in tag for tag in tags)
    return length <= 500 and not set(tags[-1]) & set("<>,")


def _mediacms(tags: Sequence[str]) -> bool:
    return len(tags[-1]) <= 100 and tags[-1].replace(" ", "").isalnum()


ACCEPTS: dict[Platform, Callable[[Sequence[str]], bool]] = {
    "peertube": _peertube,
    "youtube": _youtube,
    "mediacms": _mediacms,
}
"""Whether the platform takes the last of these tags on top of the others."""
