"""Model-written uploads of the kinds that logs of trending videos lack."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

_FOLDER = Path(__file__).parent / "examples"


class Example(NamedTuple):
    title: str
    description: str
    tags: list[str]
    language: str

    @property
    def is_for_ranker(self) -> bool:
        """A quarter are kept from the tagger and the topics, so that the ranker meets their real errors."""
        return crc32(self.title.encode()) % 4 == 0


def read_examples() -> Iterator[Example]:
    for path in sorted(_FOLDER.glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines()[1:]:
            title, description, tags = line.split("\t")
            yield Example(title, description, list(filter(None, tags.split("|"))), path.stem)
