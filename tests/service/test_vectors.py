"""Changing the encoder, with nothing but the stored keyframes."""

from dataclasses import replace

from sqlalchemy import select

from app.records import SuggestionRequest
from app.service import files, vectors
from app.service.evaluations import import_files
from app.storage import schema
from tests.calls import quiet
from tests.clips import picture
from tests.corpora import write_log


def with_encoder(site, encoder):
    return replace(site, settings=site.settings.model_copy(update={"encoder": encoder}))


def add_pictures(site, folder, seeds):
    rows = [
        {"id": s, "user_id": s, "tags": [f"scene {s}"], "visibility": "public", "media": f"{s}.jpg"}
        for s in seeds
    ]
    for seed in seeds:
        (folder / f"{seed}.jpg").write_bytes(picture(seed))
    import_files(site, [write_log(folder / "log.jsonl", rows)], quiet)
    for seed in seeds:
        (folder / f"{seed}.jpg").unlink()


def test_visual_words_abstain_then_serve_then_give_way_to_siglip(site, tmp_path):
    words, upload = with_encoder(site, "visual-words"), tmp_path / "upload.jpg"
    upload.write_bytes(picture(1))

    def neighbours(site):
        (result,) = files.tag_files(
            site.settings, [upload], SuggestionRequest(user_id="me", method="neighbours")
        )
        return [entry.tag for entry in result.tags[:1]], result.degraded

    def kinds_of_vectors():
        with site.database.read() as connection:
            return {name.partition(":")[0] for name in connection.scalars(select(schema.extractions.c.model))}

    add_pictures(words, tmp_path, range(3))
    vectors.align(words, quiet)
    assert neighbours(words) == ([], ["video"])

    add_pictures(words, tmp_path, range(3, 21))
    vectors.align(words, quiet)
    assert (neighbours(words), kinds_of_vectors()) == ((["scene 1"], []), {"visual-words"})

    served_meanwhile = []
    vectors.align(
        site, lambda _: served_meanwhile.append((vectors.active_space(site).name, neighbours(site)))
    )
    assert {(name.partition(":")[0], tags[0]) for name, (tags, _) in served_meanwhile} == {
        ("visual-words", "scene 1")
    }
    assert (neighbours(site), kinds_of_vectors()) == ((["scene 1"], []), {"siglip"})
    assert not vectors.is_behind(site)
