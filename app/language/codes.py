"""Reads the name of a language."""

from app.errors import InvalidInput


def language_code(value: str) -> str:
    """The ISO 639-1 code in a language tag or a locale's name."""
    import langcodes  # slow to import

    try:
        tag = langcodes.Language.get(value.strip().partition(".")[0]).prefer_macrolanguage()
    except ValueError:
        tag = langcodes.Language.make()
    code = tag.language or ""
    code = {"fil": "tl", "yue": "zh", "nb": "no", "gsw": "de"}.get(code, code)
    if len(code) != 2 or not langcodes.tag_is_valid(code):
        raise InvalidInput(
            f"{value[:40]!r} names no language that has a two-letter code. Give a code such as de or pt-BR."
        )
    return code
