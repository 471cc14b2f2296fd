import pytest

from app.language.captions import Cue, plain_text, read_captions

SAID = "we split the oak logs and stack them to dry"
ROLLING = """WEBVTT
Kind: captions

00:00:00.000 --> 00:00:01.000 align:start
\x20
[Music]

00:00:01.000 --> 00:00:03.000 align:start
[Music]
we<00:00:01.300><c> split</c><00:00:01.600><c> the oak</c>

00:00:03.000 --> 00:00:03.010
we split the oak
\x20

00:00:03.010 --> 00:00:06.000
we split the oak
logs and stack them to dry
"""
STYLED = """WEBVTT

STYLE
::cue { color: red }

NOTE a remark

first
00:01.000 --> 00:03.000
<v Host>&gt;&gt; we split the oak&nbsp;

second
00:03.010 --> 00:06.000
(axe thuds)
- logs and stack
them to dry ♪
"""
SRT = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>HOST: we split the oak</i>

2
00:00:03,010 --> 00:00:06,000
<font color="red">logs and stack</font>
them to dry
"""
SAVED = {
    "as it is": lambda text: text,
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "after blank lines": lambda text: "\n\n" + text,
    "with spaces at line ends": lambda text: text.replace("\n", " \n"),
    "with control codes": lambda text: text.replace("oak", "\x1b[32moak\x1b[0m\0"),
    "without a header": lambda text: text.removeprefix("WEBVTT\n\n"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("captions", [ROLLING, STYLED, SRT, SRT.replace(",", ".")])
def test_every_format_gives_what_is_said_and_when(captions, saved):
    assert read_captions(SAVED[saved](captions)) == [
        Cue(1, "we split the oak"),
        Cue(3.01, "logs and stack them to dry"),
    ]


def test_plain_text_has_no_times_and_its_line_breaks_end_nothing():
    cues = read_captions("[Music]\nwe split the oak\n\nlogs and stack them to dry\n")
    assert plain_text(cues) == SAID
    assert {cue.start for cue in cues} == {None}


def test_captions_that_grow_word_by_word_say_each_word_once():
    growing = "".join(
        f"00:0{at}.000 --> 00:0{at}.900\n{' '.join(SAID.split()[: at + 1])}\n\n" for at in range(10)
    )
    assert plain_text(read_captions(growing)) == SAID


def test_a_line_break_does_not_split_a_japanese_word():
    assert read_captions("00:01.000 --> 00:02.000\nキャン\nプ場") == [Cue(1, "キャンプ場")]


@pytest.mark.parametrize("empty", ["", "WEBVTT\n", "[Applause]"])
def test_captions_without_speech_have_no_cues(empty):
    assert read_captions(empty) == []


def test_the_number_of_a_cue_is_not_taken_for_the_text_of_an_empty_one():
    timing = "00:00:01,000 --> 00:00:02,000"
    assert read_captions(f"1\n{timing}\n\n\n2\n{timing}\n1984\n\n3\n{timing}\n") == [Cue(1, "1984")]
