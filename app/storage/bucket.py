"""Uploads in an S3-compatible store. They pass through a local folder on both sides."""

import logging
import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from app.errors import Unavailable
from app.storage.database import Outage
from app.storage.uploads import GONE, KEY, Uploads

log = logging.getLogger(__name__)
_ABANDONED_SECONDS = 20 * 3600
"""S3 dates an object by the start of its transfer, and one of 256 GiB takes hours."""
_CONFIG = Config(
    connect_timeout=3,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Several S3-compatible stores refuse the checksums that boto3 would add to every request.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError, OSError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] == "NoSuchKey":
            raise Unavailable(GONE) from error
        raise Outage.of("The store of uploads", error) from error


class Bucket(Uploads):
    """`url` is `s3://bucket/prefix`. The endpoint and the credentials are the usual `AWS_` variables."""

    def __init__(self, url: str, folder: Path) -> None:
        super().__init__(folder)
        parts = urlsplit(url)
        self._bucket = parts.netloc
        self._prefix = f"{parts.path.strip('/')}/uploads/".lstrip("/")
        self._client = boto3.Session().client("s3", config=_CONFIG)

    def share(self, keys: Sequence[str], durably: bool) -> None:
        with _reaching():
            for key in keys:
                self._send(self._folder / key)
        self._unlink(keys)

    def _send(self, path: Path) -> None:
        """Each part opens the file anew, so it is kept looking fresh to the sweep."""
        key = self._prefix + path.name
        self._client.upload_file(str(path), self._bucket, key, Callback=lambda _: os.utime(path))

    @contextmanager
    def opened(self, keys: Sequence[str]) -> Iterator[list[Path]]:
        paths = [self.new_path() for _ in keys]  # two attempts at one job may share this folder
        try:
            with _reaching():
                for key, path in zip(keys, paths, strict=True):
                    reply = self._client.get_object(Bucket=self._bucket, Key=self._prefix + key)
                    with reply["Body"], path.open("wb") as file:
                        file.writelines(reply["Body"].iter_chunks(1 << 20))
            yield paths
        finally:
            self._unlink([path.name for path in paths])

    def delete(self, keys: Sequence[str]) -> None:
        shared = [key for key in keys if not (self._folder / key).exists()]
        self._unlink(keys)
        with suppress(Outage), _reaching():
            for key in shared:
                if self._client.delete_object(Bucket=self._bucket, Key=self._prefix + key).get(
                    "DeleteMarker"
                ):
                    try:
                        self._delete_versions(self._prefix + key)
                    except ClientError as error:
                        log.warning("The bucket keeps a deleted upload. Allow deleting versions: %s", error)

    def _delete_versions(self, prefix: str) -> None:
        """Of the uploads that were deleted, which a versioned bucket only hides behind a marker."""
        pages = self._client.get_paginator("list_object_versions").paginate(
            Bucket=self._bucket, Prefix=prefix
        )
        listed = list(pages)
        markers = [marker for page in listed for marker in page.get("DeleteMarkers", ())]
        versions = [version for page in listed for version in page.get("Versions", ())]
        deleted = {marker["Key"] for marker in markers if marker["IsLatest"]}
        for entries in (versions, markers):  # in this order, or an upload would show again
            for entry in entries:
                if entry["Key"] in deleted and KEY.match(entry["Key"].removeprefix(self._prefix)):
                    self._client.delete_object(
                        Bucket=self._bucket, Key=entry["Key"], VersionId=entry["VersionId"]
                    )

    def sweep(self, needed: Collection[str]) -> None:
        super().sweep(())
        long_ago = time.time() - _ABANDONED_SECONDS

        def abandoned(name: str, at: float) -> bool:
            key = name.removeprefix(self._prefix)
            return bool(KEY.match(key)) and key not in needed and at < long_ago

        client, bucket = self._client, self._bucket
        with _reaching():
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=self._prefix):
                for stored in page.get("Contents", ()):
                    if abandoned(stored["Key"], stored["LastModified"].timestamp()):
                        client.delete_object(Bucket=bucket, Key=stored["Key"])
            for listed in client.get_paginator("list_multipart_uploads").paginate(
                Bucket=bucket, Prefix=self._prefix
            ):
                for begun in listed.get("Uploads", ()):
                    if "Initiated" in begun and abandoned(begun["Key"], begun["Initiated"].timestamp()):
                        with suppress(client.exceptions.NoSuchUpload):  # every process sweeps
                            client.abort_multipart_upload(
                                Bucket=bucket, Key=begun["Key"], UploadId=begun["UploadId"]
                            )
        with suppress(Outage), _reaching():  # some stores know no versions
            self._delete_versions(self._prefix)
