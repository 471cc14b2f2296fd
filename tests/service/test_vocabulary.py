"""The operator's terms, from saving them to a reply. The terms and titles are model-made."""

import numpy as np
import pytest

from app.cache.corpus import CorpusCache
from app.encoders.base import unit_rows
from app.index.matches import TagMatch, VisualMatches
from app.records import SuggestionRequest
from app.service import suggestions, vocabulary
from app.vocabulary.own_terms import OwnTerms, meaning_of
from app.vocabulary.term_records import TermRecord, as_terms
from app.vocabulary.vocabulary import Vocabulary
from tests.calls import names, quiet, suggest
from tests.servers import ADMIN

SUBJECTS = ["Algorithmus", "Datenbank", "Fotosynthese", "Römisches Reich", "Steuerrecht", "Lineare Algebra"]
TABLE = "term,synonyms,broader,uri\nMusic,,,\nBrass instruments,Xylobrass,Music,urn:x:2\nCooking,,,\n"


def save(api, route, **options):
    return api.put(f"/admin/{route}", headers=ADMIN, **options).raise_for_status().json()


def test_closed_list_matches_by_base_form_and_meaning(api):
    save(api, "lists/closed-vocabulary", json={"tags": SUBJECTS})
    assert set(names(suggest(api, "u", title="Algorithmen und Datenbanken"))[:2]) == set(SUBJECTS[:2])
    for form, subject in [
        ({"title": "Photosynthese"}, "Fotosynthese"),
        ({"title": "Caesar, Augustus und die Legionen"}, "Römisches Reich"),
        ({"title": "Vorlesung 3", "captions": "Heute geht es um das Steuerrecht. " * 3}, "Steuerrecht"),
    ]:
        assert names(suggest(api, "u", **form))[0] == subject
    assert names(suggest(api, "u", title="Sauerteigbrot backen")) == []


def test_added_terms_stand_beside_free_tags_with_their_uri_and_broader_term(api):
    assert save(api, "vocabulary/file?name=a.csv", content=TABLE) == {"closed": False, "terms": 3}
    offered = {one["tag"]: one for one in suggest(api, "u", title="Xylobrass in Lisbon")["tags"]}
    assert offered["Brass instruments"]["uri"] == "urn:x:2"
    assert "uri" not in offered["Music"]
    assert {"lisbon", "xylobrass", "cooking"} & set(map(str.lower, offered)) == {"lisbon"}


def test_editing_the_tags_keeps_what_is_known_of_them_and_a_bad_file_changes_nothing(api):
    save(api, "vocabulary/file?name=a.csv", content=TABLE)
    assert save(api, "lists/closed-vocabulary", json={"tags": []}) == {"tags": []}
    save(api, "lists/closed-vocabulary", json={"tags": ["Brass Instruments", "Jazz"]})
    refused = api.put("/admin/vocabulary/file?name=b.csv", content="a,b\nc,d", headers=ADMIN)
    assert (refused.status_code, refused.json()["detail"][:13]) == (422, "b.csv, line 1")
    stored = api.get("/admin/vocabulary", headers=ADMIN).json()
    assert stored["closed"]
    assert [(one["tag"], one["uri"]) for one in stored["terms"]] == [
        ("Brass Instruments", "urn:x:2"),
        ("Jazz", ""),
    ]
    assert save(api, "vocabulary", json=stored) == {"closed": True, "terms": 2}


def test_vectors_are_stored_once_for_each_change(either_site):
    for tags in (["Jazz"], ["Jazz", "Blues"]):
        vocabulary.replace(either_site, [TermRecord(tag=tag) for tag in tags], True)
        assert vocabulary.is_behind(either_site)
        vocabulary.embed(either_site, quiet)
        assert not vocabulary.is_behind(either_site)
    own = CorpusCache(either_site).latest().own_terms
    assert own.vectors == pytest.approx(own._encoder.embed(["Jazz", "Blues"]), abs=0.02)


def test_starter_term_in_the_pictures_speaks_for_a_term_that_has_no_picture_vector_yet(site):
    vocabulary.replace(site, [TermRecord(tag=tag) for tag in ("Brass instruments", "Cooking")], True)
    visual = VisualMatches([1.0], terms=[TagMatch("trombone", 0.9, 0), TagMatch("trumpet", 0.4, 0)])
    found = suggestions.rank(CorpusCache(site), SuggestionRequest(user_id="u"), visual)
    assert [entry.tag for entry in found] == ["Brass instruments"]


def test_no_starter_term_takes_the_place_of_an_own_term_in_the_pictures():
    starter = Vocabulary.shipped()
    trombone = starter.vectors[[[term.tag for term in starter.terms].index("trombone")]]
    own = Vocabulary(starter.space, as_terms([TermRecord(tag="Trombone music")], "en"), trombone)
    strengths = {seen.tag: seen.strength for seen in starter.extended(own).match(trombone)}
    plain = Vocabulary(starter.space, [*starter.terms, *own.terms], np.vstack([starter.vectors, trombone]))
    assert strengths["Trombone music"] > sum(
        one.strength for one in plain.match(trombone) if one.tag == "Trombone music"
    )


def test_shortlist_of_a_long_vocabulary_holds_the_nearest_term():
    random = np.random.default_rng(1)
    vectors = unit_rows(random.normal(size=(5_000, 384)) / np.arange(1, 385) ** 0.5)
    terms = as_terms([TermRecord(tag=f"term {n}") for n in range(len(vectors))], "en")

    class Unused:
        def embed(self, texts):
            return np.zeros((len(texts), 384))

    own = OwnTerms(terms, True, dict(zip(map(meaning_of, terms), vectors, strict=True)), Unused())
    for row in (0, 77, 4_999):
        assert row in (near := own.near(vectors[row] + random.normal(size=384) / 20))
        assert len(near) == 1_000
