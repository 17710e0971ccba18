"""Stop words as they are named on the command line."""

import os
import re

from ..errors import BadInput
from ..ports.hypergraphs.stop_words import stop_words_en
from .source import decode, read_bytes, reading


def read_stop_words(given: str) -> list[str]:
    """The words of ``en``, of a file, or of a list such as ``en,said,reuter``."""
    words: list[str] = []
    parts = [given] if os.path.exists(given) else [part.strip() for part in given.split(",")]
    for part in filter(None, parts):
        if part.lower() in ("en", "english") and (part == parts[0]):
            words.extend(stop_words_en())
        elif len(parts) == 1 and not os.path.exists(part):
            raise BadInput(
                f"`stop_words` {part!r} is neither en nor a file. For one word, write '{part},'."
            )
        elif len(parts) == 1 or re.search(r"[./\\]", part):
            with reading(part):
                text = re.sub(r"[#|].*", "", decode(read_bytes(part), label=part))
            words.extend(re.findall(r'[^\s,;"]+', text))
        else:
            words.append(part)
    return words
