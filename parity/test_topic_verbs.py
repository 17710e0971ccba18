"""Tier 3: the topic verbs, centralities and null test against live R, on generated inputs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, assume, given, settings

import hypernets_py as hn
from hypernets_py.errors import NoRandomTable
from parity import generate
from parity import hypernets_in_r as in_r
from parity.compare import assert_same
from parity.generate import GENERATORS, pick

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")
SIMILARITIES = ("none", "association", "cosine", "jaccard", "inclusion", "equivalence")


def generated(test):
    few = settings(
        max_examples=max(4, settings().max_examples // 4), suppress_health_check=list(HealthCheck)
    )
    return few(given(rng=GENERATORS)(test))


class Both:
    """One hypergraph, built here and in R."""

    def __init__(self, r, constructor, data, arguments):
        self.r, self.hg = r, getattr(hn, constructor)(data, **arguments)
        in_r.use_order(r, "C")
        in_r.construct(r, constructor, data, arguments)

    def in_r(self, verb, on="hg", **arguments):
        code = f"""
        if (!is.null(arguments$topics)) arguments$topics <- fit
        do.call(verb, c(list({on}), arguments))"""
        if "topics" in arguments:
            arguments["topics"] = True
        return self.r.run(code, verb=verb, arguments=arguments)

    def check(self, verb, tolerance=1e-9, **arguments):
        ours = getattr(hn, verb)(self.hg, **arguments)
        assert_same(ours, self.in_r(verb, **arguments), verb, self.hg.sparse, tolerance)

    def fit(self, **arguments):
        self.r.run("fit <<- do.call(hg_topics, c(list(hg), arguments)); NULL", arguments=arguments)
        return hn.hg_topics(self.hg, **arguments)


def texts(r, rng, **arguments):
    table = generate.corpus(rng)[:90]
    table["period"] = rng.choice(["Late", "early", "mid 10", "mid 9"], len(table))
    usual = {"column": "text", "id": "doc", "sparse": pick(rng, False, True), "min_count": 2}
    return Both(r, "text_hypergraph", table, usual | arguments)


def groups(r, rng, isolated=()):
    table = generate.memberships(rng)[:300]
    nodes = [*table["person"].unique(), *isolated]
    columns = {"node": "person", "hyperedge": "meeting", "weight": "hours", "nodes": nodes}
    return Both(r, "group_hypergraph", table, columns | {"sparse": pick(rng, False, True)})


def labels(rng, nodes):
    names = pick(rng, ["Cluster 10", "Cluster 2", "Cluster 1"], ["b", "B", "é", "a"])
    return pd.DataFrame({"node": nodes, "cluster": rng.choice(names, len(nodes))}).sample(
        frac=0.9, random_state=rng
    )


def any_counts(r, rng):
    if rng.random() < 0.2:
        return groups(r, rng, ["Nobody"])
    return texts(
        r, rng, **pick(rng, {"weight": "tfidf"}, {"nodes": "word"}, {"construction": "sentence"})
    )


def steps(rng):
    """Few enough that equally frequent words have not come to tie, which rounding would decide."""
    return {"max_iter": int(rng.integers(5, 26)), "tol": pick(rng, 0, 1e-5, 0.05)}


@generated
def test_topic_models(witness, rng):
    both, k = any_counts(witness, rng), pick(rng, 2, 3, 5, 9)
    model = both.fit(k=k, nstart=3, depth=pick(rng, 4, 10), seed=generate.seed(rng), **steps(rng))
    tables = [{"what": what} for what in ("shares", "words", "documents", "restarts")]
    tables.append({"what": "words", "n": 3, "topic": "Topic 2"})
    group = "period" if both.hg.text else labels(rng, both.hg.nodes)
    for arguments in [*tables, {"what": "prevalence", "group": group}]:
        assert_same(hn.hg_get(model, **arguments), both.in_r("hg_get", "fit", **arguments))
    # Of two matchings with one sum, either may be taken, which moves agreement between topics.
    ours, theirs = hn.hg_get(model), both.in_r("hg_get", "fit")
    assert_same(ours.pop("agreement").mean(), theirs.pop("agreement").mean())
    assert_same(ours, theirs)
    both.check("topic_network", topics=model, cutoff=0)
    both.check("topic_network", topics=model, threshold=0.2, similarity=pick(rng, *SIMILARITIES))


@generated
def test_a_converged_model(witness, rng):
    both = texts(witness, rng, max_words=60)
    model = both.fit(k=pick(rng, 2, 4), nstart=1, seed=generate.seed(rng))
    for what in ("shares", "restarts"):
        assert_same(hn.hg_get(model, what), both.in_r("hg_get", "fit", what=what))


@generated
def test_scores_of_topic_models(witness, rng):
    both, options = texts(witness, rng), steps(rng) | {"max_iter": 8}
    scores = {"coherence": pick(rng, "umass", "npmi"), "exclusivity": pick(rng, "frex", "share")}
    both.check("hg_topic_quality", topics=both.fit(k=4, nstart=1, **options), n=6, **scores)
    both.check("hg_topic_search", k=[4, 2, 3], nstart=pick(rng, 1, 2), frexw=0.4, **options)


@generated
def test_verbs_on_clusters(witness, rng):
    both = texts(witness, rng, weight=pick(rng, "n", "tfidf"))
    clusters, n = pick(rng, "period", labels(rng, both.hg.nodes)), pick(rng, 1, 4, 12)
    weights = pd.Series(rng.gamma(2, size=len(both.hg.nodes)), both.hg.nodes)
    both.check("hg_topic_sizes", clusters=clusters, weights=weights)
    both.check("topic_network", clusters=clusters, similarity=pick(rng, *SIMILARITIES))
    # Under sparse storage R's eigenvectors come from an iteration.
    tolerance, type = 2e-6 if both.hg.sparse else 1e-9, pick(rng, "zhou", "random_walk")
    both.check("hg_membership", tolerance, clusters=clusters, type=type)
    words = hn.hg_keywords(both.hg, clusters, type="ctfidf")
    both.check(
        "hg_topic_quality",
        clusters=clusters,
        n=n,
        coherence=pick(rng, "umass", "npmi", "npmi_cluster"),
        exclusivity=pick(rng, "frex", "share", "none"),
        **pick(rng, {"min_docs": 3}, {"sort_by": "share"}, {"words": words}),
    )


@generated
def test_keywords(witness, rng):
    both = texts(witness, rng, construction=pick(rng, "bag", "sentence"))
    docs = both.hg.text.documents["doc"]
    clusters = labels(rng, docs)
    scores = pd.DataFrame(
        {
            "node": rng.choice([*docs, "nobody"], 200),
            "word": rng.choice(["tin", "Zinc", "étain", "ore", "Rye"], 200),
            "attention": rng.integers(-6, 9, 200) / 4,
        }
    )
    both.check(
        "hg_keywords",
        clusters=clusters,
        type=["mass", "frequency"],
        scores=scores,
        sort_by=pick(rng, "score", "share"),
        min_docs=pick(rng, 1, 3),
        collapse=pick(rng, False, True),
    )
    # By word, since rounding ranks the words whose scores are equal.
    centrality = pick(rng, "pagerank", "clique", "H")
    arguments = {"type": ["ctfidf", "centrality"], "centrality": centrality, "n": np.inf}
    ours, theirs = (
        table.drop(columns="rank").sort_values(["type", "cluster", "word"])
        for table in (
            hn.hg_keywords(both.hg, clusters, **arguments),
            both.in_r("hg_keywords", clusters=clusters, **arguments),
        )
    )
    assert_same(ours, theirs)


@generated
def test_centralities(witness, rng):
    both = groups(witness, rng, ["Nobody"]) if rng.random() < 0.7 else texts(witness, rng)
    both.check(
        "hg_centrality",
        type=["katz", "H", "clique", "subhypergraph", "Z", "pagerank"],
        alpha=1e-4,
        normalize=pick(rng, True, False),
        damping=pick(rng, 0.5, 0.85),
        max_iter=pick(rng, 7, 200),
    )


@generated
def test_pagerank(witness, rng):
    both = groups(witness, rng)
    some = pd.Series(rng.gamma(2, size=3), rng.choice(both.hg.nodes, 3, replace=False))
    both.check(
        "hg_pagerank",
        damping=pick(rng, 0.3, 0.85),
        sort_by="pagerank",
        n=8,
        **pick(rng, {"edge_weights": 2}, {"personalized": some}, {"personalized": [*some.index]}),
    )


@generated
def test_coclusters_and_embeddings(witness, rng):
    both = texts(witness, rng, weight=pick(rng, "n", "tfidf"), min_count=4)
    seeded = {"seed": generate.seed(rng), "nstart": pick(rng, 1, 5)}
    role = pick(rng, "all", "node", "hyperedge")
    both.check("hg_cocluster", k=pick(rng, 2, 3, 6), what="embedding", role=role, **seeded)
    both.check("hg_embed", dimensions=3, type=pick(rng, "zhou", "random_walk"))
    both.check("hg_embed", method="symnmf", max_iter=20, **seeded)


@pytest.mark.parametrize("method", ["swap", "configuration", "assignment"])
@generated
def test_null_test(witness, method, rng):
    is_text = method != "assignment" and rng.random() < 0.3
    both = texts(witness, rng, max_words=40) if is_text else groups(witness, rng, ["Nobody"])
    arguments = {"method": method, "n": 19, "seed": generate.seed(rng)}
    arguments["alternative"] = pick(rng, "two_sided", "greater", "less")
    try:
        both.check("hg_null_test", **arguments)
    except NoRandomTable:
        assume(False)
