"""The numbers and strings that an R file is made of, in its binary and ASCII forms."""

import itertools
import re
import struct

import numpy as np
from numpy.typing import NDArray

from ..errors import BadInput

NA_INTEGER = -(2**31)
_NA_DOUBLE: float = struct.unpack(">d", bytes.fromhex("7ff80000000007a2"))[0]
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_CONTROLS = dict(zip(b"ntvbrfa", b"\n\t\v\b\r\f\a", strict=True))

# The flags that say how a string is encoded, and its bytes. NA has none.
String = tuple[int, bytes | None]


def damaged(cause: str) -> BadInput:
    return BadInput(f"it is damaged or cut short ({cause}); copy it or save it again.")


def _check_fits(count: int, left: int) -> None:
    if count > left:
        raise damaged("it ends inside an object")


class BinaryStream:
    """Big-endian, as R saves by default, or little-endian, as with ``xdr = FALSE``."""

    def __init__(self, data: bytes, start: int, byte_order: str) -> None:
        self._data, self._at, self._order = data, start, byte_order
        self._one = struct.Struct(byte_order + "i").unpack_from
        self._two = struct.Struct(byte_order + "ii").unpack_from

    def _advance(self, size: int) -> int:
        start = self._at
        _check_fits(size, len(self._data) - start)
        self._at += size
        return start

    def integer(self) -> int:
        return int(self._one(self._data, self._advance(4))[0])

    def integers(self, count: int) -> NDArray[np.int32]:
        start = self._advance(4 * count)
        return np.frombuffer(self._data, self._order + "i4", count, start).astype(np.int32)

    def doubles(self, count: int) -> NDArray[np.float64]:
        start = self._advance(8 * count)
        return np.frombuffer(self._data, self._order + "f8", count, start).astype(np.float64)

    def raw(self, count: int) -> bytes:
        return self._data[self._advance(count) : self._at]

    text = raw

    def strings(self, count: int) -> list[String]:
        # The loop that large files spend their time in, so it checks the end only once.
        data, at, header = self._data, self._at, self._two
        _check_fits(8 * count, len(data) - at)
        found: list[String] = []
        try:
            for _ in range(count):
                flags, size = header(data, at)
                start = at + 8
                at = start + size if size > 0 else start
                found.append((flags, data[start:at] if size >= 0 else None))
        except struct.error:
            at = len(data) + 1
        self._advance(at - self._at)
        return found


class AsciiStream:
    """One value on each line, as with ``ascii = TRUE``."""

    def __init__(self, data: bytes, start: int) -> None:
        # A last line without its end may have lost digits.
        self._words = iter(data[start : data.rfind(b"\n")].split())

    def _take(self, count: int) -> list[bytes]:
        words = list(itertools.islice(self._words, count))
        _check_fits(count, len(words))
        return words

    def integer(self) -> int:
        return int(self._take(1)[0])

    def integers(self, count: int) -> NDArray[np.int32]:
        return np.array([NA_INTEGER if w == b"NA" else int(w) for w in self._take(count)], np.int32)

    def doubles(self, count: int) -> NDArray[np.float64]:
        return np.array([_double(word) for word in self._take(count)], np.float64)

    def raw(self, count: int) -> bytes:
        return bytes(int(word, 16) for word in self._take(count))

    def text(self, size: int) -> bytes:
        text = _ESCAPE.sub(_unescape, self._take(1)[0]) if size else b""
        if len(text) != size:
            raise damaged("a string is not of its stated length")
        return text

    def strings(self, count: int) -> list[String]:
        headers = ((self.integer(), self.integer()) for _ in range(count))
        return [(flags, self.text(size) if size >= 0 else None) for flags, size in headers]


def _double(word: bytes) -> float:
    if word == b"NA":
        return _NA_DOUBLE
    return float.fromhex(word.decode()) if b"x" in word else float(word)


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) if len(code) == 3 else _CONTROLS.get(code[0], code[0])])


def open_stream(data: bytes, start: int) -> BinaryStream | AsciiStream:
    """The stream whose form is named by the letter at `start`."""
    form = data[start : start + 1]
    if form == b"A":
        return AsciiStream(data, start + 2)
    if form not in (b"X", b"B"):
        raise damaged("its header is not R's")
    return BinaryStream(data, start + 2, ">" if form == b"X" else "<")
