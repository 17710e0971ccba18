"""A result without a seed is consistent if it is true, in any saved form, and not if altered."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.analysis.calls import Call
from hypernets_py.analysis.declaration import analysis_of
from hypernets_py.audit.any_seed import Reruns
from hypernets_py.audit.compare import Tolerance
from hypernets_py.audit.saved import read_saved
from hypernets_py.cli.main import main

POINTS = np.random.default_rng(0).random((40, 2))
BOOT = Call(hn.clusterboot, POINTS, {"clustermethod": hn.kmeansCBI, "k": 3, "B": 30})


@pytest.fixture(scope="module")
def check():
    reruns = Reruns(BOOT, Tolerance(columns=analysis_of(BOOT).columns_of(BOOT)))
    return lambda saved: reruns.test(read_saved(saved, None, BOOT, []))


@pytest.mark.parametrize(("seed", "shift", "seeds"), [(42, 0, [42]), (77, 0, []), (77, 0.3, [])])
def test_a_rounded_and_relabelled_table(check, seed, shift, seeds):
    table = BOOT.changed(seed=seed).result.table[["cluster", "jaccard"]]
    found = check(table.assign(jaccard=table["jaccard"][::-1].round(4).to_numpy() - shift))
    assert (found.consistent, found.seeds) == (not shift, seeds)


def test_a_whole_object(check):
    result = BOOT.changed(seed=77).result
    assert check(result).consistent
    assert not check(dataclasses.replace(result, bootmean=result.bootmean - 0.3)).consistent


@pytest.mark.parametrize(("is_true", "status"), [(True, 0), (False, 1)])
def test_a_partition_from_the_command_line(is_true, status, tmp_path, capsys):
    labels = 4 - np.asarray(hn.kmeans(POINTS, 3, seed=77).cluster)
    labels[:12] = labels[:12] if is_true else labels[:12] % 3 + 1
    pd.DataFrame(POINTS, columns=["a", "b"]).to_csv(points := tmp_path / "points.csv", index=False)
    pd.DataFrame({"cluster": labels}).to_csv(saved := tmp_path / "saved.csv", index=False)
    words = ["verify", "--against", saved, "--any-seed", "kmeans", points, "--centers", 3]
    assert main(list(map(str, words))) == status
    assert capsys.readouterr().out.startswith("CONSISTENT" if is_true else "INCONSISTENT")
