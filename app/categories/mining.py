"""Finds is-a pairs in English text by Hearst's patterns (section 3.3)."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import takewhile

from app.categories.pairs import Pair, Pattern
from app.classifiers.labels import FUNCTION_WORDS
from app.language.tags import fold
from app.runtime.extras import needing_extra

with needing_extra("Mining text"):
    from textblob.en import parser

_PATTERNS = {
    "such as": Pattern.SUCH_AS,
    "including": Pattern.INCLUDING,
    "e.g.": Pattern.FOR_EXAMPLE,
    "like": Pattern.LIKE,
}
_CUE = re.compile(r"(?<=\w),?(?: | ?\()(such as|including|e\.g\.|like)[,:]? ", re.IGNORECASE)
_WORDS_BEFORE = re.compile(r"(?:[^\W_][\w'’-]* ){0,5}[^\W_][\w'’-]*$")
_LIST_END = re.compile(r"(?<!\b[A-Z])\.(?!\w)|[;:!?()\[\]\"“”|]| [-–—]+ |--")
_SEPARATOR = re.compile(r",? (?:and|or|&) |, ?")
_ARTICLE = re.compile(r"(?:the|an?) ", re.IGNORECASE)
_REACH = 200  # characters
_LONGEST_CATEGORY = 3
_LONGEST_INSTANCE = 5
_NO_MODIFIERS = frozenset(
    ["other", "many", "several", "various", "certain", "such", "few", "numerous", "different", "more", "most"]
)


def _category(before: str) -> str | None:
    """The adjectives and nouns that end the text, if the last is a plural noun."""
    if not (found := _WORDS_BEFORE.search(before)):
        return None
    (head, tag), *earlier = reversed(parser.find_tags(found[0].lower().split()))
    if tag != "NNS" or not head.isalpha():
        return None
    modifiers = takewhile(
        lambda pair: pair[1] in ("JJ", "NN") and pair[0].isalpha() and pair[0] not in _NO_MODIFIERS, earlier
    )
    return fold(" ".join(reversed([head, *(word for word, _ in modifiers)][:_LONGEST_CATEGORY])))


def _instances(after: str, known: Container[str]) -> Iterator[str]:
    """The known items of the list that begins the text, as written. An item must be known as a whole."""
    listing = _LIST_END.split(after, maxsplit=1)[0]
    items, separators = _SEPARATOR.split(listing), _SEPARATOR.findall(listing)
    last = next((at + 1 for at, separator in enumerate(separators) if separator.strip(", ")), len(items))
    for item in map(str.strip, items[: last + 1]):
        if item.count(" ") >= _LONGEST_INSTANCE:
            return  # the sentence has moved on
        for written in (item, _ARTICLE.sub("", item, count=1) if _ARTICLE.match(item) else item):
            if fold(written) in known and _is_noun_phrase(written):
                yield written
                break


def _is_noun_phrase(written: str) -> bool:
    """Sites have tags such as "this" and "more", which follow "like" all the time."""
    last = written.rpartition(" ")[2]
    if last.lower() in FUNCTION_WORDS | _NO_MODIFIERS:
        return False
    return last[0].isupper() or parser.find_tags([last])[0][1].startswith(("NN", "VBG"))


def mine(texts: Iterable[str], known: Container[str]) -> list[Pair]:
    """The pairs whose instance, folded, is `known`. Only the few words around a cue are ever tagged."""
    patterns: dict[tuple[str, str], int] = defaultdict(int)
    counts: Counter[tuple[str, str]] = Counter()
    capitalised: Counter[tuple[str, str]] = Counter()
    for text in texts:
        text = " ".join(text.split())
        for cue in _CUE.finditer(text):
            instances = list(_instances(text[cue.end() : cue.end() + _REACH], known))
            if instances and (category := _category(text[max(cue.start() - _REACH // 2, 0) : cue.start()])):
                for written in instances:
                    key = fold(written), category
                    patterns[key] |= _PATTERNS[cue[1].lower()].value
                    counts[key] += 1
                    capitalised[key] += written != written.lower()
    return [Pair(*key, count, patterns[key], 2 * capitalised[key] > count) for key, count in counts.items()]
