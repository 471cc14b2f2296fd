import gzip

import pytest

from app.categories import sources
from app.categories.mining import mine
from app.categories.pairs import Pair, Pattern, Repository
from app.errors import InvalidInput
from tests.damage import damaged

KNOWN = {"bnp paribas", "surfing", "jet ski", "rowing", "this", "cats", "beatles"}


def pairs(text):
    return {pair[:2] for pair in mine([text], KNOWN)}


def test_papers_own_sentence():
    text = "Investors will also keep an eye on results from European banks such as BNP Paribas, he said."
    assert mine([text], KNOWN) == [Pair("bnp paribas", "european banks", 1, Pattern.SUCH_AS, proper=True)]


@pytest.mark.parametrize("cue", [" such as", ", including", " (e.g.", ", e.g.,", " like", "\n  SUCH AS"])
def test_each_pattern_takes_every_known_item_of_its_list(cue):
    found = pairs(f"We try many water sports{cue} surfing, polo, the jet ski and rowing, cats aside.")
    assert found == {(sport, "water sports") for sport in ("surfing", "jet ski", "rowing")}


@pytest.mark.parametrize(
    "text",
    [
        "I like surfing.",
        "It is a sport like surfing.",
        "We want more clips like this.",
        "Sports such as surfing lessons.",
        "We sell sports. Like surfing.",
    ],
)
def test_no_pair_without_a_plural_noun_phrase_and_a_whole_instance(text):
    assert pairs(text) == set()


def test_score_is_patterns_squared_times_frequency():
    texts = ["Pets such as cats.", "Pets like cats.", "Pets like cats.", *["Hunters like cats."] * 11]
    best = Repository(mine(texts, KNOWN)).best("cats")
    assert [(one.link.category, one.score) for one in best] == [("pets", 2**2 * 3), ("hunters", 11)]


def test_tag_keeps_ten_categories_less_the_too_general():
    found = [Pair("cat", f"kind {n}", 20 - n, 1) for n in range(12)] + [Pair("cat", "things", 99, 1)]
    best = Repository(found, {"kind 0": 5_000}).best("cats")
    assert [one.link.category for one in best] == [f"kind {n}" for n in range(1, 9)]


def test_only_a_name_that_the_guard_refuses_backs_off_and_only_to_a_harmless_category():
    name = [
        Pair("whitney houston", kind, 9 - n, 1, True) for n, kind in enumerate(["idiots", "zorbs", "singers"])
    ]
    repository = Repository([*name, Pair("trump", "cards", 1, 1), Pair("guitar", "instruments", 1, 1, True)])
    assert repository.broader("whitney houston").category == "singers"
    assert repository.broader("trump") is repository.broader("guitar") is None


def test_compressed_text_is_read_across_its_line_breaks(tmp_path):
    (path := tmp_path / "text.gz").write_bytes(gzip.compress(b"Caf\xe9 bands such\nas the Beatles.\n\nEnd."))
    assert [pair[:2] for pair in mine(sources.paragraphs_of(path), KNOWN)] == [("beatles", "bands")]


@pytest.mark.parametrize(
    "text",
    [
        "Jet Ski,Water Sports\n",
        "\ufeffinstance;category\r\njet ski;water sports\r\n\r\n",
        "jet ski\twater sports\t8",
        "Category,Instance\nwater sports,jet ski",
        "\nsep=;\nfrequency;tag;category\n8;jet ski;water sports",
    ],
)
def test_table_as_people_save_it(tmp_path, text):
    (path := tmp_path / "pairs.csv").write_text(text, newline="")
    assert [pair[:3] for pair in sources.table_pairs(path)] == [("jet ski", "water sports", 8)]


@pytest.mark.parametrize("row", ["alone", "a,b,often", "a,b,-1", "a,b,nan", 'a,"b', "a," + "b" * 300])
def test_bad_row_of_a_table_is_named(tmp_path, row):
    (path := tmp_path / "pairs.csv").write_text(f"cat,pets\n{row}\n")
    with pytest.raises(InvalidInput, match="line 2"):
        list(sources.table_pairs(path))


@pytest.mark.parametrize(("text", "cause"), [("\n", "empty"), ("cat,pets\n" * 4, "over 3 lines")])
def test_empty_or_endless_table_is_refused(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(sources, "MAX_ROWS", 3)
    (path := tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InvalidInput, match=cause):
        sources.table_pairs(path)


def test_damaged_compressed_table_is_refused(tmp_path):
    clean = gzip.compress("".join(f"breed {number},dogs\n" for number in range(500)).encode(), mtime=0)
    for data in damaged(clean, 20):
        (path := tmp_path / "pairs.csv.gz").write_bytes(data)
        with pytest.raises(InvalidInput):
            sources.table_pairs(path)


def test_wordnet_gives_the_commonest_modality_its_hypernyms(tmp_path):
    (tmp_path / "data.noun").write_text(
        "  1 licence\n"
        "01 18 n 01 musician 0 000 | one who plays\n"
        "02 18 n 02 singer 0 vocalist 0 001 @ 01 n 0000 | one who sings\n"
        "03 18 n 02 Callas 0 Maria_Callas 0 001 @i 02 n 0000 | a soprano\n"
    )
    (tmp_path / "index.noun").write_text(
        "  1 licence\ncallas n 1 1 @ 1 0 03\nmaria_callas n 1 1 @ 1 0 03\nvocalist n 2 1 @ 2 0 02 03\n"
    )
    assert [(*pair[:3], pair.proper) for pair in sources.wordnet_pairs(tmp_path)] == [
        ("maria callas", "singer", 8, True),
        ("maria callas", "musician", 4, True),
        ("vocalist", "musician", 8, False),
    ]
