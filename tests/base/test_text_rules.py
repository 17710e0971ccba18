import re

import icu
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.ports.base import tokens
from hypernets_py.ports.base.coerce import as_text
from hypernets_py.ports.base.collation import natural_order, sorted_names
from hypernets_py.ports.base.letters import to_lower
from hypernets_py.ports.hypergraphs.vocabulary import split_words

IDS = ["b", "A", "a", "B", "doc_10", "doc_2"]


def test_the_orders_of_r():
    assert sorted_names(IDS) == ["a", "A", "b", "B", "doc_10", "doc_2"]
    assert sorted_names(IDS, "C") == ["A", "B", "a", "b", "doc_10", "doc_2"]
    assert sorted_names(["aa", "z", "b"], "da_DK") == ["b", "z", "aa"]


@given(st.lists(st.text(" '+019abz", max_size=5)) | st.lists(st.text("#_-aAé1", max_size=3)))
def test_the_shortcut_for_plain_words_is_the_root_order(names):
    key = icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey
    assert sorted_names(names) == sorted(names, key=key)


@pytest.mark.parametrize("collation", ["ICU", "danish", "", None])
def test_a_mistyped_collation_is_refused(collation):
    with pytest.raises(hn.BadInput, match="collation"):
        hn.text_hypergraph(["a b"], collation=collation)


def test_natural_order():
    assert natural_order(["Cluster 10", "Cluster 2"]).tolist() == [1, 0]
    assert natural_order(["b1", "a1"]).tolist() == [1, 0]


def test_lower_case_goes_one_character_at_a_time():
    assert to_lower("İSTANBUL ΟΔΟΣ") == "istanbul οδοσ"


def test_values_as_text():
    values = pd.Series([7.0, 0.1 + 0.2, None, True, "007", np.nan], dtype=object)
    assert as_text(values) == ["7", "0.3", None, "TRUE", "007", None]


def spelled(found):
    words = [found.words[code] for code in found.codes]
    return [
        words[start:stop] for start, stop in zip(found.offsets, found.offsets[1:], strict=False)
    ]


@given(st.lists(st.text("abéЖ' ’.1-\n\0\ud800", max_size=30), max_size=6))
def test_tokens_are_runs_of_letters_with_inner_apostrophes(texts):
    expected = [re.findall("[abéж]+(?:'+[abéж]+)*", t.lower().replace("’", "'")) for t in texts]
    assert spelled(split_words(texts, lowercase=True)[0]) == expected


def test_batches_and_a_full_hash_table_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("abcdefgh"), (60_000, 7))]
    texts = [" ".join(words[i : i + 50]) + ". end" for i in range(0, len(words), 50)]
    monkeypatch.setattr(tokens, "worker_count", lambda _: 1)
    whole, stops = split_words(texts, lowercase=True)
    monkeypatch.setattr(tokens, "worker_count", lambda _: 3)
    monkeypatch.setattr(tokens, "_BATCH_CHARACTERS", 20_000)
    batched, batched_stops = split_words(texts, lowercase=True)
    assert spelled(whole) == spelled(batched) == [re.findall("[a-z]+", text) for text in texts]
    assert stops.tolist() == batched_stops.tolist() == list(range(50, 51 * len(texts), 51))
