"""Files in an S3-compatible bucket, under the paths that they have in the cache."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from store.atomic import replacing
from store.cache import Sweeper
from store.home import private, private_folder
from store.remote import Remote
from story.errors import StoreError

_CONFIG = Config(
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=50,
)


class Bucket(Remote):
    def __init__(self, url: str, cache: Path) -> None:
        """The address and the keys come from boto3's own variables."""
        parts = urlsplit(url)
        if parts.scheme != "s3" or not parts.netloc or {"@", ":"} & set(parts.netloc):
            raise StoreError("TALEWRIGHT_BUCKET must read s3://BUCKET or s3://BUCKET/PREFIX.")
        self._name, self._prefix, self._cache = parts.netloc, parts.path.strip("/"), private_folder(cache)
        try:
            self._client = boto3.Session().client("s3", config=_CONFIG)
        except (BotoCoreError, ValueError) as error:
            raise StoreError(f"The AWS_* settings for the bucket are not right ({type(error).__name__}).") from None
        self._sweeper = Sweeper(cache)

    def put(self, path: Path, content: BinaryIO) -> None:
        with self._asking("save a file in"):
            self._client.put_object(Bucket=self._name, Key=self._key(path), Body=content)

    def fetched(self, path: Path) -> Path:
        with suppress(FileNotFoundError):
            os.utime(path)  # The sweeper spares what was just asked for.
            return path
        with self._asking("read a file from"), suppress(self._client.exceptions.NoSuchKey):
            body = self._client.get_object(Bucket=self._name, Key=self._key(path))["Body"]
            with closing(body), replacing(private_folder(path.parent) / path.name) as file:
                file.writelines(body.iter_chunks(1 << 20))
            private(path)
        return path

    def remove(self, folder: Path) -> None:
        with self._asking("delete from"):
            pages = self._client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self._name, Prefix=f"{self._key(folder)}/"):
                for found in page.get("Contents", ()):  # Not every service can delete several at once.
                    self._client.delete_object(Bucket=self._name, Key=found["Key"])

    def check(self) -> None:
        with self._asking("use"):
            self._client.list_objects_v2(Bucket=self._name, Prefix=self._key(self._cache / "check"), MaxKeys=1)

    def close(self) -> None:
        self._sweeper.stop()
        self._client.close()

    def _key(self, path: Path) -> str:
        return f"{self._prefix}/{path.relative_to(self._cache).as_posix()}".lstrip("/")

    @contextmanager
    def _asking(self, to: str) -> Iterator[None]:
        """The library's own messages give addresses and the key's id, which are not for the server's users."""
        try:
            yield
        except ClientError as error:
            raise StoreError(
                f"Cannot {to} the server's bucket: it answers {error.response['Error']['Code']}."
            ) from None
        except BotoCoreError as error:
            raise StoreError(f"Cannot {to} the server's bucket ({type(error).__name__}). Try again later.") from None
        except OSError as error:
            raise StoreError(f"Cannot {to} the server's bucket: {error.strerror}.") from error
