"""The manual's R script on a mixed table gives the figures of its Python twin."""

import re
from pathlib import Path

from numpy.testing import assert_allclose

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"


def test_both_scripts_agree(r, tmp_path, monkeypatch):
    blocks = re.findall(r"```\w+\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    simulation, in_r, session = blocks[:3]
    monkeypatch.chdir(tmp_path)
    ours = {}
    exec("\n".join([simulation, *re.findall(r"^>>> (.*)", session, re.MULTILINE)]), ours)
    # Attached packages would stay in the session that the other tests share.
    script = re.sub(r"library\(\w+\)\n", "", in_r).replace('"survey.csv"', "file")
    script = re.sub(r"\b(daisy|silhouette|pam)\(", r"cluster::\1(", script)
    script = re.sub(r"\b(cluster\.stats|clusterboot|claraCBI)\b", r"fpc::\1", script)
    found = "c(widths, stats$cluster.size, stats$pearsongamma, boot$bootmean)"
    want = r.run(f"{script}\n{found}", file=str(tmp_path / "survey.csv"))
    stats = ours["stats"]
    got = [*ours["widths"], *stats.cluster_size, stats.pearsongamma, *ours["boot"].bootmean]
    assert_allclose(got, want, rtol=1e-9)
