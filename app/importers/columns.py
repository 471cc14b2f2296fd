"""Which heading of a table, or key of a JSON object, holds which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.importers import privacy
from app.importers.options import Options
from app.language.tags import fold, unaccented

# After a field's own name come these, the likelier group first. Two of one group are ambiguous.
_SYNONYMS = {
    "id": (
        "video id, id de vídeo, id del vídeo, id do vídeo",
        "uuid, guid, media id, identifier, youtube id",
    ),
    "user_id": (
        "account id, uploader id, owner id, author id, creator id, subscriber id, follower id",
        "user, username, account, uploader, owner, author, creator, subscriber, follower",
    ),
    "tags": (
        "tag, tag name, video tags, tag list, keywords, keyword",
        "labels, hashtags, etiquetas, schlagwörter, mots-clés",
    ),
    "published_at": (
        "published, publish date, published date, published on, date published, publish time, "
        "time published, publication date, video publish timestamp, "
        "marca de tiempo de publicación del vídeo, "
        "carimbo de data/hora de publicação do vídeo, zeitstempel bei videoveröffentlichung",
        "upload date, uploaded, uploaded at, uploaded on, date uploaded",
        "created at, created, date created, creation date, time created, video create timestamp",
        "date, timestamp",
    ),
    "updated_at": (
        "updated, last updated, date updated, modified, modified at, last modified, date modified",
    ),
    "title": (
        "video title, título, titel, titre, video title (original), título del vídeo (original), "
        "título do vídeo (original), videotitel (original)",
        "name, video name",
    ),
    "description": (
        "video description, descripción, beschreibung, video description (original), "
        "descripción del vídeo (original), descrição do vídeo (original), videobeschreibung (original)",
        "summary",
    ),
    "captions": (
        "subtitles, transcript, transcription, untertitel, transkript, sous-titres, subtítulos, legendas, "
        "ondertitels, captions file, caption file, subtitle file, subtitles file, transcript file",
    ),
    "visibility": (
        "privacy, privacy status, video privacy, availability, privacidad, privacidade, datenschutz, "
        "sichtbarkeit, visibilité, private, is private, public, is public",
    ),
    "channel": ("channel name, channel title",),
    "channel_id": ("id de canal, id del canal, id do canal, kanal-id, follows, followed, subscribed to",),
    "concept": (),
    "bulk_tags": (),
    "media": ("file, filename, file path, path, media file, video file",),
}
_NUMBERED_TAG = re.compile(r"(?:tags?|keyword|etiqueta)(\d{1,4})")


def key(heading: str) -> str:
    """A heading without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unaccented(fold(heading))))


_RANKS = {
    key(name): (field, rank)
    for field, groups in _SYNONYMS.items()
    for rank, names in enumerate((field, *groups))
    for name in names.split(", ")
}


@dataclass(frozen=True)
class Layout:
    headings: Sequence[str]
    fields: dict[str, int]
    """The position of each field's column."""
    tag_columns: Sequence[int] = ()
    """Columns such as `Tag 1` and `Tag 2`, of one tag each."""
    takeout: bool = False

    def privacy_columns(self, options: Options) -> dict[int, privacy.Column]:
        """By position, each column that may say who can see a video: any that holds no other field."""
        if options.columns.get("visibility") == "" or "id" not in self.fields:
            return {}
        named = self.fields.get("visibility")
        used = {*self.fields.values(), *self.tag_columns} - {named}
        return {
            position: privacy.column(heading, chosen=position == named)
            for position, heading in enumerate(self.headings)
            if position not in used and (position == named or not self.takeout)
        }


def recognised(headings: Sequence[str], options: Options) -> int:
    """How many of a row's cells read as headings."""
    named = {key(heading) for heading in options.columns.values() if heading}
    return sum(
        name in _RANKS or name in named or bool(_NUMBERED_TAG.fullmatch(name)) for name in map(key, headings)
    )


def by_name(headings: Sequence[str], options: Options) -> Layout:
    keys = [key(heading) for heading in headings]
    found: dict[str, dict[int, list[int]]] = {}
    chosen = {field: key(heading) for field, heading in options.columns.items()}
    for position, name in enumerate(keys):
        if name and name in chosen.values():
            for field in (field for field in chosen if chosen[field] == name):
                found.setdefault(field, {}).setdefault(-1, []).append(position)
        elif name in _RANKS and options.columns.get(_RANKS[name][0]) != "":
            field, rank = _RANKS[name]
            found.setdefault(field, {}).setdefault(rank, []).append(position)
    fields = {}
    for field, ranked in found.items():
        fields[field], *others = positions = ranked[min(ranked)]
        if others and field != "visibility":  # every statement of privacy counts
            rivals = " or ".join(repr(headings[position]) for position in positions)
            raise ValueError(f"{field} could be {rivals}; keep one, or choose with --column {field}=HEADING")
    numbers = {at: int(tag[1]) for at, name in enumerate(keys) if (tag := _NUMBERED_TAG.fullmatch(name))}
    return Layout(headings, fields, () if "tags" in chosen else sorted(numbers, key=numbers.__getitem__))


def unknown_fields(options: Options) -> str | None:
    if unknown := sorted(options.columns.keys() - _SYNONYMS.keys()):
        return f"--column names {', '.join(unknown)}, but the fields are {', '.join(_SYNONYMS)}."
    return None
