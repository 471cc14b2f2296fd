"""The store of uploads, as an API process and a worker on another machine see it."""

import os
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from botocore.stub import ANY, Stubber

from app.errors import Unavailable
from app.storage.bucket import Bucket
from app.storage.database import Outage
from app.storage.site import open_site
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
    travel(monkeypatch, 21 * 3600)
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


def test_transfer_that_takes_hours_is_not_swept(bucket, tmp_path):
    store = Bucket(f"s3://{bucket}", tmp_path)
    (path := store.new_path()).write_bytes(bytes(1 << 20))
    os.utime(path, (0, 0))  # it arrived long ago
    survived = []

    def sweep(**_):
        store.sweep([])
        survived.append(path.exists())

    store._client.meta.events.register("after-call.s3.PutObject", sweep)
    store.share([path.name], durably=True)
    assert survived == [True]


def test_sweep_aborts_old_transfers_on_every_page(bucket, tmp_path):
    """moto never pages this listing, so the replies are given."""

    def begun(number, hours):
        at = datetime.now(UTC) - timedelta(hours=hours)
        return {"Key": f"uploads/{number:032}", "UploadId": str(number), "Initiated": at}

    store, more = Bucket(f"s3://{bucket}", tmp_path), {"NextKeyMarker": "k", "NextUploadIdMarker": "2"}
    with Stubber(store._client) as s3:
        s3.add_response("list_objects_v2", {})
        s3.add_response(
            "list_multipart_uploads", {"Uploads": [begun(1, 3), begun(2, 30)], "IsTruncated": True} | more
        )
        s3.add_client_error("abort_multipart_upload", "NoSuchUpload")  # another process was first
        s3.add_response("list_multipart_uploads", {"Uploads": [begun(3, 30)]})
        s3.add_response("abort_multipart_upload", {}, {"Bucket": bucket, "Key": ANY, "UploadId": "3"})
        store.sweep([])
        s3.assert_no_pending_responses()


def test_other_users_of_the_machine_cannot_read_uploads_or_the_database(settings, tmp_path):
    settings.data_dir.mkdir(mode=0o755)
    with open_site(settings.model_copy(update={"storage_url": str(tmp_path / "shared")})):
        private = [tmp_path / "shared" / "uploads", settings.data_dir / "reeltag.db"]
        assert [path.stat().st_mode & 0o007 for path in private] == [0, 0]


def test_versioned_bucket_keeps_nothing_of_a_deleted_upload(bucket, s3, tmp_path):
    s3.client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    store = Bucket(f"s3://{bucket}", tmp_path)
    deleted, hidden, needed = (shared(store) for _ in range(3))

    def kept():
        listed = s3.client.list_object_versions(Bucket=bucket)
        return {
            one["Key"].removeprefix("uploads/")
            for one in listed["Versions"] + listed.get("DeleteMarkers", [])
        }

    store.delete([deleted])
    assert kept() == {hidden, needed}
    s3.client.delete_object(Bucket=bucket, Key=f"uploads/{hidden}")
    store.sweep([needed])
    assert kept() == {needed}


def test_no_request_carries_a_checksum_that_other_stores_refuse(bucket, tmp_path):
    store, sent = Bucket(f"s3://{bucket}", tmp_path), set()
    store._client.meta.events.register("before-send.s3", lambda request, **_: sent.update(request.headers))
    read(store, shared(store), shared(store, bytes(9 << 20)))
    assert sent and not [name for name in sent if "checksum" in name.lower() or "trailer" in name.lower()]
