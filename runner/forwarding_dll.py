"""Write a 64-bit Windows library that has no code, and hands one function on to another library."""

import struct

_HEADERS, _ADDRESS, _SIZE = 0x200, 0x1000, 0x200  # Of the only section, which holds the exports.


def forwarding_dll(name, function, target):
    """The bytes of the library `name`. `target` is such as "advapi32.SystemFunction036"."""
    texts = [f"{text}\0".encode() for text in (name, function, target)]
    addresses, names, ordinals, first_text = (_ADDRESS + at for at in (40, 44, 48, 50))
    at_name, at_function, at_target = (first_text + sum(map(len, texts[:i])) for i in range(3))
    exports = struct.pack("<12x7I", at_name, 1, 1, 1, addresses, names, ordinals)
    exports += struct.pack("<IIH", at_target, at_function, 0) + b"".join(texts)

    dos = struct.pack("<2s58xI", b"MZ", 64)
    coff = struct.pack("<4sHH12xHH", b"PE", 0x8664, 1, 240, 0x2022)  # x86-64, one section, a DLL.
    layout = struct.pack("<H22xQII", 0x20B, 0x1A0000000, _ADDRESS, _SIZE)
    layout += struct.pack("<H6xH6xII4xHH36xI", 6, 6, 2 * _ADDRESS, _HEADERS, 3, 0x140, 16)
    directories = struct.pack("<II120x", _ADDRESS, len(exports))
    section = struct.pack("<8s4I12xI", b".edata", _SIZE, _ADDRESS, _SIZE, _HEADERS, 0x40000040)
    headers = dos + coff + layout + directories + section
    return headers.ljust(_HEADERS, b"\0") + exports.ljust(_SIZE, b"\0")
