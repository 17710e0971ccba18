"""Users' text in a plot: never read as TeX, and set in a font that has its letters."""

import contextlib
import unicodedata
from collections.abc import Iterable
from typing import Any

from matplotlib import font_manager, rcParams

from ..errors import warn
from ..runtime.checks import listing

_PLACEHOLDERS = "Last Resort"  # Has a box for every letter.


def shortened(text: Any, most: int = 22) -> str:
    """`text` on one short line, without the control characters that would break an SVG file."""
    line = " ".join(str(text).split())
    line = line if len(line) <= most else line[: most - 1] + "…"
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs", "Cn") else c for c in line)


def literal(texts: Iterable[str]) -> dict[str, Any]:
    """The text properties under which these texts are shown as they are written."""
    families = list(rcParams["font.family"])
    missing = _lacking(font_manager.findfont(font_manager.FontProperties()), set("".join(texts)))
    # Regular faces first, and the placeholders last.
    for font in sorted(font_manager.fontManager.ttflist if missing else [], key=_preference):
        if font.name.startswith(_PLACEHOLDERS):
            families.append(font.name)
            break
        if (left := _lacking(font.fname, missing)) != missing:
            families.append(font.name)
            if not (missing := left):
                break
    if missing and rcParams["svg.fonttype"] != "none":
        warn(
            f"No installed font has {listing(sorted(missing))}, so the plot shows boxes. Install "
            "one, such as Noto Sans, or save as SVG with rcParams['svg.fonttype'] = 'none'."
        )
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def _preference(font: font_manager.FontEntry) -> tuple[bool, bool, str]:
    is_regular = font.style == "normal" and font.weight in (400, "normal", "regular")
    return font.name.startswith(_PLACEHOLDERS), not is_regular, font.name


def _lacking(path: str, letters: set[str]) -> set[str]:
    with contextlib.suppress(OSError, RuntimeError):  # Matplotlib's list can outlive a font.
        font = font_manager.get_font(path)
        # Joiners and direction marks need no glyph.
        visible = (letter for letter in letters if unicodedata.category(letter) != "Cf")
        return {letter for letter in visible if not font.get_char_index(ord(letter))}
    return letters
