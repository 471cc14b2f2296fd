"""Titles and descriptions without what says nothing about the video. The writer's spelling is kept."""

import regex

from app.language.appeals import APPEAL
from app.language.file_names import chosen_part

_LONGEST_FILE_NAME = 1_000
_LINK = regex.compile(
    r"(?:https?://|\bwww\.)[!-~\p{Latin}\p{Cyrillic}]*"
    r"|(?<![a-z\d.+_-])(?:[a-z\d.+_-]++@[a-z\d-]++\.[a-z\d.-]++"
    r"|(?:[a-z\d-]++\.)+(?-i:[a-z]{2,6})(?<!\.js|(?:asp|vb)\.net)/[!-~]*)",
    regex.I,
)
_ACCOUNT = regex.compile(
    r"(?<![\w@])@[\w.-]{2,}"
    r"|(?<![\w.-])(?:[\w-]++\.)+(?:com|org|edu|gov|info|tv|co\.uk|(?-i:net|de|fr|ru|nl|pl))\b"
    r"(?<!(?:asp|vb|ado)\.net)"
    r"|(?<![\w+])\+\d[\d ()-]{7,18}\d",
    regex.I,
)
"""A handle, a bare domain or a telephone number."""
_INVISIBLE = regex.compile(r"[\0-\x08\x0e-\x1b\x7f\xad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_TIME = r"[(\[]?(?<![\d:])(?:\d\d?:)?\d\d?:[0-5]\d(?![\d:])[)\]]?"
_TIMES = rf"{_TIME}(?: ?[-–~] ?{_TIME})?"
_CHAPTER_TIME = regex.compile(
    rf"^[^\w#(\[]{{0,8}}(?:\d\d?[.)] )?{_TIMES}[-–—:|.~ ]*|[-–—:| ]{{1,4}}{_TIMES}$"
)
_HEADING = regex.compile(
    r"\W*+(?:chapters?|time ?(?:stamps?|codes?)|links?|credits|sources?|socials?|kapitel|chapitres"
    r"|cap[ií]tulos|capitoli|hoofdstukken|rozdziały|тайм-?коды|bölümler|目次|타임라인|目录|章节)\W*+",
    regex.I,
)
_SENTENCE_END = regex.compile(r"(?<=[.!?…]\s|[。！？]|[:：] ?\0)|(?<=[!?)]|\p{Ll}\.)(?=\p{Lu}\p{Ll})")
_HASHTAG = regex.compile(r"(?<![\w&/])#\w+")
_LETTER = regex.compile(r"[\p{L}\d]")
_LONGEST_LABEL = 60
"""Characters. More text than this beside a link is taken for prose."""


def clean_title(text: str) -> str:
    """A title or a file's name as words that a person chose, which may be none."""
    title = _INVISIBLE.sub("", text).strip()
    if _LINK.search(title):
        title = " ".join(_LINK.sub(" ", title).split()).strip("-–|: ")
    return chosen_part(title) if len(title) <= _LONGEST_FILE_NAME else title


def clean_description(text: str) -> str:
    """The lines of a description that speak of the video."""
    lines: list[str] = []
    previous = ""
    for written in _INVISIBLE.sub("", text).splitlines():
        line = " ".join(written.split())
        could_be_label = lines[-1:] == [previous] and (len(lines) > 1 or previous.endswith(":"))
        if could_be_label and _LINK.search(line) and _labels_next_line(previous, line):
            lines.pop()
        if cleaned := _clean_line(line):
            lines.append(cleaned)
        previous = line
    return "\n".join(lines)


def _labels_next_line(line: str, following: str) -> bool:
    is_label = len(line) <= _LONGEST_LABEL and not line.endswith((".", "。")) and "#" not in line
    return is_label and not _LETTER.search(_LINK.sub("", following))


def _clean_line(line: str) -> str:
    if not _LETTER.search(line) or _HEADING.fullmatch(line):
        return ""
    marked = _ACCOUNT.sub(
        "\0", _LINK.sub("\0", _CHAPTER_TIME.sub("", line))
    )  # \0 stands where an address was
    kept = "".join(map(_clean_sentence, _SENTENCE_END.split(marked)))
    return " ".join(kept.split()) if _LETTER.search(kept) else ""


def _clean_sentence(sentence: str) -> str:
    prose = _HASHTAG.sub("", sentence)
    appeal = APPEAL.search(prose.lower())
    if appeal and appeal.start() > 2 * _LONGEST_LABEL:  # prose without full stops, which ends in an appeal
        sentence = " ".join([prose[: appeal.start()], *_HASHTAG.findall(sentence), ""])
    elif appeal or _labels_address(prose):
        return "".join(f" {hashtag} " for hashtag in _HASHTAG.findall(sentence))
    return regex.sub(r"\( ?\0 ?\)?|\0", " ", sentence) if "\0" in sentence else sentence


def _labels_address(prose: str) -> bool:
    """Whether a sentence only says where an address leads, as in "My camera: …"."""
    before, address, after = prose.rpartition("\0")
    if not address or len(before) > _LONGEST_LABEL or len(_LETTER.findall(after)) > 3:
        return False
    return not before.rstrip()[-1:].isalnum() or len(before.split()) <= 3
