import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn


@pytest.fixture
def table(command):
    rng = np.random.default_rng(0)
    values = np.repeat([[0, 0], [4, 0], [0, 40]], 12, axis=0) + rng.normal(size=(36, 2))
    table = pd.DataFrame(values, index=[f"r{i}" for i in range(36)], columns=["a", "b"])
    table.to_csv("x.csv")
    hn.dist(table).as_matrix().to_csv("d.csv")
    return table


@pytest.mark.parametrize(
    ("line", "method", "options"),
    [
        ("kmeans --k 4 --runs 2 --scaling", hn.kmeansCBI, {"k": 4, "runs": 2, "scaling": True}),
        ("kmeansCBI --krange 2:4", hn.kmeansCBI, {"krange": [2, 3, 4]}),
        (
            "hclust --method ave --k 4 --no-scaling",
            hn.hclustCBI,
            {"method": "average", "k": 4, "scaling": False},
        ),
        (
            "pam --k 4 --bootmethod noise,subset --noisetuning 0.2,3",
            hn.claraCBI,
            {"k": 4, "bootmethod": ["noise", "subset"], "noisetuning": (0.2, 3)},
        ),
        (
            "dbscan --eps 1 --MinPts 3 --noisemethod",
            hn.dbscanCBI,
            {"eps": 1, "MinPts": 3, "noisemethod": True},
        ),
    ],
)
def test_the_command_is_the_function(command, table, line, method, options):
    got = command(f"clusterboot x.csv --B 5 --seed 1 --format csv --clustermethod {line}").table
    want = hn.clusterboot(table, 5, clustermethod=method, seed=1, **options).table
    assert list(got.columns) == list(want.columns)
    assert got["jaccard"].tolist() == pytest.approx(want["jaccard"].tolist())


def test_runs_and_partition_from_a_table_of_distances(command, table):
    line = "clusterboot d.csv --distances --clustermethod hclust --method single --k 4 --B 3"
    options = {"clustermethod": hn.disthclustCBI, "method": "single", "k": 4, "seed": 1}
    want = hn.clusterboot(hn.dist(table), 3, **options)
    runs = command(f"{line} --seed 1 --what runs --format csv").table
    assert runs.pivot(index="cluster", columns="run", values="jaccard").to_numpy() == pytest.approx(
        want.bootresult
    )
    rows = command(f"{line} --seed 1 --what partition --format csv").table
    assert rows.to_dict("list") == {"row": list(table.index), "cluster": list(want.partition)}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dbscan --eps 1", "needs --MinPts"),
        ("kmeans --k 3 --method average", "does not take --method"),
        ("kmeans --k 40", "36 distinct rows"),
    ],
)
def test_bad_options_are_named(command, table, line, message):
    outcome = command(f"clusterboot x.csv --clustermethod {line}")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
