"""An operator's terms, as they are sent, read from files and stored."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from app.language.detection import detect
from app.language.tags import distinct, fold
from app.records import Language, Record, Tag
from app.vocabulary.wordlist import Term

MOST_TERMS = 200_000
_Names = Annotated[list[Tag], Field(max_length=200)]


class TermRecord(Record):
    model_config = ConfigDict(extra="forbid")

    tag: Tag = Field(description="What is offered.")
    uri: Annotated[str, StringConstraints(max_length=2_000, pattern=r"^[^\s\x00]*$")] = ""
    synonyms: _Names = Field([], description="Other names, which are matched and not offered.")
    labels: dict[Language, _Names] = Field({}, description="Its names in each language.")
    broader: _Names = Field([], description="Terms that fit wherever this one does.")
    looks: Tag = Field("", description="Words that describe it, if the tag alone is ambiguous.")
    everyday: bool = Field(False, description="Whether pictures prefer it to rarer words.")

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"tag": str(given)} if isinstance(given, str | int) else given

    @classmethod
    def of(cls, term: Term) -> "TermRecord":
        looks = "" if term.looks == term.tag else term.looks
        return cls(tag=term.tag, broader=list(term.broader), looks=looks, everyday=term.everyday)

    def stored(self) -> str | dict[str, Any]:
        fields = self.model_dump(exclude_defaults=True)
        return fields if len(fields) > 1 else self.tag

    def with_names_of(self, other: "TermRecord") -> "TermRecord":
        def both(ours: list[str], theirs: list[str]) -> list[str]:
            return list(distinct([*ours, *theirs]).values())[:200]

        languages = self.labels | other.labels
        joined = {
            "uri": self.uri or other.uri,
            "synonyms": both(self.synonyms, other.synonyms),
            "broader": both(self.broader, other.broader),
            "labels": {one: both(self.labels.get(one, []), other.labels.get(one, [])) for one in languages},
        }
        return self.model_copy(update=joined)


def merged(records: Iterable[TermRecord]) -> list[TermRecord]:
    """One for each tag, with all the names that its records give."""
    found: dict[str, TermRecord] = {}
    for record in records:
        for key, tag in distinct([record.tag]).items():
            clean = record if tag == record.tag else record.model_copy(update={"tag": tag})
            found[key] = found[key].with_names_of(clean) if key in found else clean
    return list(found.values())


def as_terms(records: Sequence[TermRecord], site_language: str) -> list[Term]:
    """Names that state no language are taken to be in that of the list as a whole."""
    sample = [record.tag for record in records[:: len(records) // 100 + 1]]
    language = detect(", ".join(sample), (site_language,)) or site_language
    terms = []
    for record in records:
        labels = {one: tuple(names) for one, names in record.labels.items()}
        labels[language] = (record.tag, *record.synonyms, *labels.get(language, ()))
        broader = tuple(map(fold, record.broader))
        terms.append(
            Term(record.tag, record.looks or record.tag, broader, record.everyday, labels, uri=record.uri)
        )
    return terms
