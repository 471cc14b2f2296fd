"""The site's videos as a sparse video × tag matrix. Read it through `app.corpus.view.View`."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from sys import intern
from typing import Any

import numpy as np

from app.corpus.columns import Column, Ragged
from app.corpus.ids import IdSums, is_in
from app.corpus.lexicon import Lexicon
from app.corpus.merges import Merges
from app.corpus.postings import CountedPostings, Postings, keys_of, parts_of
from app.corpus.terms import terms_of
from app.corpus.video import Audience, Video
from app.language.tags import fold
from app.language.text import hashes
from app.runtime.arrays import Ints
from app.runtime.batches import batches

_BATCH = 5_000  # videos; it bounds the memory that a load takes beyond its result


class Corpus:
    """Rows are only appended: an edit retires a row and adds another. Not thread-safe.

    Private videos have rows, but are in no postings, so no statistic of the site holds them.
    A row has the preferred tag in place of a merged one.
    """

    def __init__(self, videos: Iterable[Video] = (), merges: Merges | None = None) -> None:
        self.lexicon = Lexicon()
        self.lexicon.merges = merges or Merges()
        self.merged_rows: dict[str, array[int]] = {}
        """For each merged tag, the rows that were given it. Retired ones are among them."""
        self.outdated: set[str] = set()
        """The ids of the videos that must be `put` again."""
        self.row_of: dict[str, int] = {}
        self.subscriptions: dict[str, Sequence[str]] = {}
        self.subscribed_at: dict[tuple[str, str], float] = {}
        """By user and channel. Only a replay needs it."""
        self.ids: list[str] = []
        self.titles: list[str] = []
        self.concepts: list[str] = []
        self.times = Column(np.float64)
        self.owners = Column(np.int32)
        self.audiences = Column(np.int8)
        self.id_hashes = Column(np.uint32)
        self.channel_hashes = Column(np.uint32)
        self.spellings = Ragged()
        self.terms = Ragged()

        self.owner_numbers: dict[str, int] = {}
        self.histories: list[array[int]] = []
        """Each owner's rows, oldest first."""
        self.timeline = array("i")
        """The rows that are not private, oldest first."""
        self.in_time_order = True
        """Whether row numbers rise with time, so that a row can stand for a moment."""
        self.derived: dict[Any, Any] = {}
        """What views have worked out about the whole site. Emptied by every change."""
        self.own_tag_sums: dict[int, IdSums] = {}

        for batch in batches(videos, _BATCH):
            self._append(batch)
        shared = self._shared(np.arange(len(self.ids)))
        parts = np.array_split(shared, count := len(shared) // _BATCH + 1)
        self.by_term = Postings(map(self._term_keys, parts))
        self.by_spelling = Postings(map(self._spelling_keys, parts))
        self.by_tag = CountedPostings(map(self._tag_keys, parts))
        self.public_by_tag = CountedPostings(map(self._public_tag_keys, parts))
        groups = self.owners.values[shared] % count
        self.first_uses, self.first_spellings = (
            CountedPostings(self._first_of(keys(shared[groups == group])) for group in range(count))
            for keys in (self._tag_keys, self._spelling_keys)
        )
        """For each tag, and for each spelling, the first row of each uploader who has used it."""

    def put(self, videos: Sequence[Video]) -> None:
        """Add videos with distinct ids, replacing those that are already here."""
        self.remove([video.id for video in videos])
        if videos:
            self._post(self._append(videos), appear=True)

    def remove(self, video_ids: Iterable[str]) -> None:
        rows = [self.row_of.pop(video_id) for video_id in video_ids if video_id in self.row_of]
        for row in rows:
            self.outdated.discard(self.ids[row])
            for listed in self._lists_of(row):
                del listed[bisect_left(listed, self._order(row), key=self._order)]
        if rows:
            self._post(np.array(rows), appear=False)
            self.audiences.values[rows] = Audience.NOBODY

    def follow(self, merges: Merges) -> None:
        """Change the merges. The videos that this concerns become `outdated`."""
        changed = self.lexicon.merges.differences(merges)
        newly = self.lexicon.ids(tag for tag in changed if tag not in self.lexicon.merges)
        private = np.flatnonzero(self.audiences.values == Audience.OWNER)
        at, spellings = self.spellings.take(private)
        rows = np.concatenate(
            [
                self.by_tag.rows(newly)[1],
                private[at[is_in(self.lexicon.tags_of(spellings), newly)]],
                *(self.merged_rows.pop(tag, array("i")) for tag in changed),
            ]
        )
        self.lexicon.merges = merges
        self.derived.clear()
        present = rows[self.audiences.values[rows] != Audience.NOBODY]
        self.outdated.update(map(self.ids.__getitem__, present.tolist()))

    def newest_tagged(self, most: int) -> list[str]:
        """The ids of the last videos to arrive with tags, private ones too, in order."""
        rows = np.flatnonzero(self.audiences.values != Audience.NOBODY)
        return [self.ids[row] for row in rows[self.spellings.lengths(rows) > 0][-most:].tolist()]

    def rows_of_owners(self, numbers: Iterable[int]) -> Ints:
        return np.frombuffer(b"".join(map(self.histories.__getitem__, numbers)), np.int32).astype(np.int64)

    # Rows

    def _append(self, videos: Sequence[Video]) -> Ints:
        first, merges = len(self.ids), self.lexicon.merges
        merged = [[tag for tag in map(fold, v.tags) if tag in merges] for v in videos] if merges else []
        for row, tags in enumerate(merged, first):
            for tag in tags:
                self.merged_rows.setdefault(tag, array("i")).append(row)
        if merges:
            videos = [merges.applied_to(v) if tags else v for v, tags in zip(videos, merged, strict=True)]
        lengths = [len(video.tags) for video in videos]
        spellings = self.lexicon.add(tag for video in videos for tag in video.tags)
        self.spellings.extend(spellings, lengths)
        tagged = np.arange(len(videos)).repeat(lengths)
        at, terms = terms_of(videos, tagged, self.lexicon.tags_of(spellings), merged, self.lexicon)
        self.terms.extend(terms, np.bincount(at, minlength=len(videos)))

        self.ids += [video.id for video in videos]
        self.titles += [video.title for video in videos]
        self.concepts += [intern(video.concept) for video in videos]
        self.times.extend([video.time for video in videos])
        self.owners.extend([self.owner_numbers.setdefault(v.owner, len(self.owner_numbers)) for v in videos])
        self.audiences.extend([video.audience for video in videos])
        self.id_hashes.extend(hashes(video.id for video in videos))
        self.channel_hashes.extend(hashes(video.channel for video in videos))
        self.in_time_order &= bool((np.diff(self.times.values[max(first - 1, 0) :]) >= 0).all())
        self.histories += [array("i") for _ in range(len(self.owner_numbers) - len(self.histories))]
        for row, video in enumerate(videos, first):
            self.row_of[video.id] = row
            for listed in self._lists_of(row):
                if listed and self._order(listed[-1]) > (video.time, video.id):
                    insort(listed, row, key=self._order)
                else:
                    listed.append(row)
        return np.arange(first, len(self.ids))

    def _order(self, row: int) -> tuple[float, str]:
        return self.times.item(row), self.ids[row]

    def _lists_of(self, row: int) -> "list[array[int]]":
        history = self.histories[self.owners.item(row)]
        return [history, self.timeline] if self.audiences.item(row) >= Audience.UNSTATED else [history]

    def _shared(self, rows: Ints) -> Ints:
        return rows[self.audiences.values[rows] >= Audience.UNSTATED]

    # Postings

    def _term_keys(self, rows: Ints) -> Ints:
        at, terms = self.terms.take(rows)
        return keys_of(terms, rows[at])

    def _spelling_keys(self, rows: Ints) -> Ints:
        at, spellings = self.spellings.take(rows)
        return keys_of(spellings, rows[at])

    def _tag_keys(self, rows: Ints) -> Ints:
        at, spellings = self.spellings.take(rows)
        return keys_of(self.lexicon.tags_of(spellings), rows[at])

    def _public_tag_keys(self, rows: Ints) -> Ints:
        return self._tag_keys(rows[self.audiences.values[rows] == Audience.PUBLIC])

    def _first_of(self, tag_keys: Ints) -> Ints:
        """The one with the lowest row, for each tag and uploader."""
        tags, rows = parts_of(ordered := np.sort(tag_keys))
        first: Ints = ordered[np.unique(keys_of(tags, self.owners.values[rows]), return_index=True)[1]]
        return first

    def _post(self, rows: Ints, appear: bool) -> None:
        """Bring the postings in line with rows that all appear, or all disappear."""
        self.derived.clear()
        owners = set(self.owners.values[rows].tolist())
        for owner in owners:
            self.own_tag_sums.pop(owner, None)
        if not len(rows := self._shared(rows)):
            return
        keyed: list[tuple[Postings, Callable[[Ints], Ints]]] = [
            (self.by_term, self._term_keys),
            (self.by_spelling, self._spelling_keys),
            (self.by_tag, self._tag_keys),
            (self.public_by_tag, self._public_tag_keys),
        ]
        for postings, keys in keyed:
            (postings.add if appear else postings.remove)(keys(rows))

        others = self._shared(self.rows_of_owners(owners))
        others = others[~is_in(others, rows)]
        for firsts, keys in ((self.first_uses, self._tag_keys), (self.first_spellings, self._spelling_keys)):
            changed, rest = keys(rows), keys(others)
            rest = rest[is_in(parts_of(rest)[0], parts_of(changed)[0])]
            without, with_them = self._first_of(rest), self._first_of(np.concatenate([rest, changed]))
            before, after = (without, with_them) if appear else (with_them, without)
            firsts.remove(before[~is_in(before, after)])
            firsts.add(after[~is_in(after, before)])
