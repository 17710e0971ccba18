"""From a path or a stream to bytes, and from bytes to text."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import BadInput, HypernetsError, TooLarge, log
from ..runtime.checks import listing
from ..runtime.memory import require_memory
from .formats import refuse_document, unreadable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Source = str | os.PathLike[str] | IO[Any]

MAX_BYTES = 2 << 30
_CHUNK = 32 << 20
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
# Offered the old DOS and Mac code pages too, chardet takes short Windows files for those.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp874", "cp932", "cp949"),
    *("gb18030", "big5", "euc-jp", "koi8-r", *(f"cp{page}" for page in range(1250, 1258))),
)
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
    except (
        OSError,
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zstd.ZstdError,
        zipfile.BadZipFile,
    ) as error:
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
    refuse_document(archive.namelist())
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
    """Text in `encoding`; by default, in UTF-8 or else the encoding that chardet finds."""
    encoding = encoding or ("utf-8" if _is_utf8(data) else _detect(data, label))
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise BadInput(f"`encoding` {encoding!r} does not fit: {error}.") from None
    return text.removeprefix("\ufeff").replace("\0", "")  # Some exports pad cells with NUL.


def _is_utf8(data: bytes) -> bool:
    try:
        return bool(data.isascii() or data.decode()) and not _is_wide(data)
    except UnicodeError:
        return False


def _is_wide(data: bytes) -> bool:
    """Whether there is a byte-order mark, or as many NULs as UTF-16 or a binary file has."""
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or data.count(0) > len(data) / 20


def _detect(data: bytes, label: str) -> str:
    import chardet

    if not _is_wide(data):  # Lines of plain ASCII would drown the evidence of the others.
        lines = [line for line in data.splitlines() if not line.isascii()]
        if 2 * sum(map(_is_utf8, lines)) >= len(lines):
            raise BadInput("some lines are UTF-8 and others are not; save it in one encoding.")
        data = b"\n".join(lines)
    found = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise unreadable("a binary file of an unknown kind")
    if not found.lower().startswith("utf"):
        log.warning("Read %s as %s. If letters look wrong, give `encoding`.", label, found)
    return found
