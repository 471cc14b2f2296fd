from pathlib import Path

import pytest

from app.errors import InvalidInput
from app.runtime.settings import Settings


@pytest.fixture
def given(monkeypatch):
    def settings(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"REELTAG_{name}", value)
        return Settings.from_environment()

    return settings


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`REELTAG_{name.upper()}`" not in page] == []


@pytest.mark.parametrize(
    ("name", "value"),
    [("LANES", "0"), ("RETRAIN", "daily"), ("CORS_ORIGINS", "videos.example"), ("MAX_UPLOAD_BYTES", "0")],
)
def test_wrong_value_is_named_by_its_variable(given, name, value):
    with pytest.raises(InvalidInput, match=f"^REELTAG_{name}: "):
        given(**{name: value})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("DATABASE_URI", "DATABASE_URL"), ("DATADIR", "DATA_DIR"), ("CORS_ORIGIN", "CORS_ORIGINS")],
)
def test_misspelt_variable_is_not_ignored(given, typed, meant):
    with pytest.raises(InvalidInput, match=f"REELTAG_{typed} .* REELTAG_{meant}"):
        given(**{typed: "x"})


def test_variables_of_compose_and_kubernetes_are_no_misspellings(given):
    names = "POSTGRES_PASSWORD REDIS_PASSWORD PUBLISH PEERTUBE_TOKEN PORT API_PORT REDIS_PORT DATABASE_PORT"
    assert given(**dict.fromkeys(names.split(), "x")) == Settings()


def test_origins_are_those_that_a_browser_sends(given):
    typed = (
        "https://Videos.example/, https://videos.example:443/upload,http://[::1]:8001, https://bücher.example"
    )
    assert given(CORS_ORIGINS=typed).cors_origins == [
        "https://videos.example",
        "https://videos.example",
        "http://[::1]:8001",
        "https://xn--bcher-kva.example",
    ]


def test_tilde_is_the_home_folder(given, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "terms.txt").touch()
    settings = given(DATA_DIR="~/site", VOCABULARY="~/terms.txt", STORAGE_URL="~/shared")
    assert (settings.data_dir, settings.vocabulary) == (tmp_path / "site", tmp_path / "terms.txt")
    assert settings.storage_url == str(tmp_path / "shared")


def test_byte_limits_take_units(given):
    settings = given(MAX_UPLOAD_BYTES="2 GiB", MAX_WAITING_BYTES="5000")
    assert (settings.max_upload_bytes, settings.max_waiting_bytes) == (2 << 30, 5000)
