"""Repair UTF-8 that was read as Windows-1252 or Latin-1."""

import re


def _misread(character: str) -> str:
    """UTF-8 read as Windows-1252, where an unassigned byte stands for itself."""
    return "".join(
        bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in character.encode()
    )


_BYTE_OF = {
    ord(c): c.encode("cp1252")[0] for c in bytes(range(0x80, 0xA0)).decode("cp1252", "ignore")
}
_RUN = re.compile(f"[\xc2-\xf4][\x80-\xbf{''.join(map(chr, _BYTE_OF))}]{{1,3}}")
_PUNCTUATION = "‘’“”–—…•«»"
# These are repaired even where the next character makes their run invalid.
_COMMON = {_misread(character): character for character in "‘’“”–—…é\xa0"}
_LOST = _misread("\ufffd")


def repaired(text: str) -> str:
    """`text` with its garbled characters restored, and those that were lost for good deleted."""
    text = text.replace(_LOST, "")
    # An accented letter before a closing quote, as in CAFÉ”, is sound text.
    if any(run[1:].strip(_PUNCTUATION) for run in _RUN.findall(text)):
        text = _RUN.sub(_decoded, text)
        for garbled, character in _COMMON.items():
            text = text.replace(garbled, character)
    return text


def _decoded(run: re.Match[str]) -> str:
    try:
        return run[0].translate(_BYTE_OF).encode("latin-1").decode()
    except UnicodeDecodeError:
        return run[0]
