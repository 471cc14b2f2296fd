"""What a row says about who may see its video. Of several statements, the most restrictive wins."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from app.importers.spreadsheet import GAPS
from app.language.tags import fold, unaccented


def _words(listed: str) -> frozenset[str]:
    return frozenset(unaccented(fold(word)) for word in listed.split(", "))


_LEVELS = {
    "public": "public, publico, publica, publique, öffentlich, pubblico, openbaar, publiczny, offentlig, "
    "herkese açık, publik, открытый доступ, 公開, 公开, 공개",
    "unlisted": "unlisted, oculto, no listado, não listado, non répertoriée, nicht gelistet, non in elenco, "
    "niepubliczny, доступ по ссылке, 限定公開, 일부 공개",
    "private": "private, privado, privada, privé, privée, privat, privato, prywatny, ограниченный доступ, "
    "非公開, 비공개",
}
_MEANINGS = {word: level for level, listed in _LEVELS.items() for word in _words(listed)}
_WITHHELD = _words(
    "hidden, hide, invisible, draft, unpublished, scheduled, pending, embargoed, deleted, removed, trash, "
    "trashed, blocked, blacklisted, banned, suspended, rejected, restricted, protected, password, internal, "
    "confidential, secret, members, friends, followers only, subscribers only, members only, friends only, "
    "archived, nsfw, sensitive, entwurf, versteckt, borrador, brouillon, masqué, rascunho, bozza"
)
_SHOWN = _words("visible, listed, published, approved, searchable, active, enabled, sichtbar")
_HARMLESS_STATES = _SHOWN | _words(
    "publish, live, online, available, ready, done, ok, complete, completed, finished, success, "
    "succeeded, uploaded, processed, processing, encoded, encoding, transcoded, transcoding, failed, error"
)
_YES = _words("true, t, yes, y, 1, 1.0, x, on, ✓, ja, wahr, oui, vrai, sí, sim, verdadero, verdadeiro, vero")
_NO = _words("false, f, no, n, 0, 0.0, off, nein, falsch, non, faux, não, falso")

# The words of headings.
_PRIVACY = _words(
    "visibility, privacy, availability, privacidad, privacidade, datenschutz, sichtbarkeit, visibilité, "
    "visibilidad, visibilidade, confidentialité"
)
_STATUS = _words("status, statut, estado, access, audience, sharing, permission, permissions, moderation")
_FILLER = _words(
    "is, was, has, ist, es, est, video, post, upload, media, flag, marked, as, at, only, state, level, "
    "setting, settings, mode, type, value, label, id, view, meta, metadata, publish, publication, review"
)
_OTHER_SUBJECTS = _words(
    "comment, comments, chat, like, likes, rating, ratings, stats, count, views, download, downloads, "
    "embed, note, notes, url, caption, captions, email"
)
_HEADING_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+")
_LONGEST_WORD = 40


class Doubt(ValueError):
    def __init__(self, heading: str) -> None:
        super().__init__(
            f"{heading!r} may say who can see each video. Use it with --column 'visibility={heading}', "
            "or name the column that does. If none does, give --column visibility="
        )


@dataclass(frozen=True)
class Column:
    """A column, or a key of JSON, by what its heading promises."""

    heading: str
    kind: Literal["privacy", "flag", "status", "other", "unrelated"]
    flag: str = ""
    """What a flag asks, such as `private` for `is_private`."""
    certain: bool = True
    """False if the heading has further words, which may change its meaning."""

    def statement(self, value: object) -> str | None:
        """The visibility that a value states, if any. Raises `Doubt` where it may restrict the video."""
        text = "" if value is None or value != value else str(value).strip()
        if not text or self.kind == "unrelated":
            return None
        word = unaccented(fold(text[:_LONGEST_WORD]))
        level = _MEANINGS.get(word)
        if self.kind == "privacy" and self.certain:
            return level or text
        if self.kind == "flag":
            stated = level or self._answer(word, text)
        elif self.kind == "other":
            stated = level
        else:
            stated = level or (word if word in _WITHHELD else None)
            if self.certain and not (stated or word in _HARMLESS_STATES or text in GAPS):
                raise Doubt(self.heading)
        if not self.certain and stated not in (None, "public"):
            raise Doubt(self.heading)
        return stated if self.certain else None

    def _answer(self, word: str, text: str) -> str | None:
        opens = self.flag == "public" or self.flag in _SHOWN
        if word in _YES:
            return None if self.flag in _SHOWN else self.flag
        if word in _NO:
            return "private" if opens else "public" if self.flag == "private" else None
        if not self.certain or self.flag in _SHOWN or (text in GAPS and not opens):
            return None
        if self.flag in ("members", "friends") and word.isdecimal():  # a count
            return None
        return self.flag if self.flag in _WITHHELD else text  # never the value: it may be a password


@lru_cache(4096)
def column(heading: str, chosen: bool = False) -> Column:
    """A `chosen` column is known to hold privacy, whatever its heading."""
    words = {unaccented(fold(word)) for word in _HEADING_WORD.findall(heading[:200])} - _FILLER
    if (whole := unaccented(fold(heading[:_LONGEST_WORD]))) in _MEANINGS:
        words = {whole}
    if words & _OTHER_SUBJECTS and not chosen:
        return Column(heading, "unrelated")
    flags = sorted(word for word in words if word in _MEANINGS or word in _WITHHELD or word in _SHOWN)
    certain = not words - {*flags} - _PRIVACY - _STATUS
    if flags and (certain or not words & {"not", "non", "no"}):
        return Column(heading, "flag", _MEANINGS.get(flags[0], flags[0]), certain or chosen)
    if flags:  # negated, so that no answer is taken on trust
        return Column(heading, "privacy" if chosen else "status")
    if chosen or words & _PRIVACY:
        return Column(heading, "privacy", certain=certain or chosen)
    if words & _STATUS or fold(heading).endswith("state"):
        return Column(heading, "status", certain=certain and bool(words))
    return Column(heading, "other", certain=False)


def is_known(value: str) -> bool:
    """Whether a value is a word for who may see a video, or for a state that hides it from nobody."""
    word = unaccented(fold(value[:_LONGEST_WORD]))
    return word in _MEANINGS or word in _WITHHELD or word in _HARMLESS_STATES


def strictest(statements: Iterable[str | None]) -> str | None:
    order = {"public": 0, "unlisted": 1, "private": 3}
    return max(filter(None, statements), key=lambda stated: order.get(stated, 2), default=None)
