"""`verify` and `r_script` under whichever release R has. The packages here are r_reference."""

import subprocess

import pytest

import hypernets_py as hn
from hypernets_py.r.rscript import reference_folder, rscripts
from parity.cases import RECORDINGS

# Each release knows only its own spelling, and has its own order.
ONLY_ITS_OWN = {
    "hypernets": """sort_names <- function(names) sort(as.character(names))
        either <- group_hypergraph
        group_hypergraph <- function(data, actor, group) either(data, actor, group)""",
    "hypergraphs": """sort_names <- function(names) sort(as.character(names), method = "radix")
        either <- group_hypergraph
        group_hypergraph <- function(data, node, hyperedge) either(data, node, hyperedge)""",
}


def install(r, folder, name):
    package, library = folder / name, folder / "library"
    (package / "R").mkdir(parents=True)
    library.mkdir()
    sources = [file.read_text("utf-8") for file in reference_folder().glob("hypergraphs*.R")]
    (package / "R" / "all.R").write_text("\n".join([*sources, ONLY_ITS_OWN[name], ""]), "utf-8")
    (package / "NAMESPACE").write_text('exportPattern(".")\nimport(Matrix)\n')
    (package / "DESCRIPTION").write_text(f"Package: {name}\nVersion: 0.0.1\nEncoding: UTF-8\n")
    code = "install.packages(package, library, NULL, INSTALL_opts = quick, type = 'source')"
    quick = ["--no-byte-compile", "--no-test-load", "--no-docs"]
    r.run(code, package=str(package), library=str(library), quick=quick)
    return library


@pytest.mark.parametrize(
    ("name", "own", "other"), [("hypernets", "icu", "C"), ("hypergraphs", "C", "icu")]
)
def test_the_installed_release_is_the_one_compared(r, tmp_path, monkeypatch, name, own, other):
    monkeypatch.setenv("R_LIBS", str(install(r, tmp_path, name)))
    table = hn.read_table(RECORDINGS / "inputs" / "hg_groups_small.csv").dropna()
    hg = hn.group_hypergraph(table, "person", "meeting", collation=other)
    check = hn.verify(hn.hg_cluster, hg, 2, seed=1)
    assert check.witness.startswith(f"{name} 0.0.1")
    assert (check.agrees, check.first_failure.name) == (False, "node order")
    assert check.reproduced_by == {"collation": own}
    assert f"Your R has {name}," in check.causes[0]

    alike = table.assign(person=table["person"].str.replace("É", "e").str.lower())
    alike = hn.group_hypergraph(
        alike[alike["meeting"] != "M3"], "person", "meeting", collation=other
    )
    assert hn.assert_matches_r(hn.hg_get, alike, "nodes").witness == check.witness

    script = hn.r_script(hn.hg_get, hg, "nodes", collation=own, out=tmp_path / "check.R")[0]
    assert f'attach_port("{name}",' in script.read_text()
    done = subprocess.run([rscripts()[0], script], capture_output=True, text=True)
    assert done.stdout.endswith("R reproduces the Python result.\n"), done.stderr
