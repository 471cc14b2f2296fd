import json

import numpy as np
from pytest import approx

from app.evaluation.metrics import Judged, calibration, measure
from app.evaluation.run import Plan
from app.fusion.methods import METHODS
from app.language.tags import fold
from app.service import evaluations, models
from app.signals.query import Scored
from app.storage import changes
from tests.calls import names, quiet, suggest
from tests.clips import picture
from tests.corpora import tagging_log, write_log
from tests.servers import reeltag


def test_metrics_of_a_worked_example():
    hit_miss_hit = Judged.of(Scored(["a", "x", "b"], np.array([0.9, 0.9, 0.2])), frozenset("abcd"))
    nothing = Judged.of(Scored(), frozenset("a"))
    figures = measure([hit_miss_hit, nothing], ["u", "w"])
    assert (figures["P@1"], figures["P@5"], figures["R@25"], figures["coverage"]) == (0.5, 0.2, 0.25, 0.5)
    assert figures["nDCG"] == approx(
        (1 + 1 / 2) / (1 + 1 / np.log2(3) + 1 / 2 + 1 / np.log2(5)) / 2, abs=1e-4
    )
    assert figures["P@1 ±"] == measure([hit_miss_hit, nothing], ["u", "u"])["P@1 ±"] == approx(1.96 * 0.5)
    assert calibration([hit_miss_hit])["ECE"] == approx((0.8 + 0.8) / 3, abs=1e-4)


def test_evaluate_agrees_with_every_method_as_served(site, api, tmp_path):
    tested = tagging_log(15, start=80)
    train, test = (
        write_log(tmp_path / "train.jsonl", tagging_log(80)),
        write_log(tmp_path / "test.jsonl", tested),
    )
    page = tmp_path / "report.html"
    figures = json.loads(
        reeltag(tmp_path / "untouched", "evaluate", train, test, "--json", "--html", page).stdout
    )
    assert not (tmp_path / "untouched").exists()
    assert "Frozen corpus" in page.read_text()
    assert "<polyline" in page.read_text()

    evaluations.import_files(site, [train], quiet)
    models.retrain(site, quiet)
    for method in METHODS:
        offered = [
            names(suggest(api, row["user_id"], title=row["title"], method=method, limit=5)) for row in tested
        ]
        hits = sum(
            fold(tag) in row["tags"] for row, tags in zip(tested, offered, strict=True) for tag in tags
        )
        assert figures[method]["all"]["P@5"] == approx(hits / 5 / len(tested), abs=1e-4), method
    assert figures["oracle-weighted-sum"]["all"]["P@5"] >= figures["history"]["all"]["P@5"] > 0


def test_replay_sees_neither_the_video_nor_later_ones_and_writes_nothing(site, tmp_path):
    # Each tag is on one video and on the next, at the same moment: only a leak could suggest it.
    rows = [
        row | {"user_id": "u", "tags": [f"secret{at // 2}"], "published_at": f"20{10 + at // 2}-01-01"}
        for at, row in enumerate(tagging_log(30))
    ]
    evaluations.import_files(site, [write_log(tmp_path / "log.jsonl", rows)], quiet)
    with site.database.read() as connection:
        before = changes.position(connection)
    result = evaluations.of_site(site, quiet)
    assert "time order" in result.protocol
    assert result.figures["history"]["all"]["coverage"] == 1
    assert {figures["all"]["R@25"] for figures in result.figures.values()} == {0}
    with site.database.read() as connection:
        assert changes.position(connection) == before


def test_stop_words_are_dropped_only_when_asked(site, tmp_path):
    rows = [row | {"user_id": "u", "tags": ["wow", "2024", "bread"]} for row in tagging_log(10)]
    evaluations.import_files(site, [write_log(tmp_path / "log.jsonl", rows)], quiet)
    plans = (Plan(["history"], stop_words=dropped) for dropped in (False, True))
    assert [evaluations.of_site(site, quiet, plan).figures["history"]["all"]["P@5"] for plan in plans] == [
        0.6,
        0.2,
    ]


def test_concept_detector_and_its_oracle_are_reported(settings, tmp_path):
    def log(name, numbers):
        rows = []
        for number in numbers:
            (tmp_path / f"{number}.jpg").write_bytes(picture(number % 2))
            concept = f"scene {number % 2}"
            rows.append({"id": number, "user_id": number, "tags": [concept], "concept": concept})
            rows[-1] |= {"visibility": "public", "media": f"{number}.jpg"}
        return write_log(tmp_path / name, rows)

    plan = Plan(["concept", "oracle-concept"])
    result = evaluations.of_files(
        settings, [log("train.jsonl", range(4))], log("test.jsonl", [4, 5]), quiet, plan
    )
    assert result.figures["concept"]["all"]["concept precision"] == 1
    assert result.figures["oracle-concept"]["all"]["P@1"] == 1
