"""The starter terms: what pictures show, the topics that people talk about, and their labels."""

import csv
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from app.language.tags import fold
from app.vocabulary.thesaurus import Thesaurus
from app.vocabulary.wordlist import STARTER_LISTS, Term, read_lines, read_terms

_FOLDER = Path(__file__).parent
_AS_IN_ENGLISH = "="


@cache
def starter_topics() -> dict[str, Term]:
    """A line of a list of topics is `topic [> broader topic, ...] : English cue, ...`."""
    found = {}
    for path in sorted((_FOLDER / "topics").glob("*.txt")):
        for line in read_lines(path):
            head, _, cues = line.partition(" : ")
            tag, _, broader = head.partition(" > ")
            above = tuple(filter(None, map(fold, broader.split(","))))
            found[fold(tag)] = Term(tag, tag, above, everyday=False, cues={"en": tuple(cues.split(", "))})
    return found


def _tables(folder: str) -> dict[str, dict[str, tuple[str, ...]]]:
    """A table has a row for each term and a column for each language. `|` parts the phrases of a cell."""
    phrases: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for path in sorted((_FOLDER / folder).glob("*.tsv")):
        lines = path.read_text(encoding="utf-8").splitlines()[1:]
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            tag = row.pop("key")
            phrases[fold(tag)] |= {
                language: (tag,) if cell == _AS_IN_ENGLISH else tuple(cell.split("|"))
                for language, cell in row.items()
                if cell
            }
    return phrases


@cache
def starter_terms() -> Thesaurus:
    """Where a topic is also something to see, the topic's broader terms count."""
    labels, cues, terms = _tables("labels"), _tables("cues"), []
    for term in [*starter_topics().values(), *read_terms(STARTER_LISTS)]:
        key = fold(term.tag)
        english = {"en": (term.tag, *labels[key].get("en", ()))}
        terms.append(replace(term, labels=labels[key] | english, cues={**term.cues, **cues[key]}))
    return Thesaurus(terms)
