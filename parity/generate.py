"""Random inputs. Each function takes a NumPy generator, so hypothesis and the sweep share them."""

import itertools

import numpy as np
import pandas as pd
from hypothesis import strategies as st

SEEDS = st.integers(-(2**31) + 1, 2**31 - 1)
SAMPLE_KINDS = st.sampled_from(["Rejection", "Rounding"])
GENERATORS = st.integers(0, 2**32).map(np.random.default_rng)

_WORDS = np.array(
    [
        "".join(parts)
        for parts in itertools.product(["b", "é", "Kr", "s", "aa"], "aiouñ", *["lmnt"] * 2)
    ]
)
# Code point order, ICU's order and numeric order all sort these differently.
_ID_STEMS = ["doc_", "Doc", "é", "Z ", "_x", "a"]


def pick(rng, *options):
    return options[rng.integers(len(options))]


def seed(rng):
    return int(rng.integers(-(2**31) + 100, 2**31 - 100))


def ids(rng, n):
    return [f"{pick(rng, *_ID_STEMS)}{number}" for number in rng.permutation(n)]


def _n_nodes(rng):
    """Mostly few, for speed; at times enough for our iterative eigensolver, on subsamples too."""
    return rng.integers(24, 90) if rng.random() < 0.8 else rng.integers(130, 320)


def points(rng, most_rows=200):
    """Blobs, plain noise, or a coarse grid on which distances tie and rows repeat."""
    n, p = rng.integers(14, most_rows), rng.integers(1, 11)
    noise = rng.normal(size=(n, p))
    match pick(rng, "blobs", "noise", "grid", "far from the origin", "uneven scales"):
        case "blobs":
            return noise + 3 * rng.normal(size=(5, p))[rng.integers(5, size=n)]
        case "grid":
            return np.round(noise * 2) / pick(rng, 1, 10)
        case "far from the origin":
            return noise + 1e6
        case "uneven scales":
            return noise * 10.0 ** rng.integers(-6, 7, size=p)
    return noise


def corpus(rng, repeats=0.0):
    """Texts on a few overlapping themes. The share `repeats` of them copy an earlier one."""
    n, n_themes = _n_nodes(rng), rng.integers(2, 6)
    words = rng.permutation(_WORDS)[: rng.integers(80, len(_WORDS))]
    common = 1 / np.arange(1, len(words) + 1)
    themes = rng.dirichlet(np.full(len(words), 0.1), n_themes) + common / common.sum()
    texts = []
    for i in range(n):
        drawn = rng.choice(words, rng.integers(15, 50), p=themes[rng.integers(n_themes)] / 2)
        text = "".join(drawn + rng.choice([" ", " ", " ", " ", ", ", ". "], len(drawn)))
        texts.append(pick(rng, *texts) if i > 10 and rng.random() < repeats else text)
    return pd.DataFrame({"doc": ids(rng, n), "text": texts})


def memberships(rng):
    """People in meetings, with hours. Some people have so few that subsamples disconnect."""
    n, m = _n_nodes(rng), rng.integers(16, 40)
    leaning = rng.dirichlet(np.full(m, 0.8), 3)
    rows = [
        (person, f"m{meeting}", rng.gamma(2))
        for person in ids(rng, n)
        for meeting in rng.choice(m, rng.integers(2, 7), False, leaning[rng.integers(3)])
    ]
    return pd.DataFrame(rows, columns=["person", "meeting", "hours"])


def embeddings(rng):
    n = _n_nodes(rng)
    return pd.DataFrame(rng.gamma(2, size=(n, rng.integers(3, 8))), index=ids(rng, n))


def construction(rng, kinds=("bag", "bag", "sentence", "groups", "knn"), repeats=0.0):
    """A constructor's name, its data and its other arguments."""
    kind = pick(rng, *kinds)
    if kind == "knn":
        return "knn_hypergraph", embeddings(rng), {"k": int(rng.integers(7, 12))}
    if kind == "groups":
        columns = {"node": "person", "hyperedge": "meeting", "weight": "hours"}
        return "group_hypergraph", memberships(rng), columns | {"sparse": pick(rng, False, True)}
    arguments = {"column": "text", "id": "doc", "sparse": pick(rng, False, True)}
    if kind == "bag":
        arguments |= {"weight": pick(rng, "n", "tfidf"), "min_count": pick(rng, 1, 2, 3)}
    else:
        arguments |= {"construction": kind, "max_words": 40}
    return "text_hypergraph", corpus(rng, repeats), arguments
