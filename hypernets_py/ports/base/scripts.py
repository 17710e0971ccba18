"""Words in any script: one spelling for each, and boundaries where no spaces are written.

Texts are first cut into runs of letters, as in R. Only the distinct runs that are not ASCII come
here, so texts that need none of this pay nothing for it.
"""

import functools
import re
import unicodedata

from ...runtime.checks import Bools
from .letters import IDEOGRAPHIC_PLANES, Ranges, character_class, code_points, mark_ranges, table_of

# The soft hyphen, the word joiner and the variation selectors only steer how a word is drawn.
_DRAWING_HINTS: Ranges = ((0xAD, 0xAD), (0x2060, 0x2060), (0xFE00, 0xFE0F), (0xE0100, 0xE01EF))
_JOINERS: Ranges = ((0x200C, 0x200D),)
INVISIBLES = _DRAWING_HINTS + _JOINERS  # None of them ends a word.

# Chinese and Japanese in both widths, then Greek, Armenian, Arabic, Urdu, Indic, Tibetan,
# Burmese, Ethiopic, Canadian syllabics, Khmer and Mongolian. Thai and Lao have none.
FULL_STOPS = "。｡．！？；︒︔︕︖﹒﹔﹖﹗\u037e։؟؛۔।॥།။።፤፧᙮។៕᠃"

_IDEOGRAPHS: Ranges = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), IDEOGRAPHIC_PLANES)
_UNSPACED_SCRIPTS: Ranges = (
    *_IDEOGRAPHS,
    (0x0E00, 0x0EFF),  # Thai and Lao.
    (0x1000, 0x109F),  # Burmese.
    (0x1780, 0x17FF),  # Khmer.
    (0x3005, 0x3007),  # 々, 〆 and 〇.
    (0x3041, 0x30FF),  # Kana.
    (0x31F0, 0x31FF),  # Small kana.
    (0xFF66, 0xFF9F),  # Half-width kana.
)
# Joiners are part of the spelling from Arabic to Sinhala, and in Mongolian.
_JOINING_SCRIPTS: Ranges = ((0x0600, 0x0DFF), (0x1800, 0x18AF))
_MALAYALAM_FINAL = "\u0d4d\u200d"  # The one joiner that matters at the end of a word.


def normal_form(text: str) -> str:
    """`text` in NFC, without the invisible characters that are no part of its spelling."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _invisibles().sub(_if_spelling, text))


def words_in(runs: list[str], lowercase: bool = False) -> list[str]:
    """The words in each run of letters, in normal form and parted by spaces.

    `lowercase` says that the runs have been through `to_lower`.
    """
    text = "\n".join(runs)
    if not _needs_care()[code_points(text)].any() and unicodedata.is_normalized("NFC", text):
        return runs
    if lowercase:
        text = text.replace("i\u0307", "i")  # İ gives i, whether or not its dot is stored apart.
    text = _marks_without_letter().sub("", normal_form("\n" + text))
    parts = _unspaced().split(text[1:])
    if len(parts) > 1:
        parts[1::2] = _segmented(parts[1::2])
    return " ".join(parts).split("\n")


def is_ideograph(word: str) -> bool:
    """Whether `word` is one Chinese character."""
    return len(word) == 1 and any(first <= ord(word) <= last for first, last in _IDEOGRAPHS)


def _segmented(runs: list[str]) -> list[str]:
    """Put spaces between words, by ICU's dictionaries."""
    from icu4py.breakers import WordBreaker

    # ICU loads its Japanese dictionary on meeting kana or an ideograph, but not on meeting ー.
    # Without the first line, a run that opens with ー would be cut by what came before it.
    lines = "\n".join(["日本", *runs])
    return " ".join(WordBreaker(lines, "en")).split("\n")[1:]


def _if_spelling(found: re.Match[str]) -> str:
    text, (start, end) = found.string, found.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if not before.strip():
        return ""
    if unicodedata.category(before) in ("So", "Sk", "Sm"):  # Part of an emoji.
        return found[0]
    if any(first <= ord(before) <= last for first, last in _JOINING_SCRIPTS):
        joiner = found[0].strip("\xad\u2060")[:1]
        is_inside = bool(after.strip()) or before + joiner == _MALAYALAM_FINAL
        return joiner if is_inside and joiner in "\u200c\u200d" else ""
    return ""


@functools.cache
def _needs_care() -> Bools:
    return table_of(INVISIBLES + mark_ranges() + _UNSPACED_SCRIPTS)


@functools.cache
def _invisibles() -> re.Pattern[str]:
    return re.compile(f"[{character_class(INVISIBLES)}]+")


@functools.cache
def _marks_without_letter() -> re.Pattern[str]:
    return re.compile(f"(?<=\n)[{character_class(mark_ranges())}]+")


@functools.cache
def _unspaced() -> re.Pattern[str]:
    letters = character_class(_UNSPACED_SCRIPTS)
    return re.compile(f"([{letters}][{letters}{character_class(mark_ranges())}]*)")
