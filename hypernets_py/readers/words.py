"""Stop words as they are named on the command line."""

import os
import re

from ..errors import BadInput, warn
from ..ports.base.languages import LANGUAGES, language_code, stop_list_codes
from ..ports.hypergraphs.stop_words import stop_words
from .source import decode, read_bytes, reading


def read_stop_words(given: str) -> list[str]:
    """The words of a language, of a file, or of a list such as ``german,sagte,dpa``."""
    words: list[str] = []
    parts = [given] if os.path.exists(given) else [part.strip() for part in given.split(",")]
    if _opens_with_language(parts):
        words, others = stop_words(parts[0]), parts[1:]
    else:
        others = parts
    for part in filter(None, others):
        if len(parts) == 1 and not os.path.exists(part):
            raise BadInput(
                f"`stop_words` {part!r} is neither a language, such as en or de, nor a file. "
                f"For one word, write '{part},'."
            )
        if len(parts) == 1 or re.search(r"[./\\]", part):
            with reading(part):
                text = re.sub(r"[#|].*", "", decode(read_bytes(part), label=part))
            words.extend(re.findall(r'[^\s,;"]+', text))
        else:
            words.append(part)
    return words


def _opens_with_language(parts: list[str]) -> bool:
    first = parts[0]
    code = language_code(first)
    if code is None or code == "en":
        return code == "en"
    if len(parts) == 1:
        return not os.path.isfile(first)
    if not any(parts[1:]) or code not in stop_list_codes():
        return False
    # Many codes are stop words themselves, as in "it,is" and "de,la,le".
    if first.lower() == code:
        name = LANGUAGES[code]
        warn(
            f"`stop_words` opens with {first!r}, which is read as a word. For the {name.title()} "
            f"list, write {name!r} in its place; for the word and no warning, put a comma first."
        )
    return first.lower() != code
