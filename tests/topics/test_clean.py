import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn

ONLY_TIDY = dict.fromkeys(["html", "encoding", "citations", "urls", "copyright", "numbers"], False)
PIECES = [
    *"      .....,,;:!?()[]-\n\t'",
    "1",
    "12",
    "2020",
    "a",
    "iv",
    "The",
    "ore",
    "é",
    "a. ",
    "1. ",
]
scraps = st.integers(0, 2**32 - 1).map(
    lambda seed: ["".join(row) for row in np.random.default_rng(seed).choice(PIECES, (200, 12))]
)


def substituted(text, *rules):
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    return text


def plainly_tidied(text):
    return substituted(
        text,
        (r"\s+([,.;:!?])", r"\1"),
        (r"\(\s*\)|\[\s*\]", " "),
        (r"[,;:](\s*[,;:])+", ", "),
        (r",\s*\.", "."),
        (r"\s+", " "),
        (r"^[ ,.;:]+| +$", ""),
    )


@given(scraps)
def test_the_shortcuts_for_citations_and_tidying_change_nothing(texts):
    rules = [
        (r"\[\d+(\s*[,-]\s*\d+)*\]", " "),
        (r"(^|[.!?;:]\s+)\(?(\d{1,3}|[a-z]|[ivx]{1,5})[.)]\s+", r"\1"),
        (r"\b\d+(\.\d+)+\b", " "),
    ]
    assert hn.clean_text(texts, **ONLY_TIDY) == list(map(plainly_tidied, texts))
    want = [plainly_tidied(substituted(text, *rules)) for text in texts]
    assert hn.clean_text(texts, **ONLY_TIDY | {"citations": True}) == want


@given(scraps, st.integers(2, 3))
def test_the_shortcuts_for_words_change_nothing(texts, min_chars):
    def kept(word):
        return " " if len(word[0]) < min_chars or word[0].lower() == "the" else word[0]

    rules = [("[A-Za-zé']+", kept), (r"(\s*\.){2,}", ".")]
    want = [plainly_tidied(substituted(text, *rules)) for text in texts]
    assert hn.clean_text(texts, **ONLY_TIDY, stop_words=["tHE"], min_chars=min_chars) == want


@pytest.mark.parametrize(
    "text",
    [
        "covid19, p53, covid-19, 123abc, 1,250kg and 3rdly",
        "é1 and 1é",
        "We rank (a) cost, (b) speed and (c) safety.",
        "The copyright of a map lasts long.",
        "x < y but y > z",
        "small rights reserved",
    ],
)
def test_real_text_is_kept(text):
    assert hn.clean_text(text) == text


@pytest.mark.parametrize(
    "notice",
    ["Copyright © 2020 X.", "COPYRIGHT (C) 1999 X", "(c) 2020 X", "Copyright 2020, X", "©X"],
)
def test_a_notice_goes_whole(notice):
    assert hn.clean_text(f"Pears keep. {notice}") == "Pears keep."


@pytest.mark.parametrize(
    ("text", "options", "want"),
    [
        ("a © bcd", {"copyright_max": 4}, "a"),
        ("a © bcd", {"copyright_max": 3}, "a © bcd"),
        ("a © b © c", {}, "a © b"),
        ("&#55296; &#x110000; &#x0041;&#66;", {"numbers": False}, "\ufffd \ufffd AB"),
        ("a<br/>b<!-- c -->d<e", {}, "a b d<e"),
        ("See (at HTTP://x.org/a), WWW.y.org; doi 10.1/z.", {}, "See (at )."),
        ("1st -2.5% of +3,000 or 5%of", {"citations": False}, "of or %of"),
        ("Zürich is ça", {"min_chars": 3}, "Zürich"),
        ("Été à Zürich", {"stop_words": ["éTÉ"]}, "à Zürich"),
        ("हिंदी и рожь", {"min_content": 1}, "हिंदी и рожь"),
        ("ab\n12", {"min_content": 0.5}, "ab"),
        ("ab 123", {"min_content": 0.5}, ""),
        ("a_b; ÉCU c", {"remove": ["[[:punct:]]", r"é\p{L}+"]}, "a b c"),
    ],
)
def test_rules(text, options, want):
    assert hn.clean_text(text, **options) == want


def test_the_container_comes_back_and_the_original_is_untouched():
    table = pd.DataFrame({"text": ["a 1", None], "year": [1, 2]}, index=["x", "x"])
    want = table.assign(text=["a", ""])
    pd.testing.assert_frame_equal(hn.clean_text(table, "text"), want)
    pd.testing.assert_series_equal(hn.clean_text(table["text"]), want["text"])
    assert table["text"].iloc[0] == "a 1"
    assert hn.clean_text({1: "a 1", 2: np.nan}) == {1: "a", 2: ""}
    assert hn.clean_text(np.array(["a 1"])) == ["a"]
    assert hn.clean_text([]) == []


@pytest.mark.timeout(60)  # A quadratic pattern would need hours.
@pytest.mark.parametrize(
    "unit",
    [
        " ",
        "\n",
        ". ",
        ", ",
        "1",
        "1.",
        "1,",
        "[1,",
        "<a",
        "&#0",
        "(",
        "( ) ",
        "©",
        "(c) ",
        "www.",
        "a",
    ],
)
def test_long_runs_take_linear_time(unit):
    text = "copyright doi [1 &#" + unit * 300_000 + "z"
    cleaned = hn.clean_text([text, text.removeprefix("copyright doi [1 &#")], min_chars=2)
    assert cleaned[0].startswith("copyright doi")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": pd.DataFrame({"text": ["a"]})}, "`column`"),
        ({"x": [1]}, "not text"),
        ({"remove": "("}, "cannot be read"),
        ({"remove": [""]}, "empty"),
        ({"stop_words": "en"}, "stop_words_en"),
        ({"min_content": 50}, "`min_content`"),
        ({"html": "FALSE"}, "`html`"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.clean_text(**{"x": ["a"]} | arguments)
