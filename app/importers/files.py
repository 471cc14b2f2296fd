"""Opening what users bring, within limits. A file may be gzipped, or lie in a zip archive."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from app.errors import InvalidInput
from app.importers.options import Options

File = Path | zipfile.Path

MAX_LINE = 4_000_000  # characters; a record at every field's limit, all of it escaped, takes half
LONG_LINE = f"it is longer than {MAX_LINE:,} characters; put each video on a line of its own"
MAX_EXPANSION = 200  # real exports shrink less than thirtyfold
FREE_EXPANSION = 32 << 20  # bytes that any file may unpack to
WRONG_ENCODING = (
    "the text is in another encoding. Save it as UTF-8, or name its encoding with --encoding "
    "(cp1252 for Excel's plain CSV in western languages, utf-16 for its Unicode text)"
)
# zipfile says "not implemented" of a damaged version number.
_DAMAGE = EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError


@contextmanager
def refusing(file: File) -> Iterator[None]:
    """Turns the ways in which a file can be unreadable into one message each."""
    try:
        yield
    except UnicodeError as error:
        raise InvalidInput(f"{file}: {WRONG_ENCODING}.") from error
    except _DAMAGE as error:
        raise InvalidInput(
            f"{file}: it is damaged or cut short ({error}). Copy or export it again."
        ) from error
    except OSError as error:
        raise InvalidInput(
            f"{file}: {error.strerror or error}. Check the path and its permissions."
        ) from error


def starts_with(file: File, signature: bytes) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(signature)) == signature


def check_expansion(file: File, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise InvalidInput(
            f"{file}: it unpacks to more than {MAX_EXPANSION} times its size. "
            "If you trust it, import its content unpacked, or as CSV."
        )


def check_gzip(path: Path) -> None:
    """Unpacks a gzipped file once, so that a damaged or endless one is refused before its first row."""
    if _gzipped(path):
        with gzip.open(path) as stream:
            while stream.read(1 << 20):
                check_expansion(path, path.stat().st_size, stream.tell())


def _gzipped(path: Path) -> bool:
    return starts_with(path, b"\x1f\x8b")


def open_text(file: File, options: Options, errors: str = "strict") -> TextIO:
    stream = gzip.open(file) if isinstance(file, Path) and _gzipped(file) else file.open("rb")  # noqa: SIM115
    try:
        return io.TextIOWrapper(cast(IO[bytes], stream), options.encoding, errors)
    except LookupError as error:
        stream.close()
        raise InvalidInput(f"--encoding {options.encoding} is unknown. Try cp1252 or utf-16.") from error


def lines(text: TextIO) -> Iterator[str]:
    """Each line. One past `MAX_LINE` is cut just after it, so that it never fills the memory."""
    while line := text.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith("\n"):
            line = text.readline(MAX_LINE + 1)


def store(path: Path, content: bytes) -> Path:
    """Keeps something fetched or unpacked, for its owner alone: it may be of a private video."""
    with refusing(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        return draft.replace(path)
