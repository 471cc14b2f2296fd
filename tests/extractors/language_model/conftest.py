import pytest

from app.runtime.settings import Settings
from tests.chat_service import ChatService, naming


@pytest.fixture
def service():
    with ChatService(naming("sourdough", "baking")) as running:
        yield running


@pytest.fixture
def settings(settings, service):
    chosen = {"llm_url": service.url, "llm_model": "small", "llm_key": "sk-secret-key"}
    limits = {"llm_user_calls": 3, "llm_site_calls": 5, "encoder": "visual-words", "wait_seconds": 0}
    return Settings(**settings.model_dump() | chosen | limits)
