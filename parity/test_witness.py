"""r_reference gives what the real hypernets gave, which is what makes it a witness."""

import pytest

from parity import hypernets_in_r as in_r
from parity.cases import CONSTRUCTORS, recorded_cases
from parity.compare import assert_same
from parity.r_process import RError

VERBS = ("stop_words_en", "hg_laplacian", "hg_cluster", "hg_stability", "hg_agreement")


def pytest_generate_tests(metafunc):
    cases = recorded_cases(metafunc.config, "hypernets_*.json")
    covered = [case for case in cases if case.function in CONSTRUCTORS + VERBS]
    metafunc.parametrize("case", covered, ids=repr)


def test_recording(witness, case):
    if case.refusal:
        with pytest.raises(RError) as refused:
            replay(witness, case)
        assert case.refusal in refused.value.classes
    else:
        result, warned, iterative = replay(witness, case)
        assert_same(result, case.expected, iterative=iterative)
        assert warned == case.warnings


def replay(r, case):
    """Make the call in R. Return its result, its warnings and whether storage was sparse."""
    r.set_collation(case.record.get("collation", "icu"))
    stop_words = r.call("stop_words_en")
    arguments = case.arguments(case.record["args"], stop_words)
    if case.function == "stop_words_en":
        return stop_words, set(), False
    if case.function == "hg_agreement":
        y = case.table(case.input.get("file_y", case.input["file"]))
        return r.call("hg_agreement", case.data(), y, **arguments), in_r.warned(r), False
    if case.function in CONSTRUCTORS:
        in_r.construct(r, case.function, case.data(), arguments)
        warned = in_r.warned(r)
        return in_r.describe(r, case.expected.get("tables", ["nodes"])), warned, False
    building = case.arguments(case.input["args"], stop_words)
    sparse = in_r.construct(r, case.input["constructor"], case.data(), building)
    warned = in_r.warned(r)
    return in_r.apply(r, case.function, arguments), warned | in_r.warned(r), sparse
