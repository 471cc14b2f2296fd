"""What is said in captions, whether they come as plain text, WebVTT or SRT."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pysubs2
import webvtt

_TIMING = re.compile(r"^[ \t]*(?P<hours>\d+:)?\d\d?:\d\d?(?P<decimal>[.,])\d+[ \t]*-->", re.M)
_SPACES_AFTER_CUE = re.compile(r"^(?!.*-->)(.*\n)[ \t]+$", re.M)
"""WebVTT would take such a line for text, and with it the next cue's number."""
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b]")
_TAG = re.compile(r"</?[A-Za-z\d][^<>\n]*>")
_ESCAPE = re.compile(r"\\[Nnh]")
_NOT_SPEECH = re.compile(
    r"\[[^\[\]]{0,80}\]|［[^［］]{0,80}］|\{\\[^{}]*\}|[♪♫♬\ufeff\u200e\u200f]"
    r"|(?:^|(?<=[.!?…。！？]))[- ]*[(（][^()（）]{0,40}[)）]|\((?:Applause|Laughter|Laughs|Music)\)"
)
_SPEAKER = re.compile(r"(?:^\s*(?:[-–—](?!\d))?|>>+)\s*(?:(?:[A-Z][A-Z .'_-]{1,30}|Speaker ?)\d*:\s)?")
_SPACELESS = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff"
_BREAK_WITHOUT_SPACE = re.compile(f"(?<=[{_SPACELESS}])\n(?=[{_SPACELESS}])")


class Cue(NamedTuple):
    start: float | None
    """Seconds. Plain text has no times."""
    text: str


def read_captions(text: str) -> list[Cue]:
    return spoken(_cues_as_written(text))


def spoken(as_written: Iterable[Cue]) -> list[Cue]:
    """The words that each cue adds, without styles, sounds and the names of speakers."""
    cues = []
    shown: list[str] = []
    for start, written in as_written:
        lines = list(filter(None, map(_speech, written.splitlines())))
        if added := _added(shown, lines):
            cues.append(Cue(start, _joined(added)))
        shown = lines or shown
    return cues


def plain_text(cues: Iterable[Cue]) -> str:
    """One line, since a cue may end in the middle of a sentence."""
    return " ".join(cue.text for cue in cues)


def _cues_as_written(text: str) -> Iterator[Cue]:
    text = "\n".join(_CONTROL.sub("", text).lstrip("\ufeff \t\r\n").splitlines())
    timing = _TIMING.search(text)
    has_header = text.startswith("WEBVTT")
    if timing and timing["hours"] and (timing["decimal"] == "," or not has_header):
        # The library's own removal of tags and blank lines takes quadratic time on a damaged file.
        lines = "\n".join(" ".join(line.split()) for line in _TAG.sub("", text).splitlines())
        lines = re.sub(r"\n{3,}", "\n\n", lines)
        for event in pysubs2.SSAFile.from_string(lines, format_="srt", keep_html_tags=True):
            yield Cue(event.start / 1000, html.unescape(_ESCAPE.sub("\n", event.text)))
    elif timing or has_header:
        for caption in webvtt.from_string("WEBVTT\n\n" + _SPACES_AFTER_CUE.sub(r"\1", text)).captions:
            yield Cue(caption.start_in_milliseconds / 1000, caption.text)
    else:
        yield from (Cue(None, line) for line in text.splitlines())


def _speech(line: str) -> str:
    return " ".join(_SPEAKER.sub(" ", _NOT_SPEECH.sub(" ", line)).split())


def _added(shown: list[str], lines: list[str]) -> list[str]:
    """Rolling captions repeat the lines that are still on the screen, or grow word by word."""
    for kept in range(min(len(shown), len(lines), 4), 0, -1):
        old, new = " ".join(shown[-kept:]), " ".join(lines[:kept])
        if f"{new} ".startswith(f"{old} "):
            return list(filter(None, [new[len(old) + 1 :], *lines[kept:]]))
    return lines


def _joined(lines: list[str]) -> str:
    return _BREAK_WITHOUT_SPACE.sub("", "\n".join(lines)).replace("\n", " ")
