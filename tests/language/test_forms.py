import pytest
import wordfreq

from app.language.forms import base_key, frequency


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", "Wood working, woodworking, wood-working, #WoodWorking"),
        ("en", "bikes, bike"),
        ("en", "Pokémon, pokemon"),
        ("en", "Minecraft mods, minecraftmods, minecraft mod"),
        ("en", "autumn leaves, autumn leaf"),
        ("en", "Rubik's cube, rubiks cubes"),
        ("en", "AC/DC, acdc, ac dc"),
        ("de", "Datenbanken, Datenbank, Daten-Bank"),
        ("de", "Algorithmen, Algorithmus"),
        ("de", "Straßen, strasse, strassen"),
        ("de", "Lineare Algebra, linearen Algebra"),
        ("es", "capítulos, capitulo"),
        ("es", "casas, casa"),
        ("fr", "été, ete"),
        ("fr", "livres, livre"),
        ("it", "bicchieri, bicchiere"),
        ("ru", "гитару, Гитара"),
        (None, "İstanbul, istanbul"),
        ("ko", "김치 찌개, 김치찌개"),
    ],
)
def test_respellings_share_a_key(language, spellings):
    assert len({base_key(tag, language) for tag in spellings.split(", ")}) == 1


@pytest.mark.parametrize(
    ("language", "tags"),
    [
        ("en", "C, C#, C++"),
        ("en", "boxing, box, training, train, news, new, saw, see, .NET, net"),
        ("en", "3.5, 35, 🐈, 🐕, ?, !"),
        ("es", "casa, casar, juego, jugar"),
        ("vi", "dưa, dừa"),
        ("ja", "パン, バン, ハン"),
    ],
)
def test_different_tags_have_different_keys(language, tags):
    assert len({base_key(tag, language) for tag in tags.split(", ")}) == len(tags.split(", "))


@pytest.mark.parametrize(("word", "language"), [("The", "en"), ("cockatoo", "en"), ("ağaç", "tr")])
def test_frequencies_are_those_of_the_lists(word, language):
    assert frequency(word, language) == pytest.approx(wordfreq.zipf_frequency(word, language), abs=0.02)


def test_an_unlisted_word_or_language_has_no_frequency():
    assert frequency("qzxqzxv", "en") == frequency("แมว", "th") == 0
