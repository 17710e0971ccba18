"""``r_reference`` reproduces what the real helda and temis gave, their faults included."""

import pandas as pd
import pytest

from parity.cases import Case, recorded_cases
from parity.compare import assert_same
from parity.r_process import RError

_CALLS = {
    "cluster_centroid": "do.call(cluster_centroid, c(list(data = data), args))",
    "corpus_dtm": """
        dtm <- do.call(corpus_dtm, c(list(setNames(data$text, data$doc)), args))
        cells <- data.frame(doc = rownames(dtm)[dtm$i], term = colnames(dtm)[dtm$j], n = dtm$v)
        list(docs = rownames(dtm), terms = colnames(dtm), counts = cells[order(dtm$i, dtm$j), ])""",
    "create_clusters": """
        tree <- do.call(corpus_clust, c(list(data), tree_args))
        do.call(create_clusters, c(list(tree, meta = meta), args))""",
    "corpus_dissimilarity": """
        values <- do.call(corpus_dissimilarity, c(list(data), args))
        list(rows = rownames(values), columns = colnames(values), values = values)""",
}


def pytest_generate_tests(metafunc):
    cases = recorded_cases(metafunc.config, "helda.json")
    cases += recorded_cases(metafunc.config, "temis.json")
    if metafunc.function is test_corrected_temis_gives_the_right_answer:
        cases = [case for case in cases if case.file.stem == "temis" and "corrected" in case.record]
    metafunc.parametrize("case", cases, ids=repr)


def test_reference_gives_the_recorded_result(reference, case):
    as_recorded = Case(case.file, {**case.record, "corrected": case.record["expected"]})
    if as_recorded.refusal:
        with pytest.raises(RError):
            replay(reference, case)
    else:
        assert_same(replay(reference, case), as_recorded.expected)


def test_corrected_temis_gives_the_right_answer(reference, case):
    assert_same(replay(reference, case, corrected=True), case.expected)


def replay(reference, case, **extra):
    r, data, args = reference(case.file.stem), case.data(), case.record["args"] | extra
    r.set_collation("C")
    meta = case.table(case.input["meta"]).drop(columns="doc") if "meta" in case.input else None
    if list(data.columns) == ["doc", "term", "n"]:
        counts = pd.crosstab(data["doc"], data["term"], data["n"], aggfunc="sum").fillna(0)
        data = counts.loc[data["doc"].unique()]
        args |= {
            name: meta[args[name]].tolist() for name in ("variable", "x", "y") if args.get(name)
        }
    code = _CALLS.get(case.function, f"do.call({case.function}, c(list(data), args))")
    result = r.run(code, data=data, args=args, meta=meta, tree_args=case.input.get("args", {}))
    if case.function == "corpus_clust":
        result["sparsity"] = result["sparsity"].item()
    return result.item() if case.function == "compute_global_inertia" else result
