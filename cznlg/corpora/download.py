"""Checked downloads into the user's cache. A file is there whole, or not at all."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError

CONNECT_SECONDS = 5
READ_SECONDS = 60


def cache_dir() -> Path:
    """`CZNLG_CACHE`, or else the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("CZNLG_CACHE"):
        return Path(chosen).expanduser()
    # Not pooch.os_cache: commands that only look into the cache should not pay for its import.
    from platformdirs import user_cache_path

    return user_cache_path("cznlg")


def fetch(url: str, sha256: str, name: str, *, licence: str, ways_out: str) -> Path:
    """The file `cache_dir() / name`, downloaded unless it is there with the right checksum.

    `ways_out` ends the error message, and says what to do without the download.
    """
    import pooch

    target = cache_dir() / name
    with _explained(url, name, ways_out):
        if not (target.is_file() and pooch.file_hash(str(target)) == sha256):
            with _scratch(target) as scratch:
                _download(url, sha256, name, licence, scratch).replace(target)
    return target


def fetch_zip(url: str, sha256: str, name: str, *, licence: str, ways_out: str) -> Path:
    """The folder `cache_dir() / name`, which holds the archive's contents as they are laid out."""
    target = cache_dir() / name
    if target.is_dir():
        return target

    import zipfile

    with _explained(url, name, ways_out), _scratch(target) as scratch:
        download = _download(url, sha256, name, licence, scratch)
        try:
            with zipfile.ZipFile(download) as archive:
                archive.extractall(scratch / "unpacked")
        except zipfile.BadZipFile as error:
            raise InputError(f"{url} is not a zip archive. {ways_out}") from error
        try:
            (scratch / "unpacked").rename(target)
        except OSError:
            if not target.is_dir():  # otherwise another process got there first
                raise
    return target


def _download(url: str, sha256: str, name: str, licence: str, folder: Path) -> Path:
    import pooch

    print(f"Downloading {name} from {url}\nLicence: {licence}", file=sys.stderr)
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=(CONNECT_SECONDS, READ_SECONDS))
    source = pooch.Pooch(folder, url, registry={"file": f"sha256:{sha256}"}, urls={"file": url})
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("WARNING")  # it would announce the scratch folder
    try:
        return Path(source.fetch("file", downloader=downloader))
    finally:
        logger.setLevel(level)


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """A temporary folder on the target's file system, so that a rename is atomic."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
        yield Path(folder)


@contextmanager
def _explained(url: str, name: str, ways_out: str) -> Iterator[None]:
    from requests import HTTPError, RequestException, exceptions

    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, HTTPError) and error.response is not None:
            cause = f"the server answered {error.response.status_code}"
        elif isinstance(error, exceptions.ChunkedEncodingError):
            cause = "the connection broke off"
        elif isinstance(error, RequestException):
            cause = "the server cannot be reached"
        elif isinstance(error, OSError):
            cause = f"cannot write to {cache_dir()}, which CZNLG_CACHE moves ({error.strerror})"
        else:
            cause = "what arrived has the wrong checksum"
        raise InputError(f"Cannot download {name} from {url}: {cause}. {ways_out}") from error
