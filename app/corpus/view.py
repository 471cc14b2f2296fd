"""The one place that applies time, privacy and deletion."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, starmap
from typing import TypeVar
from unicodedata import is_normalized

import numpy as np
import regex

from app.corpus.corpus import Corpus
from app.corpus.ids import IdSums, contenders, distinct_ids, is_in, look_up, numbered, sum_by_id
from app.corpus.postings import ALL_ROWS, keys_of, parts_of
from app.corpus.video import Audience
from app.language.text import hashes
from app.runtime.arrays import Floats, Ints, Mask

COMMON = 3
"""Uploaders who must use a tag before videos of unstated visibility lend it to others."""
_NEARLY_ALL, _SURVEYED = 0.9, 20_000
_LONG_HISTORY = 500
_WIDESPREAD = 200  # videos; a term that has more is counted without a look at each
_ODD_CAPITALS = regex.compile(r"\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}|\p{Lu}{5}")
_SARA_AM = str.maketrans("", "", "\u0e33\u0eb3")  # everyday Thai and Lao vowels, which NFKC splits
T = TypeVar("T")


def are_few(owners: Ints) -> bool:
    return len(owners) > 0 and bool(
        np.sort(np.bincount(owners))[1 - COMMON :].sum() >= _NEARLY_ALL * len(owners)
    )


def _may_spread(spelling: str, is_common: bool) -> bool:
    """Whether others are shown it: never in fancy letters, and with odd capitals only if it is common."""
    return is_normalized("NFKC", spelling.translate(_SARA_AM)) and (
        is_common or not _ODD_CAPITALS.search(spelling)
    )


class View:
    """What `viewer` may learn from videos published before `before`, other than video `without`.

    Counts over the site are the same for every viewer, and never hold a private video. A view
    is valid until the corpus changes.
    """

    def __init__(
        self, corpus: Corpus, viewer: str, before: float | None = None, without: str | None = None
    ) -> None:
        if before is not None and not corpus.in_time_order:
            raise ValueError("only a corpus that was loaded in time order can be seen as it once was")
        self.viewer = viewer
        self.lexicon = corpus.lexicon
        self.merges = corpus.lexicon.merges
        self._corpus = corpus
        self._audiences = corpus.audiences.values
        self._owners = corpus.owners.values
        self._viewer_number = corpus.owner_numbers.get(viewer, -1)
        self._cut = ALL_ROWS if before is None else int(corpus.times.values.searchsorted(before))
        self._without = corpus.row_of.get(without or "", -1)
        self._limits = before, without
        self._is_whole = before is None and self._without < 0
        self._discounts = (
            0 <= self._without < self._cut and self._audiences[self._without] >= Audience.UNSTATED
        )

    # Videos

    def _newest(self, rows: "array[int]", most: int = ALL_ROWS) -> Ints:
        stop = len(rows) if self._cut == ALL_ROWS else bisect_left(rows, self._cut)
        found = np.frombuffer(rows, np.int32)[max(stop - most - 1, 0) : stop][::-1].astype(np.int64)
        return found.compress(found != self._without)[:most]

    @cached_property
    def own(self) -> Ints:
        """The viewer's videos, newest first."""
        number = self._viewer_number
        return self._newest(self._corpus.histories[number] if number >= 0 else array("i"))

    @cached_property
    def size(self) -> int:
        """Videos on the site that are not private."""
        timeline = self._corpus.timeline
        return (len(timeline) if self._cut == ALL_ROWS else bisect_left(timeline, self._cut)) - int(
            self._discounts
        )

    @cached_property
    def is_library(self) -> bool:
        """Whether one or two accounts have nearly all the videos that are not private."""
        return are_few(self.owners(self.newest(_SURVEYED)))

    def library_uses(self, tags: Ints) -> Ints:
        """For each tag, the videos that show it to the viewer. A nameless view counts them all."""
        if not self.viewer:
            return self._corpus.by_tag.count(tags, self._cut)
        uses: Ints = np.maximum(self.usage(tags)[0], self.own_uses(tags).astype(int))
        return uses

    def newest(self, most: int) -> Ints:
        return self._newest(self._corpus.timeline, most)

    @property
    def subscriptions(self) -> Sequence[str]:
        followed, times = self._corpus.subscriptions.get(self.viewer, ()), self._corpus.subscribed_at
        if (before := self._limits[0]) is None:
            return followed
        return [channel for channel in followed if times.get((self.viewer, channel), -np.inf) < before]

    @cached_property
    def subscribed(self) -> Ints:
        """The videos of the accounts that the viewer follows."""
        numbers = self._corpus.owner_numbers
        rows = self._corpus.rows_of_owners(numbers[one] for one in self.subscriptions if one in numbers)
        return rows[self._shared(rows)]

    def _shared(self, rows: Ints) -> Mask:
        shared: Mask = self._audiences[rows] >= Audience.UNSTATED.value
        return shared if self._is_whole else shared & (rows < self._cut) & (rows != self._without)

    def is_own(self, rows: Ints) -> Mask:
        own: Mask = self._owners[rows] == self._viewer_number
        return own

    def rows_of(self, video_ids: Iterable[str]) -> tuple[Ints, Ints]:
        """The videos among these that inform the viewer: their positions, and their rows."""
        rows = np.array([self._corpus.row_of.get(video_id, -1) for video_id in video_ids], np.int64)
        at = np.flatnonzero((rows >= 0) & (rows < self._cut) & (rows != self._without))
        at = at[self._shared(rows[at]) | self.is_own(rows[at])]
        return at, rows[at]

    def is_known(self, rows: Ints) -> Mask:
        """Whether the viewer may know each video's id, title and uploader."""
        known: Mask = (self._audiences[rows] == Audience.PUBLIC.value) | self.is_own(rows)
        return known

    def titles(self, rows: Ints) -> list[str]:
        """Empty where the viewer may not know it."""
        known = zip(rows.tolist(), self.is_known(rows).tolist(), strict=True)
        return [self._corpus.titles[row] if is_known else "" for row, is_known in known]

    def in_channel(self, rows: Ints, channel: str) -> Mask:
        same: Mask = self._corpus.channel_hashes.values[rows] == hashes([channel])[0]
        return same

    def concepts(self, rows: Ints) -> list[str]:
        return [self._corpus.concepts[row] for row in rows.tolist()]

    def owners(self, rows: Ints) -> Ints:
        """A number for each row's uploader."""
        return self._owners[rows].astype(np.int64)

    def times(self, rows: Ints) -> Floats:
        times: Floats = self._corpus.times.values[rows]
        return times

    def best_rows(self, rows: Ints, scores: Floats, most: int) -> Ints:
        """Positions of the highest scores; among equals, the newest first."""
        at = contenders(scores := scores.astype(np.float32), most)
        ties = self._corpus.id_hashes.values[rows[at]], -self.times(rows[at])
        return at[np.lexsort((*ties, -scores[at]))[:most]]

    # Tags

    def tags_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """The tags that these videos lend the viewer, beside the position of their video."""
        at, spellings = self._corpus.spellings.take(rows)
        tags = self.lexicon.tags_of(spellings)
        if (known := self.is_known(rows)).all():
            return at, tags
        distinct, numbers = numbered(tags)
        lent = known[at] | (self._all_uploaders(distinct) >= COMMON)[numbers]
        return at[lent], tags[lent]

    def votes(self, rows: Ints, weights: Floats | None = None) -> tuple[Ints, Floats]:
        """Each tag of these videos, with the summed weight of the videos that have it."""
        at, tags = self.tags_of(rows)
        return sum_by_id(tags, None if weights is None else weights[at])

    @cached_property
    def own_tags(self) -> IdSums:
        """The viewer's tags, newest video first. A long history is tallied once for each change to it."""
        kept = self._corpus.own_tag_sums if self._is_whole and len(self.own) > _LONG_HISTORY else {}
        if self._viewer_number not in kept:
            kept[self._viewer_number] = IdSums.of(self.tags_of(self.own)[1])
        return kept[self._viewer_number]

    def own_uses(self, tags: Ints) -> Floats:
        """For each tag, the viewer's videos that have it."""
        return look_up(self.own_tags.ids, self.own_tags.sums, tags)

    def rows_with(self, tags: Ints) -> tuple[Ints, Ints]:
        """The site's videos with each tag, beside the position of the tag."""
        at, rows = self._corpus.by_tag.rows(tags, self._cut)
        lent = (self._audiences[rows] == Audience.PUBLIC) | (self._all_uploaders(tags) >= COMMON)[at]
        keep = self._shared(rows) & lent
        return at[keep], rows[keep]

    def _all_uploaders(self, tags: Ints) -> Ints:
        counts = self._corpus.first_uses.count(tags, self._cut)
        return counts - is_in(tags, self._only_use) if self._discounts else counts

    def usage(self, tags: Ints) -> tuple[Ints, Ints]:
        """For each tag, the site's videos that have it, and the uploaders who use it."""
        uploaders = self._all_uploaders(tags)
        videos = self._corpus.by_tag.count(tags, self._cut)
        public = self._corpus.public_by_tag.count(tags, self._cut)
        if self._discounts:
            left_out = is_in(tags, self._left_out_tags)
            videos -= left_out
            public -= left_out & (self._audiences[self._without] == Audience.PUBLIC)
        # A rare tag that is on both public and unstated videos is known to have one public uploader.
        hidden = (uploaders < COMMON) & (public < videos)
        return np.where(hidden, public, videos), np.where(hidden, np.minimum(public, 1), uploaders)

    def common(self, tags: Sequence[str]) -> set[str]:
        """Those of these folded tags that several uploaders use."""
        return set(compress(tags, self.usage(self.lexicon.ids(tags))[1] >= COMMON))

    def visible(self, tags: Sequence[str]) -> set[str]:
        """Those of these folded tags that the viewer uses, or that some video lends them."""
        ids = self.lexicon.ids(tags)
        return set(compress(tags, self.usage(ids)[0] + self.own_uses(ids) > 0))

    def not_private(self, tags: Sequence[str]) -> set[str]:
        """Those of the `visible` tags that are not only on the viewer's private videos."""
        ids = self.lexicon.ids(tags)
        return set(compress(tags, (self.usage(ids)[0] > 0) | is_in(ids, self._own_shared_tags)))

    @cached_property
    def _own_shared_tags(self) -> Ints:
        return np.unique(self.tags_of(self.own[self._shared(self.own)])[1])

    @cached_property
    def _left_out_tags(self) -> Ints:
        return self.lexicon.tags_of(self._corpus.spellings.take(np.array([self._without]))[1])

    @cached_property
    def _only_use(self) -> Ints:
        """Tags that the uploader of the left-out video has used on no other."""
        at, rows = self._corpus.by_tag.rows(self._left_out_tags, self._cut)
        again = self._shared(rows) & (self._owners[rows] == self._owners[self._without])
        return np.delete(self._left_out_tags, at[again])

    def knows_merged(self, tag: str) -> bool:
        """Whether a merged tag would be `visible` if it were one of its own."""
        rows = np.array(self._corpus.merged_rows.get(tag, ()), np.int64)
        rows = rows[self._audiences[rows] != Audience.NOBODY]
        uploaders = distinct_ids(self.owners(rows[self._shared(rows)]))
        return bool(self.is_known(rows).any()) or len(uploaders) >= COMMON

    def popular(
        self, most: int, among: Ints | None = None, by_uploaders: bool = False
    ) -> tuple[Ints, Floats]:
        """The site's most used tags, with their videos or uploaders."""
        matching = np.arange(len(self.lexicon)) if among is None else among
        postings = self._corpus.first_uses if by_uploaders else self._corpus.by_tag
        totals = postings.count(matching)  # never below what any view counts
        shortlist = 2 * most
        while True:
            at = contenders(totals, shortlist)
            tags, uses = matching[at], self.usage(matching[at])[by_uploaders].astype(float)
            if len(at) < shortlist or (uses >= totals[at].min()).sum() >= most:
                best = self.best_tags(tags, uses, most)
                return tags[best], uses[best]
            shortlist *= 8

    def of_site(self, work_out: Callable[["View"], T]) -> T:
        """What a stranger's view gives. While the corpus stands still, it is worked out once."""
        stranger = View(self._corpus, "", *self._limits)
        if not self._is_whole:
            return work_out(stranger)
        if work_out not in self._corpus.derived:
            self._corpus.derived[work_out] = work_out(stranger)
        result: T = self._corpus.derived[work_out]
        return result

    def best_tags(self, tags: Ints, scores: Floats, most: int) -> Ints:
        """Positions of the highest scores above 0, best first."""
        at = contenders(scores := scores.astype(np.float32), most)
        return at[np.lexsort((self.lexicon.hashes(tags[at]), -scores[at]))[:most]]

    def spelled(self, tags: Sequence[str]) -> list[str | None]:
        """The viewer's latest spelling of each folded tag, else that of most uploaders, else `None`.

        A preferred tag is spelled as the operator wrote it.
        """
        ids = self.lexicon.ids(tags)
        used = self.own_uses(ids) > 0
        spellings = np.concatenate([self._site_spellings(ids[~used]), self._own_spellings(ids[used])])
        chosen = dict(
            zip(self.lexicon.tags_of(spellings).tolist(), self.lexicon.names(spellings), strict=True)
        )
        preferred = map(self.merges.spellings.get, map(self.merges.preferred, tags))
        return [fixed or chosen.get(tag) for fixed, tag in zip(preferred, ids.tolist(), strict=True)]

    def _site_spellings(self, tags: Ints) -> Ints:
        """The most common last. A video that does not lend a tag does not lend its spelling either."""
        variants = np.fromiter(chain.from_iterable(map(self.lexicon.spellings, tags.tolist())), np.int64)
        counts = self._corpus.first_spellings.count(variants, self._cut)
        rare = np.flatnonzero(self._all_uploaders(self.lexicon.tags_of(variants)) < COMMON)
        at, rows = self._corpus.by_spelling.rows(variants[rare], self._cut)
        public = self._shared(rows) & (self._audiences[rows] == Audience.PUBLIC)
        uses = distinct_ids(keys_of(at[public], self.owners(rows[public])))
        counts[rare] = np.bincount(parts_of(uses)[0], minlength=len(rare))
        spellings = zip(self.lexicon.names(variants), (counts >= COMMON).tolist(), strict=True)
        counts *= np.fromiter(starmap(_may_spread, spellings), bool)
        return variants[self.best_tags(variants, counts.astype(float), len(variants))][::-1]

    def _own_spellings(self, tags: Ints) -> Ints:
        """From the viewer's latest video with each of these tags of theirs, the newest last."""
        places = self.own_tags.firsts[self.own_tags.ids.searchsorted(tags)]
        latest = np.cumsum(self._corpus.spellings.lengths(self.own)).searchsorted(places, "right")
        return self._corpus.spellings.take(self.own[distinct_ids(latest)])[1][::-1]

    # Text

    def terms_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """The terms that these videos lend the viewer, beside the position of their video."""
        at, terms = self._corpus.terms.take(rows)
        if (lent := self.is_known(rows)[at]).all():
            return at, terms
        distinct, numbers = numbered(terms[~lent])
        lent[~lent] = (self._withheld(distinct) == 0)[numbers]
        return at[lent], terms[lent]

    def term_totals(self, rows: Ints) -> Ints:
        return self._corpus.terms.lengths(rows)

    def videos_with_terms(self, terms: Ints) -> Ints:
        counts = self._corpus.by_term.count(terms, self._cut)
        if self._discounts:
            counts -= is_in(terms, self._corpus.terms.take(np.array([self._without]))[1])
        return counts - self._withheld(terms) if self._has_unstated else counts

    def rows_with_terms(self, terms: Ints) -> tuple[Ints, Ints]:
        at, rows, lent = self._term_postings(terms)
        return at[lent], rows[lent]

    @cached_property
    def _has_unstated(self) -> bool:
        return bool((self._audiences == Audience.UNSTATED.value).any())

    def _term_postings(self, terms: Ints) -> tuple[Ints, Ints, Mask]:
        """Videos of unstated visibility lend a term only if those of several uploaders have it."""
        at, rows = self._corpus.by_term.rows(terms, self._cut)
        at, rows = at[keep := self._shared(rows)], rows[keep]
        unstated = self._audiences[rows] == Audience.UNSTATED.value
        uses = distinct_ids(at[unstated].astype(np.int64) << 32 | self.owners(rows[unstated]))
        return at, rows, ~unstated | (np.bincount(uses >> 32, minlength=len(terms)) >= COMMON)[at]

    def _withheld(self, terms: Ints) -> Ints:
        """For each term, the videos that have it and do not lend it."""
        rare = np.flatnonzero(self._corpus.by_term.count(terms, self._cut) <= _WIDESPREAD)
        at, _, lent = self._term_postings(terms[rare])
        return np.bincount(rare[at[~lent]], minlength=len(terms))
