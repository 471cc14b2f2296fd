import pytest

from tests.clips import picture, write_clip
from tests.integrations.peertube.host import HERE, Host
from tests.servers import Server


@pytest.fixture(scope="package")
def host(postgres, tmp_path_factory):
    if not (HERE.parents[2] / "node_modules").exists():
        pytest.skip("`npm ci` has not been run")
    folder = tmp_path_factory.mktemp("peertube")
    (folder / "thumbnail.jpg").write_bytes(picture(7))
    with (
        Server(folder / "reeltag") as reeltag,
        Host(folder, postgres.new_database(), reeltag) as running,
    ):
        yield running


@pytest.fixture(scope="package")
def file(host):
    return {"path": str(write_clip(host.data_dir / "clip.mp4", [1])), "resolution": 480}


@pytest.fixture
def user(host):
    return host.add_user()
