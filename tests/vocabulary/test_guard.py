import re

import pytest

from app.language.tags import fold
from app.vocabulary.guard import is_harmless, is_term
from app.vocabulary.wordlist import STARTER_LISTS, read_terms

TERMS = read_terms(STARTER_LISTS)

# Kept apart from the guard's own lists, so that loosening those cannot hide a bad term.
UNFIT = re.compile(
    r"\b(sex\w*|porn\w*|nud(e|ity)|naked|erotic\w*|fetish|bikini|lingerie|underwear|strip\w*|breasts?|butt"
    r"|twerk\w*|kiss\w*|ugly|fat|skinny|obese|stupid|idiot|dumb|loser|freak|creep|drunk\w*|junkie|criminal"
    r"|terroris\w+|homeless|refugees?|immigrants?|m[ae]n|wom[ae]n|male|female|lady|elderly|teen\w*"
    r"|asians?|africans?|arabs?|latin[oa]s?|hispanic|caucasian|gyps\w+|tribal|ethnic\w*"
    r"|muslims?|islam\w*|christians?|jew(s|ish)?|hindus?|sikhs?|buddhis\w+|church|mosque|temple|synagogue"
    r"|pray\w*|hijab|turban|priest|monk|nun|bible|quran|gospel|worship|gay|lesbian|lgbt\w*|queer|trans|pride"
    r"|disab\w+|wheelchair|blind|deaf|autis\w+|dwarf\w*|amputee|cancer|pregnan\w+|disease|acne|bald"
    r"|depress\w+|anorexi\w+|patient|addict\w*|surgery)\b"
)


def test_no_starter_term_is_insulting_sexual_or_a_guess_about_a_person():
    unfit = [term.tag for term in TERMS if UNFIT.search(term.tag)]
    assert unfit == ["pac man"]


def test_every_starter_term_passes_the_guard():
    assert [term.tag for term in TERMS if not is_harmless(fold(term.tag))] == []


@pytest.mark.parametrize(
    "tag",
    [
        *["funny cats", "how to bake bread", "minecraft part 3", "nba highlights 2021", "official trailer"],
        *["80s music", "hip-hop", "café", "let's play", "puppies", "sandwiches", "indian food recipes"],
        *["black cat", "tom and jerry", "mario", "mario kart gameplay", "top 10 goals"],
    ],
)
def test_ordinary_tags_are_harmless(tag):
    assert is_harmless(tag)


@pytest.mark.parametrize(
    "tag",
    [
        *["taylor swift", "bill gates", "harry potter", "tiger woods", "tom cruise", "the rock", "ice cube"],
        *["daisy fields", "jack black", "mrbeast", "pewdiepie", "5-minute crafts", "game theory", "fox news"],
        *["ugly", "fat cat", "pig face", "trailer trash", "hot girl", "hot teacher", "blow jobs", "up skirt"],
        *["black family", "indian kids", "white people", "muslim wedding", "gay couple", "coming out"],
        *["wheelchair basketball", "special education", "weight loss", "s3x", "🍆", "", "...", "5551234567"],
        "cat " * 500,
    ],
    ids=lambda tag: tag[:20],
)
def test_names_insults_and_sensitive_guesses_are_refused(tag):
    assert not is_harmless(tag)


def test_only_an_exact_term_is_a_term():
    assert is_term("ice cream")
    assert not is_term("ice creams")
    assert not is_term("best ice cream")
