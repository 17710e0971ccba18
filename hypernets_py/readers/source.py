"""From a path or a stream to bytes, and from bytes to text."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import BadInput, HypernetsError, TooLarge, log
from ..runtime.checks import listing
from ..runtime.memory import require_memory

Source = str | os.PathLike[str] | IO[Any]

MAX_BYTES = 2 << 30
_CHUNK = 32 << 20
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_MISREAD_UTF8 = re.compile("Ã[\\xa0-\\xbf]|â€")  # Accented letters; curly quotes and dashes.
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


@contextlib.contextmanager
def reading(source: Source) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong while it is read."""
    if isinstance(source, str | os.PathLike):
        label = "Standard input" if source == "-" else os.fspath(source)
    elif hasattr(source, "read"):
        label = str(getattr(source, "name", "The file"))
    else:
        raise BadInput(f"`source` must be a path or an open file, not {type(source).__name__}.")
    try:
        yield
    except HypernetsError as error:
        raise type(error)(f"{label}: {error}") from error.__cause__
    except FileNotFoundError:
        raise BadInput(f"{label}: there is no such file; check the path.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise BadInput(f"{label}: {cause}.") from error


def read_bytes(source: Source) -> bytes:
    """The content of a file, a stream or standard input, decompressed."""
    if source == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise BadInput("nothing is piped in; name a file instead.")
        data = _read_all(sys.stdin.buffer)
    elif isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            data = _read_all(file)
    else:
        data = _read_all(source)
    for magic, decompress in _DECOMPRESSORS.items():
        if data.startswith(magic):
            return _read_all(decompress(io.BytesIO(data)))
    return _unzip(data) if data.startswith(b"PK\3\4") else data


def _read_all(file: IO[Any]) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := file.read(_CHUNK):
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise TooLarge(f"it holds over {MAX_BYTES >> 30} GB; keep fewer rows or columns.")
        require_memory(3 * size, "reading it", "Keep fewer rows or columns.")
    return b"".join(chunks)


def _unzip(data: bytes) -> bytes:
    """The one file of an archive. A workbook is an archive too, and stays as it is."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise TooLarge(f"it holds over {MAX_BYTES >> 30} GB; keep fewer rows or columns.")
    if _WORKBOOK_PARTS & set(archive.namelist()):
        return data
    names = [name for name in archive.namelist() if name[-1] != "/" and not is_hidden(name)]
    if len(names) != 1:
        raise BadInput(f"the archive holds {listing(names) or 'nothing'}; unpack it first.")
    try:
        return archive.read(names[0])
    except RuntimeError as error:  # A password, or an unusual compression method.
        raise BadInput(f"the archive cannot be opened ({error}); unpack it first.") from error


def is_hidden(path: str) -> bool:
    """Whether a relative path is one that an operating system or editor left behind."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in Path(path).parts)


def decode(data: bytes, encoding: str | None = None, label: str = "the file") -> str:
    """Text in `encoding`; by default, as its byte-order mark says, or UTF-8, or Windows-1252."""
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        if encoding is not None:
            raise BadInput(f"`encoding` {encoding!r} does not fit: {error}.") from None
        text = _decode_other(data, label)
    # Fixed-width exports pad a few cells with NUL. In UTF-16, every other byte may be one.
    if "\0" in text and text.count("\0") > len(text) / 20:
        raise BadInput("it is not text; if it is UTF-16, give `encoding` utf-16-le.")
    return text.replace("\0", "")


def _decode_other(data: bytes, label: str) -> str:
    # It tries encodings in order, where statistical detectors guess. It is slow to import.
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["windows-1252"])
    text, used = decoded.unicode_markup or "", str(decoded.original_encoding)
    if decoded.contains_replacement_characters or not used.startswith(("utf", "windows-1252")):
        raise BadInput("it is not UTF-8 or Windows-1252 text; give its `encoding`.")
    if used == "windows-1252":
        if garbled := _MISREAD_UTF8.search(text):
            line = text.count("\n", 0, garbled.start()) + 1
            raise BadInput(
                f"line {line} is UTF-8 and other parts are not; save it in one encoding, or give "
                "`encoding`."
            )
        log.warning("Read %s as Windows-1252. If letters look wrong, give `encoding`.", label)
    return text
