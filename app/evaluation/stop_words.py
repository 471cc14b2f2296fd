"""The tags that Henter's thesis leaves out (table A.2), for comparing with its figures.

Serving keeps them: an uploader's own `wow`, `us` or `2024` is a tag like any other.
"""

import re

from app.language.tags import fold

_LISTED = """
a about above across after again against all almost along already also although always among an and another
any anybody anyone anything anywhere around as at away b be became because become becomes been before began
behind best better between both but by c can cannot certain certainly clearly could d during e each early
either enough even evenly ever every everybody everyone everything everywhere f far for four from full fully
further furthered furthering g general generally good great greater greatest h how however i if important in
into is it its itself j just k l largely later let lets like likely m many may me might more most mostly
much n new necessary no nobody non noone not nothing now nowhere o of off often on once only or other others
our out over p per perhaps possible q quite r rather really right s same shall should since so some somebody
someone something somewhere still such sure t than that the their them then there therefore these they thing
things this those three through thus to today too toward u under until up upon us v video very w was way
ways we well were what when where whether which while who whose why will with within without would wow x y
yet you your yours z
"""
_WORDS = frozenset(_LISTED.split())
_NUMBER_OR_DATE = re.compile(r"[\d./:\- ]+")


def is_stop_word(tag: str) -> bool:
    return fold(tag) in _WORDS or _NUMBER_OR_DATE.fullmatch(tag) is not None
