import pytest
from fastapi.testclient import TestClient

from app.api.application import create_app
from app.storage.site import open_site
from tests.servers import API_KEY


def test_language_field_chooses_the_language_of_topics_and_can_be_changed(api):
    reply = api.post("/suggest", data={"user_id": "u", "title": "Our hamster", "language": "pt-BR"}).json()
    assert reply["degraded"] == []
    assert "no título" in reply["tags"][0]["reasons"]
    changed = api.patch(f"/suggestions/{reply['id']}", json={"language": "de"}).json()
    assert "Haustiere" in [entry["tag"] for entry in changed["tags"]]


def test_unknown_language_is_refused_by_name(api):
    reply = api.post("/suggest", data={"user_id": "u", "language": "Klingon!"})
    assert reply.status_code == 422
    assert "pt-BR" in reply.json()["detail"]


@pytest.mark.parametrize("source", ["off", "an empty folder"])
def test_site_without_the_text_model_suggests_and_says_so(settings, tmp_path, source):
    chosen = settings.model_copy(update={"text_model": "off" if source == "off" else str(tmp_path)})
    with (
        open_site(chosen) as site,
        TestClient(create_app(site), headers={"Authorization": f"Bearer {API_KEY}"}) as api,
    ):
        reply = api.post("/suggest", data={"user_id": "u", "title": "Our hamster"}).json()
    assert reply["degraded"] == ["tagger"]
    assert "hamster" in [entry["tag"] for entry in reply["tags"]]
