import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.errors import EmptyCorpus
from hypernets_py.ports.temis import snowball


@pytest.mark.parametrize(
    ("text", "steps", "terms"),
    [
        ("x2y 42 b2 ٣٣", {}, ["xy", "٣٣"]),
        ("x2y 42 b", {"digits": False}, ["42", "x2y"]),
        ("İT ΟΔΟΣ", {}, ["it", "οδοσ"]),
        ("tin\u00a0ore«rye»Ⓐoat😀pea", {}, ["oat", "ore", "pea", "rye", "tin"]),
        ("tin\u00a0ore rye,\voat", {"punctuation": False}, ["oat", "rye,", "tin\u00a0ore"]),
        ("It isn't the ore", {"stopwords": True}, ["isn", "ore"]),
        ("The the ore", {"stopwords": {"the"}, "lowercase": False}, ["The", "ore"]),
        ("runs running", {"stopwords": ["runs"], "stemming": True}, ["run"]),
        ("chevaux cheval", {"language": "fr", "stemming": True}, ["cheval"]),
        ("Häuser", {"language": "German", "stemming": True}, ["haus"]),
        ("słowa", {"language": "pl"}, ["słowa"]),
    ],
)
def test_each_step(text, steps, terms):
    assert hn.corpus_dtm([text], **{"stemming": False} | steps, collation="C").terms == terms


@pytest.mark.parametrize("compiled", [True, False])
def test_every_language_has_a_stemmer(monkeypatch, compiled):
    if not compiled:
        monkeypatch.setattr(snowball, "_has_compiled_stemmers", lambda: False)
    for code in (*snowball._STEMMED, "porter"):
        assert hn.corpus_dtm(["qq qq"], code).counts.sum() == 2
    # Snowball 3 gives "add" and "universiti".
    assert hn.corpus_dtm(["added university"]).terms == ["ad", "univers"]


def test_terms_follow_the_collation():
    steps = {"lowercase": False, "stemming": False}
    assert hn.corpus_dtm(["zz Bb aa"], **steps).terms == ["aa", "Bb", "zz"]
    assert hn.corpus_dtm(["zz Bb aa"], **steps, collation="da_DK").terms == ["Bb", "zz", "aa"]


def test_unusable_texts_keep_their_rows_and_nan_is_no_word():
    with pytest.warns(hn.HypernetsWarning, match="'doc_2'"):
        dtm = hn.corpus_dtm(pd.Series(["tin ore", None, "123", "ore rye"]))
    assert dtm.terms == ["ore", "rye", "tin"]
    assert dtm.counts.sum(axis=1).tolist() == [2, 0, 0, 2]


def test_a_table_gives_ids_and_metadata():
    table = pd.DataFrame({"key": ["007", "8"], "body": ["tin tin", "rye rye"], "year": [2, 1]})
    dtm = hn.corpus_dtm(table, column="body", id="key")
    assert dtm.docs == ["007", "8"]
    assert hn.specific_terms(dtm, "year", p=0.2)["term"].tolist() == ["rye", "tin", "tin", "rye"]


def test_the_call_is_remembered_even_for_a_generator():
    dtm = hn.corpus_dtm(iter(["the ores", "rye"]), stopwords=iter(["the"]))
    pd.testing.assert_frame_equal(dtm.call.run().to_frame(), dtm.to_frame())
    assert dtm.terms == ["ore", "rye"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"language": "pl"}, "no stemmer"),
        ({"language": "ta", "stopwords": True}, "no stop list"),
        ({"stopwords": "the"}, "list of words"),
        ({"digits": "FALSE"}, "True or False"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.corpus_dtm(["tin ore"], **arguments)


@pytest.mark.parametrize("texts", [[], ["1 2", "a"], ["..."]])
def test_a_corpus_without_words_is_refused(texts):
    with pytest.raises(EmptyCorpus):
        hn.corpus_dtm(texts)
