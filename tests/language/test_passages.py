from hypothesis import given
from hypothesis import strategies as st

from app.language.captions import Cue
from app.language.passages import MOST_CHARACTERS, Source, caption_passages, cut


def srt(lines, step=10):
    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    return "".join(
        f"{at + 1}\n{clock(at * step)} --> {clock(at * step + step)}\n{line}\n\n"
        for at, line in enumerate(lines)
    )


def test_timed_and_plain_captions_give_the_same_passages():
    lines = [f"Part {n} of a sentence that runs on{'.' * (n % 3 == 2)}" for n in range(30)]
    timed, plain = caption_passages(srt(lines)), caption_passages("\n".join(lines))
    assert [one.text for one in timed] == [one.text for one in plain]
    assert [one.seconds for one in timed[:3]] == [0, 30, 60]
    assert {one.seconds for one in plain} == {None}


def test_long_captions_are_sampled_from_start_to_end():
    found = caption_passages(srt([f"Sentence {n} " + "goes on and " * 8 + "ends." for n in range(1_000)]))
    assert 0.9 * MOST_CHARACTERS < sum(len(one.text) for one in found) < 1.1 * MOST_CHARACTERS
    assert found[0].text.startswith("Sentence 0 ")
    assert "Sentence 999 " in found[-1].text


@given(st.lists(st.sampled_from(["word", "end.", "語" * 90, "。", "x" * 400]), max_size=80))
def test_cutting_loses_nothing_and_keeps_passages_short(words):
    texts = [one.text for one in cut([Cue(0, word) for word in words], Source.CAPTIONS)]
    assert "".join(texts).replace(" ", "") == "".join(words)
    assert all(len(text) <= 301 for text in texts)
