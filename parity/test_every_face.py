"""Every declaration through the faces that need R."""

import subprocess

import pytest

import hypernets_py as hn
from hypernets_py.analysis.declaration import analysis_of
from hypernets_py.r.rscript import rscripts
from tests.examples import LINES, call_of

pytestmark = [pytest.mark.tier3, pytest.mark.usefixtures("in_examples")]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_live_r_agrees_on_every_part_and_so_does_the_script(line):
    call = call_of(line)
    if analysis_of(call).r is None:
        with pytest.raises(hn.BadInput, match="R has no function"):
            hn.verify(call)
        return
    check = hn.assert_matches_r(call)
    assert not any("also has" in note for note in check.notes), check.notes
    done = subprocess.run([rscripts()[0], hn.r_script(call)[0]], capture_output=True, text=True)
    assert done.stdout.endswith("R reproduces the Python result.\n"), done.stderr
