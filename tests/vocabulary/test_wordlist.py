import pytest

from app.errors import InvalidInput
from app.vocabulary.wordlist import STARTER_LISTS, Term, read_lines, read_terms


def terms_of(tmp_path, content):
    path = tmp_path / "list.txt"
    path.write_bytes(content)
    return read_terms([path])


def test_a_line_may_explain_its_term_and_name_broader_ones(tmp_path):
    terms = terms_of(tmp_path, b"* dunk | a slam dunk > Basketball, sports")
    assert terms == [Term("dunk", "a slam dunk", ("basketball", "sports"), everyday=True)]


def test_a_list_is_read_as_people_save_it(tmp_path):
    text = "\ufeff# Sport\r\n\r\n  Fußball \r\nFUSSBALL\r\n#寿司\r\nc#\r\n#\r\n"
    assert [term.tag for term in terms_of(tmp_path, text.encode())] == ["Fußball", "寿司", "c#"]


def test_an_unreadable_list_names_the_cause(tmp_path):
    with pytest.raises(InvalidInput, match="Save it as UTF-8"):
        terms_of(tmp_path, "Fußball".encode("utf-16"))
    with pytest.raises(InvalidInput, match="No such file"):
        read_terms([tmp_path / "missing.txt"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ski".encode("utf-16-le"), "line 1"),
        (b"ski\n" + b"a, " * 200, "line 2"),
        (b"\n" * 10_000_001, "Shorten"),
    ],
    ids=["no byte-order mark", "one long line", "endless"],
)
def test_what_is_no_list_of_terms_is_refused(tmp_path, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        terms_of(tmp_path, content)


def test_starter_lists_repeat_no_term_and_name_only_known_broader_ones():
    terms = read_terms(STARTER_LISTS)
    assert len(terms) == sum(len(read_lines(path)) for path in STARTER_LISTS) > 2500
    assert {tag for term in terms for tag in term.broader} <= {term.tag for term in terms}
