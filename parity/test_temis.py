"""temis against ``r_reference``, which runs on the real tm, SnowballC, ca, hclust and phyper."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse

import hypernets_py as hn
from hypernets_py.ports.temis import snowball
from hypernets_py.ports.temis.tree import document_distances
from hypernets_py.ports.word_rules import cuts_as_r
from parity.compare import assert_same

PIECES = [
    *(
        "The",
        "the",
        "running",
        "runs",
        "Runner",
        "generously",
        "skies",
        "dying",
        "organization",
        "isn't",
        "don't",
        "a",
        "I",
    ),
    *(
        "x2y",
        "42",
        "٣٣",
        "½",
        "Café",
        "café",
        "naïve",
        "ΣΟΦΟΣ",
        "İstanbul",
        "STRAßE",
        "ǅem",
        "東京",
        "हिन्दी",
        "e\u0301a",
        "𝐀𝐁",
        "NA",
    ),
    *" \t\n\r\v\f\u00a0\u2003\u200b\u00ad\u001c\u0085\ufeff",
    *"-_'’«.,$+€😀",
    *[" "] * 12,
]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=8)


@st.composite
def corpora(draw):
    """Counts with rare terms, repeated documents and empty ones; and metadata with gaps."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, n_terms = rng.integers(8, 40), rng.integers(6, 50)
    rates = rng.gamma(0.6, size=(3, n_terms)) * draw(st.sampled_from([0.5, 3, 100]))
    counts = rng.poisson(rates[np.arange(n) % 3] / np.sqrt(1 + np.arange(n_terms)))
    counts[:3, :3] += 1 + np.eye(3, dtype=int)
    if draw(st.booleans()):
        counts[3:] = counts[rng.integers(0, n, n - 3)]
        counts[-1] = 0
    docs, terms = [f"d{i}" for i in range(n)], [f"t{j:02}" for j in range(n_terms)]
    meta = pd.DataFrame(
        {
            "a long name of a topic": np.resize(["b", "A", None, "a" * 40], n),
            "year": np.resize([9, 10, 2001], n),
            "source": draw(st.sampled_from(["web", "b"])),
        }
    )
    return pd.DataFrame(counts, docs, terms), meta


@pytest.mark.filterwarnings("ignore:Documents with no text")
@given(
    texts=texts,
    steps=st.fixed_dictionaries(
        dict.fromkeys(["lowercase", "punctuation", "digits", "stemming"], st.booleans())
        | {"stopwords": st.sampled_from([False, True, ["runs", "the"]])}
    ),
    collation=st.sampled_from(["icu", "C"]),
)
def test_corpus_dtm(reference, texts, steps, collation):
    r, texts = reference("temis"), [*texts, "Tin ores"]
    r.set_collation(collation)
    theirs = r.run(
        "as.matrix(do.call(corpus_dtm, c(list(texts), steps)))", texts=texts, steps=steps
    )
    dtm = hn.corpus_dtm(texts, **steps, collation=collation)
    if not cuts_as_r(dtm):
        dtm = hn.corpus_dtm(texts, **steps, collation=collation, tokens="r")
    ours = dtm.to_frame()
    assert list(ours.columns) == list(theirs.columns)
    assert list(ours.index) == list(theirs.index)
    assert_array_equal(ours, theirs)


@pytest.mark.parametrize("compiled", [True, False])
def test_every_language_stems_as_snowballc_does(r, monkeypatch, compiled):
    if not compiled:
        monkeypatch.setattr(snowball, "_has_compiled_stemmers", lambda: False)
    for language in r.run("SnowballC::getStemLanguages()"):
        theirs = r.run(
            """file <- system.file("words", paste0(language, ".RData"), package = "SnowballC")
            words <- get(load(file))[[1]][c(TRUE, FALSE, FALSE)]
            list(words = words, stems = SnowballC::wordStem(words, language))""",
            language=language,
        )
        assert snowball.stem(theirs["words"], snowball.stemmer_name(language)) == theirs["stems"]


def test_the_stop_list_is_tms(r):
    assert snowball.english_stop_words() == set(r.run('tm::stopwords("en")'))


def r_tree(r, counts, **arguments):
    code = "unclass(do.call(corpus_clust, c(list(counts), arguments)))"
    return r.run(code, counts=counts, arguments=arguments)


def assert_same_tree(tree, theirs):
    for field in ("merge", "height", "order", "terms", "docs", "skipped", "sparsity"):
        assert_array_equal(getattr(tree, field), theirs[field], field)


@given(corpus=corpora(), sparsity=st.sampled_from([None, 0.8, 0.9, 0.95, 1]))
def test_corpus_clust_bit_for_bit(reference, corpus, sparsity):
    counts, _ = corpus
    assume(((counts > 0).mean() > 0.21).any())
    theirs = r_tree(reference("temis"), counts, sparsity=sparsity)
    assert_same_tree(hn.corpus_clust(counts, sparsity), theirs)


def test_a_tree_of_more_documents_than_one_tile(reference):
    counts = np.random.default_rng(3).poisson(2 / np.arange(1, 61), (1100, 60))
    counts = pd.DataFrame(counts).rename(index="d{}".format, columns="t{:02}".format)
    assert_same_tree(hn.corpus_clust(counts), r_tree(reference("temis"), counts, sparsity=None))


@given(corpus=corpora(), ca_dims=st.integers(1, 2))
def test_correspondence_analysis(reference, corpus, ca_dims):
    r, counts = reference("temis"), corpus[0]
    counts = counts.loc[counts.any(axis=1), counts.any(axis=0)]
    with warnings.catch_warnings(record=True, action="always") as tied_axes:
        distances = document_distances(sparse.csr_array(counts.to_numpy()), ca_dims)
    assume(not tied_axes)
    code = """fit <- ca::ca(as.matrix(counts))
        as.vector(dist(sweep(fit$rowcoord, 2, fit$sv, "*")[, seq_len(ca_dims)]))"""
    assert_same(distances, r.run(code, counts=counts, ca_dims=ca_dims))
    # Between equal distances, as from a document midway between two others, the SVD's rounding
    # decides which pair merges.
    if np.diff(np.sort(distances)).min() > 1e-11:
        tree, theirs = (
            hn.corpus_clust(counts, 1, ca_dims),
            r_tree(r, counts, sparsity=1, ca_dims=ca_dims),
        )
        assert_same(tree.height, theirs["height"])
        assert_array_equal(tree.merge, theirs["merge"])


@pytest.mark.filterwarnings("ignore:Documents with no value")
@given(
    corpus=corpora(),
    column=st.sampled_from([None, "a long name of a topic", "year"]),
    options=st.fixed_dictionaries(
        {
            "p": st.sampled_from([0.01, 0.1, 0.5, 1]),
            "n_max": st.sampled_from([1, 5, 25]),
            "sparsity": st.sampled_from([None, 0.95, 1]),
            "min_occ": st.sampled_from([0, 2, 4]),
        }
    ),
)
def test_specific_terms(reference, corpus, column, options):
    counts, meta = corpus
    variable = None if column is None else meta[column].tolist()
    theirs = reference("temis").call("specific_terms", counts, variable, **options, corrected=True)
    assert_same(hn.specific_terms(counts, variable, **options), theirs)


def test_tails_keep_their_digits_in_a_huge_corpus(reference):
    rates = 1e8 / np.arange(1, 301) ** 3 * np.array([[1], [0.02], [0.3]])
    rng = np.random.default_rng(4)
    counts = rng.poisson(rates * rng.choice([1, 1, 1.5], rates.shape))
    counts = pd.DataFrame(counts, list("abc")).add_prefix("t")
    options = {"p": 1, "n_max": 300}
    theirs = reference("temis").call("specific_terms", counts, **options, corrected=True)
    assert theirs["t value"].abs().max() > 100
    assert_same(hn.specific_terms(counts, **options), theirs)


@pytest.mark.filterwarnings("ignore:`meta` says nothing")
@given(corpus=corpora(), k=st.integers(2, 3), n_docs=st.integers(1, 6), n_columns=st.integers(1, 3))
def test_create_clusters(reference, corpus, k, n_docs, n_columns):
    counts, meta = corpus[0], corpus[1].iloc[:, :n_columns]
    theirs = reference("temis").run(
        "create_clusters(corpus_clust(counts), k, n_docs, meta = meta, corrected = TRUE)",
        counts=counts,
        k=k,
        n_docs=n_docs,
        meta=meta,
    )
    ours = hn.create_clusters(hn.corpus_clust(counts), k, n_docs, meta=meta)
    assert_same(vars(ours), theirs)


@pytest.mark.filterwarnings("ignore:Documents with no value")
@given(corpus=corpora(), x=st.sampled_from([None, 0, 1]), y=st.sampled_from([None, 0, 1]))
def test_corpus_dissimilarity(reference, corpus, x, y):
    counts, meta = corpus
    x, y = (None if at is None else meta.iloc[:, at].tolist() for at in (x, y))
    theirs = reference("temis").call("corpus_dissimilarity", counts, x, y)
    ours = hn.corpus_dissimilarity(counts, x, y)
    assert list(ours.index) == list(theirs.index)
    assert_same(ours, theirs)
