"""The store of uploads, as an API process and a worker on another machine see it."""

from contextlib import ExitStack

import pytest

from app.errors import Unavailable
from app.service.site import open_site
from app.storage.bucket import Bucket
from app.storage.database import Outage
from tests.servers import free_port
from tests.stored import travel


@pytest.fixture
def bucket(s3, monkeypatch):
    for name, value in s3.environment.items():
        monkeypatch.setenv(name, value)
    return s3.new_bucket()


@pytest.fixture(params=["folder", "s3"])
def stores(request, settings, tmp_path):
    shared = request.param == "folder"
    url = (tmp_path / "shared files").as_uri() if shared else f"s3://{request.getfixturevalue('bucket')}/site"
    chosen = [settings.model_copy(update={"data_dir": tmp_path / name, "storage_url": url}) for name in "ab"]
    with ExitStack() as stack:
        yield [stack.enter_context(open_site(one)).uploads for one in chosen]


def shared(store, content=b"a file"):
    (path := store.new_path()).write_bytes(content)
    store.share([path.name], durably=True)
    return path.name


def read(store, *keys):
    with store.opened(keys) as paths:
        return [path.read_bytes() for path in paths]


def test_worker_reads_what_the_api_received_and_then_nothing_is_left(stores, tmp_path):
    api, worker = stores
    contents = [b"small", bytes(9 << 20)]  # S3 takes the second in parts
    keys = [shared(api, content) for content in contents]
    assert read(worker, *keys) == contents
    worker.delete(keys)
    with pytest.raises(Unavailable, match="cannot find the upload"):
        read(api, keys[0])
    assert not list(tmp_path.glob("*/uploads/*"))


def test_sweep_takes_only_what_is_old_and_unneeded(stores, monkeypatch):
    api, worker = stores
    needed, abandoned = shared(api), shared(api)
    worker.sweep([])
    assert read(worker, abandoned)
    travel(monkeypatch, 7200)
    worker.sweep([needed])
    assert read(worker, needed)
    with pytest.raises(Unavailable):
        read(worker, abandoned)


def test_sweep_leaves_files_of_others(site, monkeypatch):
    (notes := site.settings.data_dir / "uploads" / "notes.txt").touch()
    travel(monkeypatch, 7200)
    site.uploads.sweep([])
    assert notes.exists()


def test_unreachable_store_is_an_outage(bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(Outage, match="store of uploads"):
        shared(Bucket(f"s3://{bucket}", tmp_path))
