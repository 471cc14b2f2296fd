import os
from contextlib import ExitStack
from functools import partial

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from pydantic import SecretStr

from app.api.application import create_app
from app.runtime.settings import Settings
from app.storage.site import open_site
from tests import backends
from tests.servers import ADMIN_KEY, API_KEY, Server

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis_settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("REELTAG_", "AWS_"))]:
    del os.environ[name]  # tests never touch the site of whoever runs them
os.environ["REELTAG_SPEECH"] = "false"  # its own tests turn it on
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["REELTAG_SCREEN_TEXT"] = "false"  # its own tests turn it on; it would read every test's pictures


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that is skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]}, and --no-skips is set"
    return report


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


def _running(backend):
    with ExitStack() as stack:
        try:
            stack.enter_context(backend)
        except backends.NotInstalled as missing:
            pytest.skip(str(missing))
        yield backend


@pytest.fixture(scope="session")
def postgres():
    yield from _running(backends.Postgres())


@pytest.fixture
def pgbouncer(postgres):
    yield from _running(backends.PgBouncer(postgres))


@pytest.fixture(scope="session")
def redis():
    yield from _running(backends.Redis())


@pytest.fixture(scope="session")
def s3():
    yield from _running(backends.S3())


@pytest.fixture(params=["sqlite", "postgresql"])
def either_site(request, settings):
    """A test that asks for this runs once on each database."""
    if request.param == "postgresql":
        postgres = request.getfixturevalue("postgres")
        request.addfinalizer(partial(postgres.drop_database, url := postgres.new_database()))
        settings = settings.model_copy(update={"database_url": SecretStr(url)})
    with open_site(settings) as site:
        yield site
