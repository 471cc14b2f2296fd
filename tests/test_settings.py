from pathlib import Path

from app.settings import Settings


def test_every_setting_is_documented():
    page = (Path(__file__).parent.parent / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`REELTAG_{name.upper()}`" not in page] == []
