import pytest

from app.language.tags import fold
from app.vocabulary.abuse import is_abusive
from app.vocabulary.phrase_list import PhraseList

OFFENSIVE = """retards|you idiot's|freeporn|du Hurensohn|Scheiße
sale pute|maricon|caralho|vaffanculo|klootzak|kurwa mać
пидорас|orospu çocuğu|SİKTİR|video bokep|無料エロ動画|병신아|你是傻逼吗|chess 🖕🏽"""
DISGUISED = "ｐｏｒｎ|p0rn|sh1t|a$$|f*ck|f u c k|s.e.x|fuuuck|shiiit|whоre|pórn|slut69"
ADDRESSES = """buy followers at spam.example|https://x|www spam
bit.ly/3x|спам.рф|spam。com|spam dot com|spam[.]shop
me@mail|@handle|+49 170 1234567|(555) 123-4567|call 5551234567
٠١٢٣٤٥٦٧٨٩|192.168.10.1|06 12 08 2020 11"""
INVISIBLE = """bre\u200bad|bre\u200dad|\u202ebread|bread\u00ad|\u3164
\u2800|bread\U000e0041|bread\ufe0f|z\u0334\u0335\u0336"""
INNOCENT = """scunthorpe|essex|analysis|classic bass|cocktail
grape|maine coon|shiitake|gato negro|año nuevo|got talent
node.js|u.s.a.|web 2.0|2020-2021|12.08.2020|2021-03-04|$1,000,000
1000000 subscribers|c++|ps5|h3h3|хлеб|команда|рубля
시발점|寿司|น้ำ|می\u200cخواهم|क्\u200dष|അവന്\u200d|👨\u200d👩\u200d👧
❤\ufe0f|🏳\ufe0f\u200d🌈|👩🏽\u200d🍳|1\ufe0f\u20e3|tiếng việt"""


def cases(*texts):
    return [tag for text in texts for line in text.split("\n") for tag in line.split("|")]


@pytest.mark.parametrize("tag", cases(OFFENSIVE, DISGUISED, ADDRESSES, INVISIBLE))
def test_offence_addresses_and_invisible_characters_are_abusive(tag):
    assert is_abusive(fold(tag))


@pytest.mark.parametrize("tag", cases(INNOCENT))
def test_what_only_resembles_them_is_not(tag):
    assert not is_abusive(fold(tag))


@pytest.mark.parametrize(
    ("entry", "holding", "other"),
    [
        ("covid-19", "COVID-19 news|covid 19 news|covid19", "covid-1984"),
        ("f*ck", "what the f*ck", "fleck"),
        ("spam.example", "visit www.spam.example/now", "spam"),
        ("idiot", "idiot's guide|the idiot’s guide|l'idiot|idiot_tv", "idiotype"),
        ("idiot's", "an idiot’s guide", "idiot"),
        ("Pokémon", "Pokemon go|ＰＯＫＥ\u0301ＭＯＮ go", "poke"),
        ("pokemon", "Pokémon go", "poke"),
        ("赌博", "网上赌博平台", "博物馆"),
        ("赌", "网上赌博", "博物馆"),
        ("ネタバレ", "映画ネタバレあり|ﾈﾀﾊﾞﾚ注意", "ネタ"),
        ("พนัน", "เว็บพนันออนไลน์", "พนักงาน"),
        ("도박", "온라인도박은", "도시"),
        ("spoiler", "big spoi\u200bler|big\u200bspoiler|spoi\u00adler", "spoilers"),
        ("spoi\u200bler", "big spoiler", "spoil"),
        ("c++", "learn c++ now", "vitamin c"),
        ("🍆", "nice🍆\ufe0f", "nice"),
        ("a b c d e f g h", "x a b c d e f g h", "a b c"),
    ],
)
def test_entry_is_found_inside_longer_tags(entry, holding, other):
    listed = PhraseList([fold(entry)])
    assert [tag for tag in cases(entry, holding) if not listed.is_in(fold(tag))] == []
    assert not listed.is_in(fold(other))
