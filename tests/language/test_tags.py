from app.language.tags import fold


def test_the_turkish_capital_i_folds_to_a_plain_one():
    assert {fold(tag) for tag in ("İstanbul", "İSTANBUL", "I\u0307stanbul", "İstanbul".lower())} == {
        "istanbul"
    }


def test_other_dots_and_their_absence_still_tell_tags_apart():
    assert fold("kır") != fold("kir")
    assert fold("Żal") != fold("zal")
