"""From the lines that were read on some frames to passages, weighted by their size and place."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from app.language.passages import Passage, Source
from app.language.screen_clutter import is_misread, is_well_spelled, without_clutter
from app.language.tags import fold
from app.language.text import is_spaceless

TITLE, HEADING, BODY, SMALL_PRINT = 5, 2, 1, 0.5
"""How many mentions each is worth."""
_OPENING_SHARE, _OPENING_SECONDS = 0.05, 60
"""A heading within both is a title."""
_SURE = 0.9
_LEGIBLE_SHARE = 0.6
"""If less of a frame's text is read surely, it is in a script that the model lacks."""
_MARGIN, _TOP = 0.1, 0.25
_SMALL, _LARGE = 0.045, 0.09
"""A line's size, as a share of the frame's short side."""
_SAME_SIZE, _SAME_TEXT, _SAME_PLACE = 0.7, 0.85, 0.03
_LONGEST_HEADING = 3
"""Lines."""
_SLIDE_WORDS = 5
_SEVERAL_SLIDES = 4
_MANY_FRAMES, _SHORTEST_SLIDE, _TALK_WORDS = 6, 3, 25
"""Frames, seconds and distinct words. Chosen on 60 clips of MSR-VTT."""
_LOGO_LETTERS = 5


class Box(NamedTuple):
    """Its centre and extent are shares of the frame's width and height."""

    x: float
    y: float
    width: float
    height: float
    size: float
    """The height as a share of the frame's short side."""

    @property
    def is_marginal(self) -> bool:
        """Where clocks, menu bars, footers and logos are. A short heading may stand at the top left."""
        from_edge = min(self.y, 1 - self.y)
        is_beside = self.x > 0.8 or (self.x < 0.2 and self.y > 0.5)
        is_in_corner = from_edge < 2 * _MARGIN and is_beside and self.width < 0.25
        return (from_edge < _MARGIN and self.size < _SMALL) or (is_in_corner and self.size < _LARGE)

    def is_above(self, other: "Box") -> bool:
        """Whether the other is the next line of the same paragraph."""
        overlaps = 2 * abs(self.x - other.x) < self.width + other.width
        is_next = 0.25 < (other.y - self.y) / (self.height + other.height) < 0.7
        return overlaps and is_next and _SAME_SIZE < self.size / other.size < 1 / _SAME_SIZE


class Line(NamedTuple):
    text: str
    confidence: float
    box: Box


class Page(NamedTuple):
    """A frame's text."""

    lines: Sequence[Line]
    is_drawn: bool
    """A slide or a program's window, as against lettering on footage."""
    seconds: float | None = None

    @property
    def is_slide(self) -> bool:
        """A cartoon with a caption or with subtitles is none."""
        words = sum(
            len(line.text) // 2 if is_spaceless(line.text[0]) else len(line.text.split())
            for line in self.lines
        )
        return self.is_drawn and words >= _SLIDE_WORDS and min(line.box.y for line in self.lines) < 0.6


def screen_passages(pages: Sequence[Page]) -> list[Passage]:
    """Pages are in time order, and a passage's `keyframe` is its page. Text that stays is given once."""
    passages: list[Passage] = []
    seen: list[str] = []
    opening = min(_OPENING_SECONDS, _OPENING_SHARE * max((page.seconds or 0 for page in pages), default=0))
    is_talk = _is_talk(pages)
    if len(pages) > 1 and not is_talk:  # signs, captions and credits say less than the footage itself
        return []
    for number, page in enumerate(pages):
        is_opening = not number if page.seconds is None else page.seconds <= opening
        lines = [line for line in _legible(page) if not _is_overlay(line, pages)]
        paragraphs = _paragraphs(lines)
        if is_talk and page.is_drawn:
            weighted = _of_slide(paragraphs, is_opening)
        else:
            weighted = _of_lettering(paragraphs, is_card=len(pages) == 1 or (is_opening and page.is_drawn))
        for weight, texts in weighted:
            if new := [text for text in texts if text and not any(_is_same(text, old) for old in seen)]:
                seen += new
                passages.append(Passage(Source.SCREEN, "\n".join(new), page.seconds, weight, number))
    return passages


def _is_talk(pages: Sequence[Page]) -> bool:
    """Blurred footage and cartoons also look drawn, but they change quickly and say little."""
    slides = sum(page.is_slide for page in pages)
    if len(pages) >= _MANY_FRAMES and 0 < (pages[-1].seconds or 0) < _SHORTEST_SLIDE * len(pages):
        lines = (line for page in pages for line in _legible(page) if not _is_overlay(line, pages))
        words = {word for line in lines for word in without_clutter(line.text).split()}
        return 2 * slides >= len(pages) and len(words) >= _TALK_WORDS
    is_drawn = len(pages) > 1 and all(page.is_drawn for page in pages)
    is_written = 2 * sum(bool(page.lines) for page in pages) >= len(pages)
    return (is_drawn and is_written) or slides >= min(len(pages) / 2, _SEVERAL_SLIDES)


def _legible(page: Page) -> list[Line]:
    sure = [line for line in page.lines if line.confidence >= _SURE]
    read, total = (sum(line.box.width * line.box.height for line in lines) for lines in (sure, page.lines))
    return sure if read >= _LEGIBLE_SHARE * total and not is_misread([one.text for one in sure]) else []


def _is_same(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, fold(one), fold(other))
    return matcher.quick_ratio() >= _SAME_TEXT and matcher.ratio() >= _SAME_TEXT


def _is_overlay(line: Line, pages: Sequence[Page]) -> bool:
    """In a margin, or in one place while the picture changes. The heading of several slides may stay."""

    def is_it(other: Line) -> bool:
        distance = max(abs(other.box.x - line.box.x), abs(other.box.y - line.box.y))
        return distance < _SAME_PLACE and _is_same(other.text, line.text)

    def heads(page: Page) -> bool:
        return page.is_drawn and line.box.size >= _SAME_SIZE * max(one.box.size for one in page.lines)

    showing = [page for page in pages if any(map(is_it, page.lines))]
    stays = len(showing) >= max(3, 0.6 * len(pages))
    is_logo = len(line.text) <= _LOGO_LETTERS and any(
        other.box.is_marginal and other.text == line.text for page in pages for other in page.lines
    )
    return line.box.is_marginal or is_logo or (stays and not all(map(heads, showing)))


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    """From the top down."""
    paragraphs: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        if above := next((one for one in paragraphs if one[-1].box.is_above(line.box)), None):
            above.append(line)
        elif sum(map(str.isalpha, line.text)) > 1:
            paragraphs.append([line])
    return paragraphs


def _size(paragraph: Sequence[Line]) -> float:
    return sum(line.box.size for line in paragraph) / len(paragraph)


def _of_slide(paragraphs: Sequence[list[Line]], is_opening: bool) -> Iterator[tuple[float, list[str]]]:
    """A heading is at the top, or else the largest text. A title is the largest, and may have a subtitle."""
    short = [one for one in paragraphs if len(one) <= _LONGEST_HEADING and _size(one) >= _SMALL]
    large = [one for one in short if _size(one) >= _SAME_SIZE * max(map(_size, paragraphs))]
    at_top = [one for one in short if one[0].box.y < _TOP]
    rest = list(paragraphs)
    if heading := next(iter(large + at_top if is_opening else at_top + large), None):
        rest.remove(heading)
        yield TITLE if is_opening else HEADING, _texts(heading, is_heading=True)
        below = [one for one in rest if 0 < one[0].box.y - heading[-1].box.y < _TOP]
        if is_opening and below and _is_prose(below[0]):
            rest.remove(below[0])
            yield HEADING, _texts(below[0])
    yield BODY, [text for one in rest if _size(one) >= _SMALL for text in _texts(one)]
    yield SMALL_PRINT, [text for one in rest if _size(one) < _SMALL for text in _texts(one)]


def _of_lettering(paragraphs: Sequence[list[Line]], is_card: bool) -> Iterator[tuple[float, list[str]]]:
    """On footage, it may be a sign or a subtitle. Only that of a thumbnail or title card is a heading.

    Its fonts are often misread, so even there it must consist of known words.
    """
    large = [text for one in paragraphs if _size(one) >= _LARGE for text in _texts(one, is_heading=True)]
    headings = [text for text in large if is_card and is_well_spelled(text)]
    yield HEADING, headings
    yield BODY, [text for text in large if text not in headings]
    yield SMALL_PRINT, [text for one in paragraphs if _size(one) < _LARGE for text in _texts(one)]


def _is_prose(paragraph: Sequence[Line]) -> bool:
    """A subtitle, and not the speakers' names."""
    return len(paragraph[0].text.split()) > 3 and "," not in paragraph[0].text


def _texts(paragraph: Sequence[Line], is_heading: bool = False) -> list[str]:
    """Wrapped lines are joined again. In a list, each line starts with a capital or a bullet."""
    texts: list[str] = []
    for line in paragraph:
        text, is_wrapped = without_clutter(line.text), line.text[0].islower()
        if text and texts and texts[-1] and (is_wrapped or is_heading):
            texts[-1] += text if is_spaceless(text[0]) else f" {text}"
        else:
            texts.append(text)
    return texts
