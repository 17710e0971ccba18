"""Every declaration through every face that needs no R. parity/test_every_face.py has the rest."""

import inspect
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.analysis.declaration import analyses, analysis_of, declaration
from hypernets_py.analysis.packages import ported_names
from hypernets_py.analysis.tables import leaves, unkeyed
from hypernets_py.audit.saved import forms_of
from hypernets_py.cli.main import main
from tests.examples import LINES, call_of

pytestmark = [pytest.mark.usefixtures("in_examples"), pytest.mark.filterwarnings("ignore")]
each_line = pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
NO_ANALYSIS = {"stop_words"}  # A word list of our own.


def run(line):
    return main(shlex.split(line))


def test_every_ported_function_is_declared_and_has_a_line():
    functions = {name for name in ported_names() if inspect.isfunction(getattr(hn, name))}
    assert functions - NO_ANALYSIS == analyses().keys()
    assert {call_of(line).function.__name__ for line in LINES} == analyses().keys()
    assert not any(declaration(getattr(hn, name)) for name in set(hn.__all__) - functions)


@each_line
def test_every_face(line, capsys):
    analysis = analysis_of(call_of(line))
    assert run(f"{line.split()[0]} --help") == 0
    shown = capsys.readouterr().out
    parameters = list(inspect.signature(analysis.function).parameters.values())
    for parameter in parameters[bool(analysis.kinds) :]:
        if parameter.kind is not parameter.VAR_KEYWORD:
            assert f"--{parameter.name.rstrip('_').replace('_', '-')}" in shown

    assert run(line) == 0
    assert capsys.readouterr().out.strip()
    for file in ("saved.csv", "saved.json"):
        assert run(f"{line} --out {file}") == 0
        assert run(f"verify --against {file} {line}") == 0, capsys.readouterr()

    assert run(f"{line} --out page.html") == 0, capsys.readouterr()
    page = Path("page.html").read_text("utf-8")
    assert ("<table>" in page, "<h2>In R</h2>" in page) == (True, bool(analysis.r))

    assert run(f"r-script {line}") == (0 if analysis.r else 2)
    capsys.readouterr()
    status = run(f"fragility --repeats 1 {line} --format json")
    if analysis.outcome or analysis.cut:
        assert json.loads(capsys.readouterr().out)["reruns"]
    else:
        assert (status, "gives no clusters" in capsys.readouterr().err) == (2, True)


def saved_forms(call):
    """The parts of the whole result, and each table that can be saved alone, by their paths."""
    tables = [{(name,): unkeyed(table)} for name, table in forms_of(call).items()]
    return [dict(leaves(call.result)), *tables]


def nested(parts):
    """The list of lists that has these parts."""
    if () in parts:
        return parts[()]
    heads = dict.fromkeys(path[0] for path in parts)
    return {h: nested({p[1:]: part for p, part in parts.items() if p[0] == h}) for h in heads}


def with_change(part, draw):
    """`part` with one cell changed, or one row lost or repeated."""
    table = pd.DataFrame(np.atleast_1d(part) if np.ndim(part) < 1 else part).astype(object)
    row, column = (draw(st.integers(0, size - 1)) for size in table.shape)
    cell, kind = table.iat[row, column], draw(st.sampled_from(["cell", "cell", "lose", "repeat"]))
    if kind == "cell":
        is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
        other = cell + 1 + abs(cell) if is_number and np.isfinite(cell) else 0.5
        text = not cell if isinstance(cell, bool) else f"{cell}?"
        table.iat[row, column] = other if is_number or pd.isna(cell) else text
    else:
        assume(len(table) > 1)
        rows = np.arange(len(table))
        table = table.iloc[np.delete(rows, row) if kind == "lose" else np.append(rows, row)]
    table = table.infer_objects()
    if isinstance(part, pd.DataFrame):
        return table
    return table.to_numpy() if np.ndim(part) > 1 else table.iloc[:, 0].to_numpy()


def agrees(call, saved):
    try:
        return hn.verify(call, against=saved).agrees
    except hn.BadInput:
        return False


@each_line
def test_one_change_anywhere_in_a_saved_result_is_never_agreement(line, monkeypatch):
    # To search for the cause of each difference would only take time.
    monkeypatch.setattr("hypernets_py.audit.verify._reproducing", lambda *_: {})
    call = call_of(line)
    forms = saved_forms(call)
    assert hn.verify(call, against=nested(forms[0]))

    @settings(max_examples=settings().max_examples // 2)
    @given(st.data())
    def plant(data):
        saved = dict(data.draw(st.sampled_from(forms)))
        name = data.draw(st.sampled_from(sorted(saved)))
        saved[name] = with_change(saved[name], data.draw)
        assert not agrees(call, nested(saved))

    plant()
