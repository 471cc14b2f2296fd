"""The names and descriptions here are model-written."""

import pytest

from app.language.cleaning import clean_description, clean_title


@pytest.mark.parametrize(
    "name",
    [
        "IMG_4021.MOV",
        "IMG_4021",
        "final_v3_EXPORT (1).mp4",
        "final_v3_EXPORT (1)",
        "videoplayback",
        "videoplayback (2).mp4",
        "Untitled project",
        "Projet sans titre",
        "無題の動画",
        "Sequence 01",
        "WhatsApp Video 2024-03-02 at 10.11.12",
        "VID-20240302-WA0003.mp4",
        "GMT20240302-101112_Recording_1920x1080.mp4",
        "zoom_0.mp4",
        "2024-03-02 10-11-12.mkv",
        "Screen Recording 2024-03-02 at 9.11.12\u202fAM.mov",
        "Bildschirmaufnahme 2024-03-02 um 10.11.12",
        "Запись экрана 2024-03-02 в 10.11.12.mov",
        "화면 기록 2024-03-02 오후 3.11.12.mov",
        "GX010042.MP4",
        "PXL_20240302_101112345.TS.mp4",
        "00012.MTS",
        "RPReplay_Final1700000000.MP4",
        "d41d8cd98f00b204e9800998ecf8427e.mp4",
        "3F2504E0-4F89-11D3-9A0C-0305E82C3301.mov",
        "Qhz1XgFfkbQ.mp4",
        "https://example.com/watch?v=1",
    ],
)
def test_a_name_that_nobody_chose_says_nothing(name):
    assert clean_title(name) == ""


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Splitting logs [Qhz1XgFfkbQ].mp4", "Splitting logs"),
        ("Splitting logs [Qhz1XgFfkbQ]", "Splitting logs"),
        ("C:\\fakepath\\my_cat_sleeping.mp4", "my cat sleeping"),
        ("wedding_final_v3.mp4", "wedding"),
        ("VID_20240101_beach.mp4", "beach"),
        ("how-to-bake-bread.mp4", "how to bake bread"),
        ("Big.Buck.Bunny.2008.1080p.x264.mkv", "Big Buck Bunny 2008"),
        ("Final Fantasy VII.mp4", "Final Fantasy VII"),
        ("World Cup final.mp4", "World Cup final"),
        ("AC/DC live.mp4", "AC/DC live"),
        ("Pruning roses | www.example.com", "Pruning roses"),
    ],
)
def test_a_file_name_gives_the_words_that_a_person_chose(name, words):
    assert clean_title(name) == words


@pytest.mark.parametrize(
    "title",
    [
        "Node.js streams",
        "Node.js/Deno",
        "1984",
        "iPhone 15",
        "Spider-Man",
        "Final Cut",
        "GoPro 12",
        "10,000,000!",
        "Video editing",
        "Council meeting 2024-03-02",
        "Bread [Documentary]",
        "ＦＦ１４ ½",
    ],
)
def test_a_real_title_is_untouched(title):
    assert clean_title(title) == title


def test_a_description_keeps_its_prose_chapters_and_hashtags():
    written = (
        "Sponsored by Mole VPN! Use code HIVE for 10% off: https://example.com/x\r\n\r\n"
        "We catch a swarm at 10:30 in the morning. Don't forget to subscribe! #bees\n"
        "Chapters:\n0:00 Finding the queen\n(1:02:03) - The new hive\nFeeding 12:00\n"
        "Slides: slides.example.net/bees\nMy smoker:\nhttps://example.com/y\n"
        "Instagram: a.keeper\nme@example.com"
    )
    assert clean_description(written).splitlines() == [
        "We catch a swarm at 10:30 in the morning. #bees",
        "Finding the queen",
        "The new hive",
        "Feeding",
    ]


@pytest.mark.parametrize(
    "appeal",
    [
        "Abonniert den Kanal!",
        "Abonne-toi !",
        "¡Suscríbete!",
        "Подписывайтесь",
        "チャンネル登録お願いします",
        "구독과 좋아요",
    ],
)
def test_an_appeal_goes(appeal):
    assert clean_description(f"Miso\n{appeal}") == "Miso"


@pytest.mark.parametrize(
    "prose",
    ["The publish-subscribe pattern in ASP.NET.", "Follow the river to the lake.", "We use code to draw."],
)
def test_prose_that_resembles_an_appeal_stays(prose):
    assert clean_description(prose) == prose


def test_a_name_that_repeats_a_word_of_several_lists_is_read():
    assert clean_title("video" * 60 + "s.mp4") == "video" * 60 + "s"
