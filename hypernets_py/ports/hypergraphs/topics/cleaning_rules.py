"""The steps of `clean_text`, each from text to text.

Every step takes linear time: no pattern can retry a long run from each of its characters. Most
steps first look for a clue that any match must hold, which is many times quicker than the full
pattern. Digits, whitespace and word boundaries are ASCII; letters are those of `text_hypergraph`.
"""

import functools
import re
import string
from collections.abc import Callable

from ...base.letters import (
    WordRule,
    character_class,
    code_points,
    is_letter,
    letter_ranges,
    to_lower,
)
from ...base.scripts import INVISIBLES, normal_form, words_in
from .garbled import repaired

Step = Callable[[str], str]

_WHITESPACE = " \t\n\r\f\v"
_ASCII_KINDS = bytes.maketrans((string.ascii_letters + _WHITESPACE).encode(), b"a" * 52 + b" " * 6)
_ENTITIES = {
    "&nbsp;": " ",
    "&amp;": "&",
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&apos;": "'",
    "&ndash;": "-",
    "&mdash;": "-",
    "&hellip;": "...",
    "&lsquo;": "'",
    "&rsquo;": "'",
    "&ldquo;": '"',
    "&rdquo;": '"',
}
_PLAIN_FORMS = {
    **dict.fromkeys("‘’‚", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("–—−", "-"),
    "…": "...",
    **dict.fromkeys("\xa0\u202f", " "),
    **dict.fromkeys("\u200b\ufeff", ""),
}
_TAG = re.compile(r"<[A-Za-z/!][^>]*+>")
_REFERENCE = re.compile(r"&#(?:([0-9]++)|[xX]([0-9A-Fa-f]++));")
_ADDRESS = re.compile(r"(?ai)\b(?:https?://|www\.|doi:?\s*+10\.\d{1,9}/|10\.\d{4,9}/)\S*+")
_NOTICE = re.compile(
    r"""(?aix) (?:\bcopyright\s*+)? (?:\(c\)\s*+)? ©
    | (?: (?:\bcopyright\s*+)? \(c\) | \bcopyright ) (?= \s*+ (?:1[89]|20)\d\d (?!\d) )"""
)
_RESERVED = re.compile(r"(?ai)\ball rights reserved\.?")
_CITATION = re.compile(r"(?a)\[\d++(?:\s*+[,-]\s*+\d++)*+\]")
_MARKER = r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]\s++"
_FIRST_MARKER = re.compile(_MARKER, re.ASCII)
_LATER_MARKER = re.compile(rf"([.!?;:]\s++){_MARKER}", re.ASCII)
_DOTTED_NUMBER = re.compile(r"(?a)\b\d++(?:\.\d++)+\b")
_NUMBER = re.compile(r"(?a)[-+\d]\d*+(?<=\d)(?:[.,]\d++)*+(?:%|st|nd|rd|th)?")
_SPACES = re.compile("  +")
_PERIODS = re.compile(r"\.(?: ?\.)+")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:!?])")
_EMPTY_BRACKETS = re.compile(r"\( ?\)|\[ ?\]")
_PAUSES = re.compile(r"[,;:](?: *+[,;:])+")
_COMMA_BEFORE_PERIOD = re.compile(r", *+\.")

# Clues to the patterns above. Each opens with one fixed character, which `re` finds quickly.
_MARKER_PERIOD = re.compile(r"(?a)\.(?:(?<=[\divx]\.)|(?<=[\s(][a-z]\.))")
_PERIOD_AND_DIGIT = re.compile(r"\.[0-9]")
_TWO_COMMAS = re.compile(", *+,")


def strip_html(text: str) -> str:
    if "<" in text:
        end = text.rfind(">") + 1  # Each "<" after it would search to the end in vain.
        text = _TAG.sub(" ", text[:end]) + text[end:]
    return _REFERENCE.sub(_referenced, _replaced(text, _ENTITIES)) if "&" in text else text


def repair_encoding(text: str) -> str:
    return text if text.isascii() else _replaced(repaired(text), _PLAIN_FORMS)


def drop_addresses(text: str) -> str:
    if "/" not in text and "www." not in text.lower():
        return text
    return _ADDRESS.sub(lambda found: " " + found[0][len(found[0].rstrip(".,;:)")) :], text)


def drop_copyright(longest: int | None, text: str) -> str:
    """Cut at the first notice that has no © and at most `longest` characters after its sign."""
    lower = text.lower()
    if "©" in text or "(c)" in lower or "copyright" in lower:
        earliest = max(text.rfind("©") + 1, 0 if longest is None else len(text) - longest)
        if notice := next((n for n in _NOTICE.finditer(text) if n.end() >= earliest), None):
            text = text[: notice.start()] + " "
    return _RESERVED.sub(" ", text) if "all rights reserved" in lower else text


def drop_citations(text: str) -> str:
    if "[" in text:
        text = _CITATION.sub(" ", text)
    if first := _FIRST_MARKER.match(text):
        text = text[first.end() :]
    if ")" in text or _MARKER_PERIOD.search(text):
        text = _LATER_MARKER.sub(r"\1", text)
    return _DOTTED_NUMBER.sub(" ", text) if _PERIOD_AND_DIGIT.search(text) else text


def require_content(least: float, rule: WordRule, text: str) -> str:
    """Empty a text in which letters are under this share of the visible characters."""
    spelled = text if rule == "r" else normal_form(text)
    kinds = spelled.encode("ascii", "replace").translate(_ASCII_KINDS)
    n_letters, n_visible = kinds.count(b"a"), len(spelled) - kinds.count(b" ")
    if not text.isascii():
        n_letters = int(is_letter(rule)[code_points(spelled)].sum())
    return text if n_visible and n_letters / n_visible >= least else ""


def drop_numbers(rule: WordRule, text: str) -> str:
    has_digit = any(map(text.__contains__, "0123456789"))
    return _NUMBER.sub(functools.partial(_unless_in_word, rule), text) if has_digit else text


def word_filter(stop_words: list[str], min_chars: int, rule: WordRule) -> Step:
    """The step that drops stop words in any case, and short words."""
    stops = frozenset(map(to_lower, stop_words))

    def kept(word: str) -> str:
        return "" if len(word) < min_chars or to_lower(word) in stops else word

    def kept_of_run(found: re.Match[str]) -> str:
        run = found[0]
        if rule == "r" or run.isascii():
            return kept(run) or " "
        words = words_in([run])[0].split()
        return run if all(map(kept, words)) else " ".join(filter(kept, words)) or " "

    @functools.cache  # The pieces between spaces repeat, so few reach the pattern.
    def filtered(piece: str) -> str:
        if piece.isascii() and piece.isalpha():
            return kept(piece)
        return _word_pattern(rule).sub(kept_of_run, piece).strip(" ")

    def drop_words(text: str) -> str:
        text = " ".join(filter(None, map(filtered, text.split(" "))))
        # Initials such as "U.S." leave their periods behind.
        return _PERIODS.sub(".", _single_spaced(text)) if min_chars > 1 else text

    return drop_words


def tidy(text: str) -> str:
    """Mend the spaces and punctuation that the other steps leave."""
    text = spaced = _SPACE_BEFORE_MARK.sub("", _single_spaced(text))
    if "(" in text or "[" in text:
        text = _EMPTY_BRACKETS.sub(" ", text)
    if _TWO_COMMAS.search(text.replace(";", ",").replace(":", ",")):
        text = _PAUSES.sub(", ", text)
    text = _COMMA_BEFORE_PERIOD.sub(".", text)
    return (text if text == spaced else _single_spaced(text)).lstrip(" ,.;:").rstrip(" ")


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _single_spaced(text: str) -> str:
    for space in _WHITESPACE[1:]:
        text = text.replace(space, " ")
    return _SPACES.sub(" ", text) if "  " in text else text


def _referenced(reference: re.Match[str]) -> str:
    digits = (reference[1] or reference[2]).lstrip("0")[:8]  # Eight are past any character.
    code = int(digits or "0", 10 if reference[1] else 16)
    is_character = 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
    return chr(code) if is_character else "\ufffd"


def _unless_in_word(rule: WordRule, number: re.Match[str]) -> str:
    """A space; or the number itself if it touches a letter, as in "covid-19" or "1,250kg"."""
    text, (start, end), letters = number.string, number.span(), is_letter(rule)
    if start > 0 and letters[ord(text[start - 1])]:
        return number[0]
    if end < len(text) and letters[ord(text[end])]:
        return " %" if text[end - 1] == "%" else number[0]
    return " "


@functools.cache
def _word_pattern(rule: WordRule) -> re.Pattern[str]:
    letters = character_class(letter_ranges(rule))
    invisibles = character_class(INVISIBLES) if rule == "unicode" else ""
    return re.compile(f"['{letters}]['{letters}{invisibles}]*")
