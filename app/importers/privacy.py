"""Words for who may see a video. Only a word that is known to mean public becomes `public`."""

from app.tags import fold, unaccented

_WORDS = {
    "public": "public, publico, publica, publique, öffentlich, pubblico, openbaar, publiczny, offentlig, "
    "herkese açık, publik, открытый доступ, 公開, 公开, 공개",
    "unlisted": "unlisted, oculto, no listado, não listado, non répertoriée, nicht gelistet, non in elenco, "
    "niepubliczny, доступ по ссылке, 限定公開, 일부 공개",
    "private": "private, privado, privada, privé, privée, privat, privato, prywatny, ограниченный доступ, "
    "非公開, 비공개",
}
_MEANINGS = {unaccented(fold(word)): name for name, words in _WORDS.items() for word in words.split(", ")}
_LONGEST_WORD = 40
_YES = {"true", "t", "yes", "y", "1"}
_NO = {"false", "f", "no", "n", "0"}


def meaning(word: str) -> str | None:
    return _MEANINGS.get(word) or _MEANINGS.get(unaccented(fold(word[:_LONGEST_WORD])))


def doubt(heading: str) -> str:
    return (
        f"{heading!r} may say who can see each video. "
        f"Use it with --column 'visibility={heading}', or ignore it with --column visibility="
    )


def visibility(value: object, heading: str) -> str:
    """What a value says under a heading, which may be a question such as `is_private`."""
    word = str(value)
    if known := meaning(word):
        return known
    asked = meaning(fold(heading).removeprefix("is").strip("_ ?"))
    if asked and fold(word) in _YES:
        return asked
    if asked and fold(word) in _NO:
        return "public" if asked == "private" else "private"
    return word
