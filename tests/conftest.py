import os

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings

from app.api.application import create_app
from app.service.site import open_site
from app.settings import Settings
from tests.servers import ADMIN_KEY, API_KEY, Server

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis_settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("REELTAG_")]:
    del os.environ[name]  # tests never touch the site of whoever runs them


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data", api_key=API_KEY, admin_key=ADMIN_KEY, retrain="off", lanes=2)


@pytest.fixture
def site(settings):
    with open_site(settings) as site:
        yield site


@pytest.fixture
def api(site):
    """The service without a worker, in this process."""
    with TestClient(create_app(site), headers={"Authorization": f"Bearer {API_KEY}"}) as client:
        yield client


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`reeltag serve` with its worker. Tests share it, so each uses ids of its own."""
    with Server(tmp_path_factory.mktemp("site")) as running:
        yield running
