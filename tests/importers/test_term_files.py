import openpyxl
import pytest

from app.errors import InvalidInput
from app.importers import term_files
from app.importers.options import Options

URI = "https://example.org/s/"
ROWS = [
    ["URI", "Schlagwort", "Label (en)", "Synonyme", "Oberbegriff", "Notes"],
    [f"{URI}1", "Kunst, Moderne", "Modern art", "", "", "checked"],
    [f"{URI}2", "Bauhaus", "", "Staatliches Bauhaus; Bauhaus-Schule", f"{URI}1", ""],
    [f"{URI}3", "Dada", "", "", "Kunst, Moderne", ""],
]
TERMS = [
    {"tag": "Kunst, Moderne", "uri": f"{URI}1", "labels": {"en": ["Modern art"]}},
    {
        "tag": "Bauhaus",
        "uri": f"{URI}2",
        "synonyms": ["Staatliches Bauhaus", "Bauhaus-Schule"],
        "broader": ["Kunst, Moderne"],
    },
    {"tag": "Dada", "uri": f"{URI}3", "broader": ["Kunst, Moderne"]},
]
TURTLE = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<{URI}all> a skos:ConceptScheme; skos:prefLabel "All"@en .
<{URI}1> skos:prefLabel "Musik"@de, "Music"@en-GB; skos:narrower <{URI}2> .
<{URI}2> skos:prefLabel "Posaune"@de; skos:altLabel "Zugposaune"@de .
<{URI}3> skos:prefLabel "Alt"@de; <http://www.w3.org/2002/07/owl#deprecated> true .
"""


@pytest.fixture
def terms(tmp_path):
    def terms(name, text=None, language="de"):
        if text is not None:
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        found = term_files.read(tmp_path / name, Options(), language)
        return [term.model_dump(exclude_defaults=True) for term in found]

    return terms


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_table_under_a_title(terms, separator):
    lines = [separator.join(f'"{cell}"' for cell in row) for row in ROWS]
    assert terms("terms.csv", "\ufeff" + "\r\n".join(["Our subjects", "", *lines])) == TERMS


def test_workbook(terms, tmp_path):
    workbook = openpyxl.Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(tmp_path / "terms.xlsx")
    assert terms("terms.xlsx") == TERMS


@pytest.mark.parametrize(
    ("name", "text", "tags"),
    [
        ("a.txt", "Name\nWashington, D.C.\n# Towns\nEnglish\n", ["Name", "Washington, D.C.", "English"]),
        ("a.csv", 'Subject\n"Washington, D.C."\nName\n', ["Washington, D.C.", "Name"]),
        ("a.csv", "English\nPhysics\nphysics\n", ["English", "Physics"]),
        ("a.tsv", f"<{URI}1>\tMusik\n<{URI}2>\tPosaune\n", ["Musik", "Posaune"]),
        ("a.csv", "en,de\nMusic,Musik\nTrombone,\n", ["Musik", "Trombone"]),
    ],
)
def test_lists_with_and_without_a_heading(terms, name, text, tags):
    assert [term["tag"] for term in terms(name, text)] == tags


def test_plain_list_has_the_marks_of_a_word_list(terms):
    assert terms("a.txt", "* seal | a seal, the animal > animals") == [
        {"tag": "seal", "looks": "a seal, the animal", "broader": ["animals"], "everyday": True}
    ]


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt"])
def test_skos(terms, syntax):
    from rdflib import Graph

    assert terms("terms", Graph().parse(data=TURTLE).serialize(format=syntax), "en") == [
        {"tag": "Music", "uri": f"{URI}1", "labels": {"en": ["Music"], "de": ["Musik"]}},
        {
            "tag": "Posaune",
            "uri": f"{URI}2",
            "labels": {"de": ["Posaune", "Zugposaune"]},
            "broader": ["Music"],
        },
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Musik;Posaune\nKunst;Dada\n", "line 1: it has several cells"),
        ("a.csv", "term,synonyms\nArt,a,b\n", "line 2: it has more cells"),
        ("a.csv", "term,synonyms\n,lost\n", "line 2: it has no term"),
        ("a.csv", "term\nGröße\n".encode("cp1252"), "another encoding"),
        ("a.ttl", TURTLE[:-20], "no valid SKOS"),
        ("a.json", '{"tags": ["a"]}', "it is JSON"),
        ("a.txt", "\n", "no terms"),
    ],
)
def test_bad_file_names_its_cause(terms, name, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        terms(name, text)
