"""r_reference gives what the real packages gave, which is what makes it a witness."""

import pytest

from parity import hypernets_in_r as in_r
from parity.cases import CONSTRUCTORS, recorded_cases
from parity.compare import assert_same
from parity.r_process import RError

MAKE_HYPERGRAPHS = ("hg_subset", "dual_hypergraph")
# The earlier release gave these warnings no class, or did not give them.
NEWER_WARNINGS = {"hypergraphs_dropped_rows", "hypergraphs_tied_spectrum"}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("case", recorded_cases(metafunc.config, "hyper*.json"), ids=repr)


def test_recording(witness, case):
    if "corrected" in case.record and "package:hypergraphs" in witness.run("search()"):
        pytest.skip("The recording holds the right answer, which the real package may not give.")
    if case.refusal:
        with pytest.raises(RError) as refused:
            replay(witness, case)
        assert case.refusal in refused.value.classes
    else:
        result, warned, iterative = replay(witness, case)
        assert_same(result, case.expected, iterative=iterative)
        assert (
            warned - (NEWER_WARNINGS - case.warnings if case.is_older else set()) == case.warnings
        )


def replay(r, case):
    """Make the call in R. Return its result, its warnings and whether storage was sparse."""
    in_r.use_order(r, case.collation.get("collation", "C"))
    stop_words = r.call("stop_words_en")
    arguments = case.arguments(case.record["args"], stop_words)
    if "file" not in case.input:
        return r.call(case.function, **arguments), set(), False
    if case.function in CONSTRUCTORS:
        in_r.construct(r, case.function, case.data(), arguments)
        warned = in_r.warned(r)
        return described(r, case), warned, False
    if "constructor" not in case.input:
        return on_table(r, case, arguments), in_r.warned(r), False

    building = case.arguments(case.input["args"], stop_words)
    sparse = in_r.construct(r, case.input["constructor"], case.data(), building)
    warned = in_r.warned(r)
    if "subset" in case.input:
        in_r.replace(r, "hg_subset", case.input["subset"])
    if case.input.get("dual"):
        in_r.replace(r, "dual_hypergraph", {})
    if case.function in MAKE_HYPERGRAPHS:
        in_r.replace(r, case.function, arguments)
        warned |= in_r.warned(r)
        return described(r, case), warned, sparse
    if case.function == "hg_topics" or "topics" in case.input or "topics" in arguments:
        return with_topic_model(r, case, arguments), warned | in_r.warned(r), sparse
    return in_r.apply(r, case.function, arguments), warned | in_r.warned(r), sparse


def described(r, case):
    parts = in_r.describe(r, case.expected.get("tables", ["nodes"]))
    parts["edges"] = parts["hyperedges"]
    if "incidence" in case.expected:
        parts["incidence"] = r.run("unname(as.matrix(hg$incidence))")
    return parts


def on_table(r, case, arguments):
    if case.function == "hg_agreement":
        arguments["y"] = case.table(case.input.get("file_y", case.input["file"]))
    if case.function != "hg_seeds":
        return r.call(case.function, case.data(), **arguments)
    code = """seeds <- do.call(hg_seeds, c(list(table), arguments))
    list(node = names(seeds), cluster = unname(seeds))"""
    return r.run(code, table=case.data(), arguments=arguments)


def with_topic_model(r, case, arguments):
    """A call that fits a model to `hg`, or takes one as its first argument or as `topics`."""
    code = """fit <- do.call(hg_topics, c(list(hg), fitting))
    if (verb == "hg_topics") {
      tables <- sapply(tables, function(what) hg_get(fit, what = what), simplify = FALSE)
      list(n_documents = fit$n_documents, n_words = fit$n_words, tables = tables)
    } else if (is.null(arguments$topics)) {
      do.call(verb, c(list(fit), if (verb == "hg_agreement") list(hg), arguments))
    } else {
      arguments$topics <- fit
      do.call(verb, c(list(hg), arguments))
    }"""
    fitting = case.input.get("topics") or arguments.get("topics") or arguments
    tables = list(case.expected.get("tables", ()))
    result = r.run(code, verb=case.function, fitting=fitting, arguments=arguments, tables=tables)
    if case.function == "hg_topics":
        result |= {name: result[name].item() for name in ("n_documents", "n_words")}
    return result
