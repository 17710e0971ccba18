"""The publishers' phrases that `clean_text` can drop. The list is hypergraphs' (MIT licence)."""

import re

# A space stands for any whitespace.
_PHRASES = (
    *("ieee", "elsevier", "springer( nature)?", "john wiley( ?& ?sons)?", "wiley(-blackwell)?"),
    *("taylor( ?& ?| and )francis( group)?", "informa uk( limited)?"),
    *("emerald( publishing)?( limited)?", "routledge", "sage publications", "mdpi"),
    *("frontiers media", "(oxford|cambridge) university press", "american chemical society"),
    *("division of chemical education", r"(inc|ltd|llc|gmbh|b\.v)\.?", "all rights reserved"),
    *("(under )?exclusive licen[cs]e( to)?", r"the authors?( ?\(s\))?", "published by"),
    *("open access", "creative commons", r"cc by(-nc)?(-nd|-sa)?( [0-9]\.[0-9])?", "copyright"),
)
_ANY = "|".join(_PHRASES).replace(" ?", r"\s*+").replace(" ", r"\s++")
_BOILERPLATE = re.compile(rf"(?i)\b(?:{_ANY})(?!\w)")


def drop_boilerplate(text: str) -> str:
    return _BOILERPLATE.sub(" ", text)
