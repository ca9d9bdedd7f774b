"""A long output file that is written in batches, and that survives a kill at any moment."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from .writing import write_whole

SUFFIX = ".cznlg-partial"


class Resumable:
    """The text grows in a folder beside the output, and a record there says how much is sound."""

    def __init__(self, output: Path, folder: Path, overwrite: bool) -> None:
        self.output, self.overwrite = output, overwrite
        self._text, self._record = folder / "text", folder / "progress.json"
        self.batches = self.failures = self._size = 0
        self._job: Mapping[str, str] = {}

    @property
    def is_begun(self) -> bool:
        return self._record.exists() and self._text.exists()

    def check_free(self) -> None:
        if self.output.exists() and not self.overwrite:
            raise InputError(f"{self.output} exists already. Give --overwrite to replace it.")

    def start(self, job: Mapping[str, str]) -> bool:
        """Whether earlier work is taken up. `job` names all that the text depends on."""
        self._job = job
        if self.is_begun:
            if not (obstacle := self._resume()):
                os.truncate(self._text, self._size)
                return True
            if not self.overwrite:
                raise InputError(
                    f"The unfinished run in {self._text.parent} cannot be resumed: {obstacle}. "
                    "Repeat its command, or give --overwrite to start again."
                )
        self._record.unlink(missing_ok=True)
        self._text.write_bytes(b"")
        return False

    def _resume(self) -> str:
        try:
            record = json.loads(self._record.read_bytes())
            others = [name for name, each in self._job.items() if record["job"].get(name) != each]
            counts = [int(record[name]) for name in ("batches", "failures", "size")]
        except ValueError, KeyError, TypeError, AttributeError:
            return "its record is damaged"
        if others:
            return f"it differs in its {' and '.join(others)}"
        if not 0 <= counts[-1] <= self._text.stat().st_size:
            return "its text has been cut short"
        self.batches, self.failures, self._size = counts
        return ""

    def add(self, text: str, failures: int) -> None:
        """Append one batch. The record follows only once the text is on the disk."""
        try:
            with self._text.open("ab") as file:
                self._size += file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"{self.output} cannot be written: {error.strerror}") from error
        self.batches, self.failures = self.batches + 1, self.failures + failures
        counts = {"batches": self.batches, "failures": self.failures, "size": self._size}
        write_whole(self._record, json.dumps({"job": self._job, **counts}).encode())

    def finish(self) -> None:
        self.check_free()
        self._text.replace(os.path.realpath(self.output))


@contextmanager
def resumable(output: Path, overwrite: bool, source: Path) -> Iterator[Resumable]:
    """Claim an output. Its folder is removed afterwards, unless it holds work to be resumed."""
    from filelock import FileLock, Timeout

    if output.exists() and not output.is_file():
        raise InputError(f"{output} is not a file. Leave out --output to print the texts.")
    if output.exists() and source.exists() and output.samefile(source):
        raise InputError(f"{output} is the input. Give --output another file.")
    folder = Path(os.path.realpath(output) + SUFFIX)
    target, lock = Resumable(output, folder, overwrite), FileLock(folder / "lock", timeout=2)
    try:
        if not folder.exists():
            target.check_free()
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing {output}.") from None
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}") from error
    try:
        target.check_free()
        yield target
    finally:
        spent = not target.is_begun
        lock.release()
        if spent:
            shutil.rmtree(folder, ignore_errors=True)
