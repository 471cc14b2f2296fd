import pytest

from app.language.screen_clutter import is_misread, without_clutter
from app.language.screen_layout import BODY, HEADING, SMALL_PRINT, TITLE, Box, Line, Page, screen_passages


def line(text, y, size=0.06, x=0.5, width=0.5, confidence=0.99):
    return Line(text, confidence, Box(x, y, width, size, size))


def weights(*pages):
    return {passage.text: passage.weight for passage in screen_passages(pages)}


@pytest.mark.parametrize(
    "text",
    [
        "10:42 AM",
        "Tue Mar 4 09:15",
        "12 March 2024",
        "March 12, 2024",
        "File Edit View Insert Help",
        "Datei Bearbeiten Ansicht",
        "Settings",
        "www.example.org",
        "Write to jane@example.org",
        "221B Baker Street",
        "Hauptstraße 12",
        "+44 20 7946 0958",
        "Meeting ID: 845 1234 9876",
        "Use code SAVE20",
        "X7K-99Q-ZP4",
        "BIO101",
        "© 2024 Example University",
        "Made with KineMaster",
        "shutterstock",
        "Smith et al., Nature, 2015",
        "rows = load_table(path)",
        "Slide 3",
        "2. Introduction",
        "Vielen Dank für Ihre Aufmerksamkeit",
    ],
)
def test_clutter_leaves_nothing(text):
    assert without_clutter(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "COVID-19 vaccines",
        "3D printing",
        "Windows 11",
        "History of Rome",
        "Open source",
        "光合作用",
        "Node.js",
    ],
)
def test_subject_is_kept(text):
    assert without_clutter(text) == text


def test_labels_and_bullets_go():
    assert without_clutter("Lecture 3: Enzymes") == without_clutter("• Enzymes") == "Enzymes"


def test_scripts_that_the_model_lacks_give_nothing():
    assert is_misread(["PEMOHT MOTOPA"]) and is_misread(["Cu trúc t bào thc vt"])
    assert not is_misread(["MOON BASE", "CPUs vs GPUs"]) and not is_misread(["Żółć i wątroba w skrócie"])
    assert not weights(
        Page([line("τυ κυττρυ", 0.15, 0.1, confidence=0.78), line("DNA", 0.5, width=0.1)], True)
    )


def test_title_counts_most_then_headings_body_and_small_print():
    first = Page([line("Volcanoes of", 0.3, 0.12), line("Iceland", 0.42, 0.12)], True, 0)
    lines = [
        line("Magma", 0.15, 0.1),
        line("It rises", 0.4),
        line("through rock", 0.46),
        line("Basalt", 0.7, 0.03),
    ]
    assert weights(first, Page(lines, True, 90)) == {
        "Volcanoes of Iceland": TITLE,
        "Magma": HEADING,
        "It rises through rock": BODY,
        "Basalt": SMALL_PRINT,
    }


def test_slide_that_builds_up_gives_each_line_once():
    lines = [line("Magma", 0.15, 0.1), line("Basalt", 0.4), line("Rhyolite", 0.6)]
    found = screen_passages([Page(lines[:count], True, 10 * count) for count in (1, 2, 3)])
    assert [(one.text, one.seconds, one.keyframe) for one in found] == [
        ("Magma", 10, 0),
        ("Basalt", 20, 1),
        ("Rhyolite", 30, 2),
    ]


def test_watermark_goes_from_a_corner_and_from_the_middle_of_footage():
    assert not weights(Page([line("Lectorama", 0.9, x=0.9, width=0.15)], False))
    assert not weights(*(Page([line("Stockorama", 0.5, 0.15)], False, at) for at in range(4)))
    assert weights(*(Page([line("Volcanoes", 0.5, 0.15)], True, at) for at in range(4))) == {
        "Volcanoes": TITLE
    }


def test_on_footage_only_large_lettering_is_a_heading():
    page = Page([line("SOURDOUGH", 0.3, 0.2), line("Fire exit", 0.6)], False)
    assert weights(page) == {"SOURDOUGH": HEADING, "Fire exit": SMALL_PRINT}


def test_lettering_that_may_be_misread_needs_repetition():
    assert weights(Page([line("LAUNCHTRAILER", 0.3, 0.2)], False)) == {"LAUNCHTRAILER": BODY}


def test_footage_without_slides_gives_nothing():
    assert not weights(Page([], False, 0), Page([line("HOTEL", 0.3, 0.2)], False, 50))


def test_quickly_changing_cartoon_is_no_talk():
    assert not weights(*(Page([line("Game over", 0.4, 0.15)], True, at) for at in range(8)))


def test_cartoon_with_subtitles_is_no_slide():
    assert not Page([line("We have to get out of here", 0.85)], True).is_slide
    assert Page([line("Magma", 0.15, 0.1), line("It rises through the rock", 0.4)], True).is_slide
