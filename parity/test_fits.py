"""The sweep's allowance for tied eigenvalues, which random inputs almost never reach."""

import pandas as pd

from parity import fits


def test_a_ring_has_tied_eigenvalues(witness):
    ring = pd.DataFrame({"from": list("abcdefghi"), "to": list("bcdefghia")})
    hg = fits.build(witness, "group_hypergraph", ring, {})
    arguments = {"k": 4, "seed": 1, "what": "embedding"}
    assert fits.compare_verb(witness, hg, "hg_cluster", arguments) == fits.TIED
