"""What extractors have read from one upload, in the one form in which it is stored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from app.extractors.base import Extractor, R


class Extraction(NamedTuple):
    extractor: str
    model: str
    """What made it. Results of different models need not compare."""
    data: bytes
    """Empty if the extractor found nothing."""
    of_form: bool = False
    """Whether it rests on the form's text. If not, it rests on the file alone."""


class Results:
    def __init__(self, extractions: Iterable[Extraction] = ()) -> None:
        """Of two from one extractor, the later counts."""
        self._by_name = {one.extractor: one for one in extractions}

    def __iter__(self) -> Iterator[Extraction]:
        return iter(self._by_name.values())

    def __contains__(self, name: str) -> bool:
        """Whether that extractor has run, whatever it found."""
        return name in self._by_name

    def get(self, extractor: type[Extractor[R]], model: str | None = None) -> R | None:
        """`None` if it has not run or found nothing, or if a `model` is asked for and another made it."""
        found = self._by_name.get(extractor.name)
        return extractor.loads(found.data) if found and found.data and model in (None, found.model) else None

    def only(self, file: bool, form: bool) -> Results:
        """What is left when the file, or some of the form's text, is withheld."""
        return Results(
            one for one in self if (form if one.of_form else file) and (file or not self._has_file)
        )

    @property
    def _has_file(self) -> bool:
        """A result of the form may have drawn on those of the file."""
        return not all(one.of_form for one in self)
