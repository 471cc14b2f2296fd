"""The tags that an operator has merged into others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from app.corpus.prefixes import Prefixes
from app.corpus.video import Video
from app.language.tags import distinct, fold


class Merges:
    """Made of pairs of a tag and the one that it was merged into, which may be merged in turn.

    A tag's preferred tag is the end of that chain. The pairs hold no cycle.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._into = {fold(tag): into for tag, into in pairs}
        self.spellings: dict[str, str] = {}
        """Each folded preferred tag, as the operator wrote it."""
        self._preferred: dict[str, str] = {}
        for tag in self._into:
            *merged, last = self._chain(tag)
            self._preferred |= dict.fromkeys(merged, self.preferred(last))
            if last not in self._into:
                self.spellings[last] = self._into[merged[-1]]

    def _chain(self, tag: str) -> Iterator[str]:
        """Up to a preferred tag, or to one whose preferred tag is known."""
        yield tag
        while tag in self._into and tag not in self._preferred:
            yield (tag := fold(self._into[tag]))

    def __len__(self) -> int:
        return len(self._into)

    def __contains__(self, tag: str) -> bool:
        return tag in self._into

    def preferred(self, tag: str) -> str:
        """Both are folded. A tag that is not merged is its own."""
        return self._preferred.get(tag, tag)

    def leads_to(self, tag: str, other: str) -> bool:
        """Whether the second folded tag lies on the chain of the first."""
        while tag != other and tag in self._into:
            tag = fold(self._into[tag])
        return tag == other

    def keyed(self, tags: Mapping[str, str]) -> dict[str, str]:
        """Folded tags with their spellings, each as its preferred tag, and only once."""
        found: dict[str, str] = {}
        for tag, spelling in tags.items():
            preferred = self.preferred(tag)
            found.setdefault(preferred, spelling if preferred == tag else self.spellings[preferred])
        return found

    def applied(self, tags: Sequence[str]) -> Sequence[str]:
        if not self or self._into.keys().isdisjoint(map(fold, tags)):
            return tags
        return list(self.keyed(distinct(tags)).values())

    def applied_to(self, video: Video) -> Video:
        return video._replace(tags=self.applied(video.tags)) if self else video

    def differences(self, other: "Merges") -> set[str]:
        """The folded tags whose preferred tag is not the same in both."""
        return {tag for tag, _ in self._preferred.items() ^ other._preferred.items()}

    def completing(self, prefix: str, inner: bool = False) -> list[str]:
        """The merged tags that `Prefixes.starting_with` finds."""
        tags, prefixes = self._index
        return [tags[at] for at in prefixes.starting_with(prefix, inner).tolist()]

    @cached_property
    def _index(self) -> tuple[list[str], Prefixes]:
        prefixes = Prefixes(tags := list(self._into))
        prefixes.add(np.arange(len(tags)))
        return tags, prefixes
