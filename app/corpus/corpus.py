"""The site's videos as a sparse video × tag matrix. Read it through `app.corpus.view.View`."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from app.arrays import Ints
from app.corpus.columns import Column, Ragged, Tally, tally
from app.corpus.lexicon import Lexicon
from app.corpus.postings import Postings
from app.corpus.terms import terms_of
from app.corpus.video import Audience, Video
from app.text import hashes

_BATCH = 20_000


class Card(NamedTuple):
    """The part of a row that is not numeric."""

    time: float
    id: str
    owner: str
    title: str
    concept: str


class Corpus:
    """Rows are only appended: an edit retires a row and adds another. Not thread-safe.

    Private videos have rows, but are in no postings, so no statistic of the site holds them.
    """

    def __init__(self, videos: Iterable[Video] = ()) -> None:
        self.lexicon = Lexicon()
        self.cards: list[Card] = []
        self.row_of: dict[str, int] = {}
        self.subscriptions: dict[str, Sequence[str]] = {}
        self.times = Column(np.float64)
        self.owners = Column(np.int32)
        self.audiences = Column(np.int8)
        self.id_hashes = Column(np.uint32)
        self.channel_hashes = Column(np.uint32)
        self.spellings = Ragged()
        self.terms = Ragged()

        self.owner_numbers: dict[str, int] = {}
        self.histories: dict[str, array[int]] = {}
        """Each owner's rows, oldest first."""
        self.timeline = array("i")
        """The rows that are not private, oldest first."""
        self.in_time_order = True
        """Whether row numbers rise with time, so that a row can stand for a moment."""

        self.by_tag = Postings()
        self.public_by_tag = Postings()
        self.first_uses = Postings()
        """For each tag, the first row of each uploader who has used it."""
        self.by_spelling = Postings()
        self.by_term = Postings()
        self.tag_totals = Column(np.int32)
        self.tag_totals.extend(np.zeros(len(self.lexicon)))
        self.derived: dict[Any, Any] = {}
        """What views have worked out about the whole site. Emptied by every change."""
        self.own_tallies: dict[str, Tally] = {}

        stream = iter(videos)
        while batch := list(islice(stream, _BATCH)):
            self.put(batch)
        for postings in (self.by_tag, self.public_by_tag, self.first_uses, self.by_spelling, self.by_term):
            postings.compact()

    def put(self, videos: Sequence[Video]) -> None:
        """Add videos with distinct ids, replacing those that are already here."""
        self.remove([video.id for video in videos])
        if not videos:
            return
        first = len(self.cards)
        spellings = [[self.lexicon.add(tag) for tag in video.tags] for video in videos]
        flat = np.array([spelling for row in spellings for spelling in row], np.int64)
        self.spellings.extend(flat, [len(row) for row in spellings])
        folded = iter(self.lexicon.names(self.lexicon.tags_of(flat)))
        terms = [terms_of(video, list(islice(folded, len(video.tags)))) for video in videos]
        self.terms.extend(np.concatenate(terms), [len(row) for row in terms])
        self.tag_totals.extend(np.zeros(len(self.lexicon) - len(self.tag_totals.values)))

        self.times.extend([video.time for video in videos])
        self.owners.extend([self.owner_numbers.setdefault(v.owner, len(self.owner_numbers)) for v in videos])
        self.audiences.extend(np.zeros(len(videos)))
        self.id_hashes.extend(hashes(video.id for video in videos))
        self.channel_hashes.extend(hashes(video.channel for video in videos))
        self.in_time_order &= bool((np.diff(self.times.values[max(first - 1, 0) :]) >= 0).all())
        for row, video in enumerate(videos, first):
            self.cards.append(Card(video.time, video.id, video.owner, video.title, video.concept))
            self.row_of[video.id] = row
            self.own_tallies.pop(video.owner, None)
            self._insert(self.histories.setdefault(video.owner, array("i")), row)
            if video.audience >= Audience.UNSTATED:
                self._insert(self.timeline, row)
        self._set_audiences(np.arange(first, len(self.cards)), np.array([v.audience for v in videos]))

    def remove(self, video_ids: Iterable[str]) -> None:
        rows = [self.row_of.pop(video_id) for video_id in video_ids if video_id in self.row_of]
        for row in rows:
            self.own_tallies.pop(self.cards[row].owner, None)
            self._withdraw(self.histories[self.cards[row].owner], row)
            if self.audiences.values[row] >= Audience.UNSTATED:
                self._withdraw(self.timeline, row)
        if rows:
            self._set_audiences(np.array(rows), np.full(len(rows), Audience.NOBODY))

    def newest_tagged(self, most: int) -> list[str]:
        """The ids of the last videos to arrive with tags, private ones too, in order."""
        rows = np.flatnonzero(self.audiences.values != Audience.NOBODY)
        return [self.cards[row].id for row in rows[self.spellings.lengths(rows) > 0][-most:].tolist()]

    def _insert(self, rows: "array[int]", row: int) -> None:
        if not rows or self.cards[rows[-1]] < self.cards[row]:
            rows.append(row)
        else:
            insort(rows, row, key=self.cards.__getitem__)

    def _withdraw(self, rows: "array[int]", row: int) -> None:
        del rows[bisect_left(rows, self.cards[row], key=self.cards.__getitem__)]

    def _set_audiences(self, rows: Ints, audiences: Ints) -> None:
        """Bring the postings in line with rows that all appear, or all disappear."""
        appear = bool(audiences.any())
        change = Postings.add if appear else Postings.remove
        held = audiences if appear else self.audiences.values[rows]
        shared, public = rows[held >= Audience.UNSTATED], held[held >= Audience.UNSTATED] == Audience.PUBLIC
        at, spellings = self.spellings.take(shared)
        tags = self.lexicon.tags_of(spellings)
        touched = tally(tags)[0], self.owners.values[shared]

        before = self._first_uses(*touched)
        self.audiences.values[rows] = audiences
        change(self.by_tag, tags, shared[at])
        change(self.public_by_tag, tags[public[at]], shared[at][public[at]])
        change(self.by_spelling, spellings, shared[at])
        np.add.at(self.tag_totals.values, tags, 1 if appear else -1)
        after = self._first_uses(*touched)
        self.first_uses.remove(*np.divmod(np.setdiff1d(before, after, assume_unique=True), 1 << 31))
        self.first_uses.add(*np.divmod(np.setdiff1d(after, before, assume_unique=True), 1 << 31))

        at, terms = self.terms.take(shared)
        change(self.by_term, terms, shared[at])
        self.derived.clear()

    def _first_uses(self, tags: Ints, owners: Ints) -> Ints:
        """`tag << 31 | row` for the first live row of each of these owners with each of these tags."""
        at, rows = self.by_tag.rows(tags)
        wanted = np.isin(self.owners.values[rows], owners) & (self.audiences.values[rows] != Audience.NOBODY)
        used, rows = tags[at[wanted]], rows[wanted]
        _, first = np.unique(used << 31 | self.owners.values[rows], return_index=True)
        keys: Ints = used[first] << 31 | rows[first]
        return keys
