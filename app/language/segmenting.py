"""A text's words, in the stretches that a phrase may not leave."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from app.language.forms import base_form, folded_word
from app.language.function_words import function_words
from app.language.korean import split_korean
from app.language.scripts import language_of

_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_SPACELESS}]"
_LETTERS = rf"{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d\xad--\ufe0f\u20e3]*+"
_JOINER = r"""
    [-‐‑'’ʼ&·] | (?<=\d)[,:](?=\d) | (?<=\b\p{Lu})\+(?=\p{Lu}\b)
    | \.(?!\p{Lu}\p{Ll}|\p{Hangul})(?<!\p{Hangul}\.)(?!(?<=\d\.)\p{L}{2})
    | (?<=\b[\p{Lu}\d]{1,3})/(?=[\p{Lu}\d]{1,3}\b) | (?<=\b\w\w?)/(?=\w\b)
"""
_ABBREVIATION = r"(?i:mrs?|ms|drs?|prof|st|ste|mt|vs|ft|feat|prod|ep|vol|nr|jr|sra?|dra|bzw|ca|pt)|\p{Lu}"
_TOKEN = regex.compile(
    rf"""
    (?<![\p{{Latin}}\d&/](?<![#＃]\w+))[#＃](?P<hashtag>(?=[\d_]*+\p{{L}})[\w--\ufe0f\u20e3]+)
    | (?P<spaceless>(?:[{_SPACELESS}--\p{{P}}]\p{{M}}*)+)
    | (?P<word>(?:\p{{L}}\.){{2,}}+(?!\w) | ['’]?[nN]['’](?!\w) | ^&$
        | (?:(?<![\w.])\.(?=(?i:net)\b))? {_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+
          (?:(?<=\p{{L}})\+\+|(?<=\b\p{{L}})[#♯](?!\p{{Latin}})|(?<=\w)[+%](?!\w))?)
    | (?P<filler>(?<=\b(?:{_ABBREVIATION}))\.(?!\.)|(?<=[sn])['’]$|[_\u200b®™]|(?<=\p{{Katakana}}ー?)[・＝])
    | .
    """.replace("[#", r"[\#"),
    regex.V1 | regex.X | regex.S,
)
_CHUNK = regex.compile(r"\S{1,1000}|[\n\r\t\v\f\x85\u2028\u2029]")
_HANGUL = regex.compile(r"\p{Hangul}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LONE_HIRAGANA = regex.compile(r"\p{Hiragana}|[っゃゅょんー]\p{Hiragana}*")
_VERB_STEM = regex.compile(r"\p{Han}\p{Hiragana}{0,3}")
_INFLECTION = regex.compile(r"(?![のはがをにでともへやかなだ])\p{Hiragana}|っ\p{Hiragana}+")
_ELISION = regex.compile(
    r"(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|(?:d[ae]|a|ne|su|que)ll|quest)['’ʼ](?=[aeiouyhœæà-ü])", regex.I
)
_ELIDING = ("fr", "it", "ca")
_SUFFIX = regex.compile(
    r"(?<=\w\w|[+#\d])['’ʼ](?:s|(?:l[ae]r)?(?:n?[dt][ae](?:n|ki)?|[yn]?[aeıiuü]|n?[ıiuü]n|y?l[ae]|l[ıiuü]|l[ae]r))$",
    regex.I,
)
"""The English possessive, and the Turkish cases after a name."""
_ANY_SUFFIX = regex.compile(r"(?<=\w\w|\d)['’ʼ]\p{L}+$")
_DOTTED_ORDINALS = ("cs", "da", "de", "fi", "hr", "hu", "no", "pl", "sk", "sl", "tr")
_ORDINAL = regex.compile(r"\d\d?\.")
_CONNECTORS = ("&", "'n'", "n'", "feat", "ft", "vs")
"""Function words in titles of any language."""
_LONGEST_CACHED = 40


class Word(NamedTuple):
    start: int
    end: int
    text: str
    base: str
    """Its folded base form."""
    is_function: bool
    is_hashtag: bool = False


def sentences(text: str, language: str | None) -> list[list[Word]]:
    """The words of each sentence, line or part between marks. A hashtag stands alone."""
    found: list[list[Word]] = [[]]
    for chunk in _CHUNK.finditer(text):
        written, at = chunk[0], chunk.start()
        split = _cached_words if len(written) <= _LONGEST_CACHED else _words
        for word in split(written, language):
            if word:
                if word.is_function and word.text.istitle() and text[at - 2 : at] == ". ":
                    found.append([])  # the dot of an abbreviation may end a sentence too
                found[-1].append(Word(at + word.start, at + word.end, *word[2:]))
            elif found[-1]:
                found.append([])
    return [_with_acronyms(words) for words in found if words]


def segmented(text: str, language: str | None) -> list[Word]:
    """All words of a text, whatever stands between them."""
    return [word for clause in sentences(text, language) for word in clause]


def _with_acronyms(words: list[Word]) -> list[Word]:
    """`IT`, `US` and `WHO` are no function words, unless their neighbours are in capitals too."""
    for at, word in enumerate(words):
        if word.is_function and word.text.isupper() and word.text.isalpha() and len(word.text) > 1:
            around = words[max(at - 1, 0) : at + 2]
            if sum(other.text.isupper() for other in around) == 1 and word.base not in _CONNECTORS:
                words[at] = word._replace(is_function=False)
    return words


def _words(chunk: str, language: str | None) -> tuple[Word | None, ...]:
    """The words between two spaces, with `None` where a stretch ends."""
    words: list[Word | None] = []
    for token in _TOKEN.finditer(chunk):
        kind = token.lastgroup
        if kind == "hashtag":
            word = _word(token[kind], token.start(kind), language, False)
            words += [None, word._replace(is_hashtag=True), None]
        elif kind in ("word", "spaceless"):
            start = token.start()
            reading = "ja" if kind == "spaceless" and _KANA.search(chunk) else language
            for part, is_function in _parts(token[0], kind, reading):
                words.append(_word(part, start, reading, is_function))
                start += len(part)
        elif kind is None and not (language in _DOTTED_ORDINALS and _ORDINAL.fullmatch(chunk)):
            words.append(None)
    return tuple(words)


_cached_words = lru_cache(30_000)(_words)


def _word(text: str, start: int, language: str | None, is_function: bool | None) -> Word:
    folded = folded_word(text)
    language = language_of(folded, language)
    base = folded if is_function else base_form(folded, language)
    if is_function is None:
        is_function = folded in function_words(language) or folded in _CONNECTORS
    return Word(start, start + len(text), text, base, is_function)


def _parts(token: str, kind: str, language: str | None) -> Iterator[tuple[str, bool | None]]:
    """A token's words, each with whether it is a function word, or `None` if the lists must tell."""
    if kind == "spaceless":
        for part in _spaceless_words(token):
            yield part, True if _LONE_HIRAGANA.fullmatch(part) else None
    elif _HANGUL.search(token):
        yield from ((part, is_function or None) for part, is_function in split_korean(token))
    else:
        yield from _without_clitics(token, language)


def _spaceless_words(token: str) -> list[str]:
    """ICU's dictionary lacks the inflections of Japanese verbs, so their kana are put back on the stem."""
    from icu4py.breakers import WordBreaker

    words: list[str] = []
    for part in WordBreaker(token, "und"):
        if words and _INFLECTION.fullmatch(part) and _VERB_STEM.fullmatch(words[-1]):
            words[-1] += part
        else:
            words.append(part)
    return words


def _without_clitics(token: str, language: str | None) -> Iterator[tuple[str, bool | None]]:
    elision = _ELISION.match(token)
    if elision and (language in _ELIDING or token[0] in "lLd"):
        yield elision[0], True
        token = token[elision.end() :]
    suffix = (_ANY_SUFFIX if language in ("tr", "az") else _SUFFIX).search(token)
    if suffix and _is_suffix(token, suffix[0], language):
        yield from ((token[: suffix.start()], None), (suffix[0], True))
    else:
        yield token, None


def _is_suffix(token: str, suffix: str, language: str | None) -> bool:
    if suffix[1:] in ("s", "S"):
        return folded_word(token) not in function_words("en")
    return language in ("tr", "az") or (token[0].isupper() and len(suffix) > 2)  # not Hawai'i
