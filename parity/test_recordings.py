"""Tier 1: every recorded call, made through the public interface, gives the recorded result."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hypernets_py as hn
from parity.cases import CONSTRUCTORS, recorded_cases
from parity.compare import assert_same

ON_DOCUMENT_TERM_MATRIX = (
    "corpus_clust",
    "create_clusters",
    "specific_terms",
    "corpus_dissimilarity",
)


def pytest_generate_tests(metafunc):
    metafunc.parametrize("case", recorded_cases(metafunc.config), ids=repr)


def test_recording(case):
    if case.refusal:
        with pytest.raises(hn.HypernetsError) as refused, warnings.catch_warnings(action="ignore"):
            replay(case)
        assert case.refusal in ("error", refused.value.r_class)
        return
    with warnings.catch_warnings(record=True, action="always") as caught:
        result, hypergraph, generator = replay(case)
    assert case.warnings <= {getattr(warning.message, "r_class", None) for warning in caught}

    if isinstance(case.expected, dict):
        if isinstance(result, pd.DataFrame) and case.function.startswith("hg_"):
            # Where eigenvalues tie, R's clusters are arbitrary and were not recorded.
            arbitrary = ["cluster"] if "hypergraphs_tied_spectrum" in case.warnings else []
            assert list(result.columns) == [*case.expected, *arbitrary]
        result = {name: part_of(result, name, case, generator) for name in case.expected}
    assert_same(result, case.expected, iterative=getattr(hypergraph, "sparse", False))
    if "between" in case.record:
        table = hn.inertia_table(case.data(), **case.record["args"])
        assert_same(table["between"][1:], case.record["between"])


def python_arguments(case, recorded):
    arguments = case.arguments(recorded, hn.stop_words_en())
    if "clustermethod" in arguments:
        arguments["clustermethod"] = getattr(hn, arguments["clustermethod"])
    return {
        "from_" if name == "from" else name.replace(".", "_"): value
        for name, value in arguments.items()
    }


def replay(case):
    """Make the call. Return its result, its first argument and the generator that it drew from."""
    function = getattr(hn, case.function.replace(".", "_"))
    arguments = python_arguments(case, case.record["args"])
    if "file" not in case.input:
        return function(**arguments), None, None
    data, generator = first_argument(case), None
    meta = case.table(case.input["meta"]).set_index("doc") if "meta" in case.input else None

    if case.function in CONSTRUCTORS:
        arguments |= case.collation | case.word_rule(case.function)
    elif case.function == "hg_seeds":
        arguments |= case.collation
    elif "topics" in arguments:
        arguments["topics"] = hn.hg_topics(data, **arguments["topics"])
    elif "topics" in case.input:
        arguments |= {"y": data} if case.function == "hg_agreement" else {}
        data = hn.hg_topics(data, **case.input["topics"])
    elif case.function == "corpus_dtm":
        data, arguments["collation"] = data.set_index("doc")["text"], "C"
    elif case.function == "hg_agreement":
        arguments["y"] = case.table(case.input.get("file_y", case.input["file"]))
        arguments |= case.collation
    elif case.function == "cluster_centroid":
        return function(arguments["i"], data, arguments["cluster_variable"]), data, None
    elif case.function == "create_clusters":
        arguments["meta"] = meta
    elif case.function in ON_DOCUMENT_TERM_MATRIX:
        named = [name for name in ("variable", "x", "y") if arguments.get(name)]
        arguments |= {name: meta[arguments[name]] for name in named}
    elif "set_seed" in case.input or case.function == "clusterboot":
        generator = hn.RRandom(case.input.get("set_seed", arguments.get("seed")))
        arguments["seed"] = generator
    return function(data, **arguments), data, generator


def first_argument(case):
    data, constructor = case.data(), case.input.get("constructor")
    if case.function in ON_DOCUMENT_TERM_MATRIX:
        rows, docs = pd.factorize(data["doc"])
        columns, terms = pd.factorize(data["term"], sort=True)
        counts = sparse.csr_array((data["n"], (rows, columns)))
        data = hn.DocumentTermMatrix(counts, list(docs), list(terms))
    if constructor:
        arguments = python_arguments(case, case.input.get("args", {}))
        arguments |= case.collation | case.word_rule(constructor)
        data = getattr(hn, constructor)(data, **arguments)
    if "subset" in case.input:
        data = hn.hg_subset(data, **case.input["subset"])
    return hn.dual_hypergraph(data) if case.input.get("dual") else data


def part_of(result, name, case, generator):
    """The part of a result that the recording calls `name`."""
    match case.function, name:
        case _, "next_uniform":
            return generator.runif(1)[0]
        case _, "tables":
            tables = {what: hn.hg_get(result, what=what) for what in case.expected[name]}
            for what, table in tables.items():
                assert list(table.columns) == list(case.expected[name][what])
            return tables
        case ("hg_seeds", "node") | ("corpus_dissimilarity", "rows"):
            return result.index
        case ("hg_seeds", "cluster") | ("corpus_dissimilarity", "values"):
            return result
        case "corpus_dtm", "counts":
            cells = sparse.csr_array(result.counts).sorted_indices().tocoo()
            docs, terms = np.array(result.docs)[cells.row], np.array(result.terms)[cells.col]
            return {"doc": docs, "term": terms, "n": cells.data}
        case _, "isseed":
            return result.result.isseed
        case _, "medoid_rows":
            return result.result.id_med
    if isinstance(result, pd.DataFrame | pd.Series) and name != "columns":
        return result[name]
    field = {"edges": "hyperedges", "laplacian": "matrix"}.get(name, name.replace(".", "_"))
    return getattr(result, field)
