"""Which script a word is written in, and which language to read it in."""

from functools import lru_cache

import langcodes
import regex

USUAL_LANGUAGE = {
    "Latn": "en", "Cyrl": "ru", "Arab": "ar", "Deva": "hi", "Hani": "zh", "Hira": "ja", "Kana": "ja",
    "Hang": "ko", "Thai": "th", "Grek": "el", "Hebr": "he", "Beng": "bn", "Taml": "ta", "Telu": "te",
    "Knda": "kn", "Mlym": "ml", "Gujr": "gu", "Guru": "pa", "Orya": "or", "Sinh": "si", "Geor": "ka",
    "Armn": "hy", "Khmr": "km", "Laoo": "lo", "Mymr": "my", "Ethi": "am", "Tibt": "bo",
}  # fmt: skip
"""For each script, by its ISO 15924 code, the language that most of its texts are in."""
_SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{Script={script}}})" for script in USUAL_LANGUAGE))
_PARTS = {
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang",),
    "Hans": ("Hani",),
    "Hant": ("Hani",),
}


def script_of(word: str) -> str:
    """The script of the first letter. A word without letters counts as Latin."""
    letter = None if word.isascii() else _SCRIPT.search(word)
    return (letter and letter.lastgroup) or "Latn"


@lru_cache(1024)
def scripts_of(language: str) -> tuple[str, ...]:
    if language in ("sr", "kk", "uz"):
        return ("Latn", "Cyrl")
    script = langcodes.Language.get(language, normalize=False).maximize().script or "Latn"
    return _PARTS.get(script, (script,))


def language_of(word: str, language: str | None) -> str:
    """The text's language, unless the word is in another script, as `iPhone` is in a Russian title."""
    script = script_of(word)
    return language if language and script in scripts_of(language) else USUAL_LANGUAGE[script]
