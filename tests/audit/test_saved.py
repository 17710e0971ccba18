"""`verify` against results that R saved."""

import hashlib
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.analysis.tables import Columns
from hypernets_py.audit.compare import Tolerance, compare

STUDY = {"k": range(2, 5), "n_boot": 10}
BOOT = {"B": 8, "clustermethod": hn.kmeansCBI, "k": 4, "seed": 1}


@pytest.fixture
def clusters(saved):
    return pd.read_csv(saved / "clusters.csv", dtype=str)


@pytest.fixture
def scores(saved):
    return hn.read_table(saved / "stability_clusters.csv").reset_index(drop=True)


def check_clusters(hg, against, **rules):
    return hn.verify(hn.hg_cluster, hg, 3, seed=1, against=against, **rules)


@pytest.mark.parametrize(("file", "n"), [("stability.rds", 21), ("stability_clusters.csv", 45)])
def test_either_table_of_a_study_agrees(hg, saved, file, n):
    check = hn.assert_matches_r(hn.hg_stability, hg, **STUDY, against=saved / file)
    assert [stage.n_compared for stage in check.stages] == [n]


@pytest.mark.parametrize(
    ("file", "n"), [("clusterboot.RData", 290), ("bootresult.csv", 32), ("bootmean.csv", 4)]
)
def test_clusterboot_agrees_whole_or_in_part(arrests, saved, file, n):
    check = hn.assert_matches_r(hn.clusterboot, arrests, **BOOT, against=saved / file)
    assert sum(stage.n_compared for stage in check.stages) == n
    assert not hn.verify(hn.clusterboot, arrests, **BOOT | {"seed": 2}, against=saved / file)


@pytest.mark.parametrize("function", [hn.compute_inertia_ahc, hn.inertia_table])
def test_heldas_vector(arrests, saved, function):
    assert hn.verify(function, arrests, against=saved / "inertia.rds")
    assert not hn.verify(function, arrests, "single", against=saved / "inertia.rds")


def test_tiny_figures_do_not_agree_for_being_tiny(arrests):
    wrong = 2 * hn.compute_inertia_ahc(arrests * 1e-9)
    assert not hn.verify(hn.compute_inertia_ahc, arrests * 1e-9, against=wrong)


@pytest.mark.parametrize(("file", "n_tables"), [("description.rds", 4), ("terms.csv", 1)])
def test_temis(texts, saved, file, n_tables):
    tree = hn.corpus_clust(hn.corpus_dtm(texts[["doc", "text"]], column="text", id="doc"))
    check = hn.assert_matches_r(hn.create_clusters, tree, 3, n_terms=4, against=saved / file)
    assert len(check.stages) == n_tables
    other = hn.verify(hn.create_clusters, tree, 4, n_terms=4, against=saved / file)
    assert not other
    assert "rounds Prob." in other.causes[0]


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("stability_icu.rds", {"collation": "icu"}),
        ("stability_rounding.rds", {"sample_kind": "Rounding"}),
        ("stability_icu_rounding.rds", {"collation": "icu", "sample_kind": "Rounding"}),
    ],
)
def test_the_usual_suspects_are_named_and_their_remedy_works(hg, texts, saved, file, settings):
    check = hn.verify(hn.hg_stability, hg, **STUDY, against=saved / file)
    assert (check.agrees, check.reproduced_by) == (False, settings)
    assert all(f'`{name}="{value}"`' in check.causes[0] for name, value in settings.items())

    hg = hn.text_hypergraph(texts, "text", "doc", collation=settings.get("collation", "C"))
    study = STUDY | {"sample_kind": settings.get("sample_kind")}
    assert hn.verify(hn.hg_stability, hg, **study, against=saved / file)
    back = hn.verify(hn.hg_stability, hg, **study, against=saved / "stability.rds")
    assert back.reproduced_by.keys() == settings.keys()


@pytest.mark.parametrize("seed", [lambda: 1, lambda: hn.RRandom(1)])
def test_an_old_clusterboot_is_diagnosed(arrests, saved, seed):
    file = saved / "clusterboot_rounding.rds"
    check = hn.verify(hn.clusterboot, arrests, **BOOT | {"seed": seed()}, against=file)
    assert check.reproduced_by == {"sample_kind": "Rounding"}


def test_another_seed_is_blamed_on_no_suspect(hg, saved):
    check = hn.verify(hn.hg_stability, hg, **STUDY, seed=2, against=saved / "stability.rds")
    assert (check.agrees, check.reproduced_by) == (False, None)
    assert "do not reproduce it" in check.causes[0]


def test_a_workspace_needs_a_name_only_if_several_results_fit(hg, saved):
    check = hn.verify(hn.hg_stability, hg, **STUDY, against=saved / "workspace.RData")
    assert (check.agrees, check.stages[0].n_compared) == (True, 21)
    two = STUDY | {"against": saved / "two_results.RData"}
    with pytest.raises(hn.BadInput, match="'by_cluster' with `against_name`"):
        hn.verify(hn.hg_stability, hg, **two)
    assert hn.verify(hn.hg_stability, hg, **two, against_name="by_cluster")


def test_other_arguments_show_in_the_settings(arrests, saved):
    check = hn.verify(
        hn.clusterboot, arrests, **BOOT | {"B": 9}, against=saved / "clusterboot.RData"
    )
    difference = check.first_failure.difference
    assert (difference.table, difference.python, difference.r) == ("B", 9, 8)


def test_a_documented_difference_is_mentioned(arrests, saved):
    options = BOOT | {"multipleboot": True, "bscompare": False}
    check = hn.verify(hn.clusterboot, arrests, **options, against=saved / "bootmean.csv")
    assert "only two rows" in check.causes[0]


def test_one_changed_label_fails(hg, clusters):
    assert check_clusters(hg, clusters)
    clusters.loc[7, "cluster"] = next(iter(set(clusters["cluster"]) - {clusters["cluster"][7]}))
    check = check_clusters(hg, clusters, allow_relabelling=True)
    difference = check.first_failure.difference
    assert (difference.kind, difference.count) == ("value", 1)
    assert repr(clusters["node"][7]) in difference.item
    assert "1 of 60 moved" in difference.remark
    with pytest.raises(AssertionError, match="DIFFERS"):
        hn.assert_matches_r(hn.hg_cluster, hg, 3, seed=1, against=clusters)


def test_relabelled_clusters_are_told_from_different_ones(hg, clusters):
    swapped = clusters.replace({"Cluster 1": "Cluster 2", "Cluster 2": "Cluster 1"})
    assert check_clusters(hg, swapped).first_failure.difference.kind == "relabelled"
    assert check_clusters(hg, swapped, allow_relabelling=True)
    for lossy in ("Cluster 2", None):
        assert not check_clusters(hg, clusters.replace("Cluster 1", lossy), allow_relabelling=True)


def test_relabelled_scores(hg, scores):
    scores.loc[[2, 3], "cluster"] = ["Cluster 2", "Cluster 1"]
    check = hn.verify(hn.hg_stability, hg, **STUDY, against=scores)
    assert check.first_failure.difference.kind == "relabelled"
    scores.loc[2, "jaccard"] += 0.01
    check = hn.verify(hn.hg_stability, hg, **STUDY, against=scores)
    assert check.first_failure.difference.kind == "value"


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table[::-1],
        lambda table: table.assign(cluster=table["cluster"].str[-1].astype(int)),
        lambda table: table.set_index("node")["cluster"][::-1],
        lambda table: table["cluster"].tolist(),
        lambda table: table.rename(columns={"node": "id"})[::-1],
        lambda table: table.rename(columns=str.upper),
    ],
)
def test_the_same_clusters_in_other_forms(hg, clusters, form):
    assert check_clusters(hg, form(clusters))


def test_a_column_without_a_place_must_be_named_as_ignored(hg, clusters):
    dated = clusters.assign(Year=2020)
    with pytest.raises(hn.BadInput, match=r"'Year', which cannot be placed.*`ignore`"):
        check_clusters(hg, dated)
    assert "Ignored, as asked: 'year'." in check_clusters(hg, dated, ignore="year").notes
    assert not check_clusters(hg, dated.assign(cluster="Cluster 1"))


def test_a_header_in_icuapitals_is_compared(hg, scores):
    invented = scores.drop(columns="jaccard").assign(Jaccard=0.99)
    assert not hn.verify(hn.hg_stability, hg, **STUDY, against=invented)


def test_only_a_declared_axis_may_change_its_sign():
    ours = pd.DataFrame({"dimension_score": [0.5, 2.0]}).rename_axis("run")
    theirs = (-ours).reset_index()
    assert compare("runs", ours, theirs, Tolerance(columns=Columns(signless=r"dim\d+")), True)
    assert not compare("runs", ours, theirs, Tolerance(columns=Columns(signless="dim.*")), True)


def test_ids_in_a_csv_file_stay_text(tmp_path):
    hg = hn.Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], ["1.0", "1e5", "2.50", "3"])
    hn.hg_cluster(hg, 2, seed=1).to_csv(tmp_path / "saved.csv", index=False)
    assert hn.verify(hn.hg_cluster, hg, 2, seed=1, against=tmp_path / "saved.csv")


@pytest.mark.parametrize(
    "damage",
    [
        lambda table: table[1:],
        lambda table: table[:0],
        lambda table: pd.concat([table, table[:1]]),
        lambda table: table.assign(node="x" + table["node"]),
        lambda table: table["cluster"].set_axis("x" + table["node"]),
        lambda table: table[["cluster"]][:-1],
        lambda table: pd.concat([table, table[:1]])[["cluster"]],
    ],
)
def test_missing_and_extra_rows_differ(hg, clusters, damage):
    assert check_clusters(hg, damage(clusters)).first_failure.difference.kind == "rows"


@pytest.mark.parametrize("columns", [[], ["k"], ["k", "cluster", "n_runs"]])
def test_nothing_to_compare_is_never_agreement(hg, scores, columns):
    with pytest.raises(hn.BadInput, match="Nothing in `against` can be compared"):
        hn.verify(hn.hg_stability, hg, **STUDY, against=scores[columns].assign(other=0.5))
    assert not hn.Verification("hg_stability", "nothing", [], [], None, [], {})


def test_missing_numbers_do_not_agree(hg, scores):
    assert not hn.verify(hn.hg_stability, hg, **STUDY, against=scores.assign(jaccard=np.nan))


def test_rounded_figures_are_recognised(hg, scores):
    def check(table, **rules):
        return hn.verify(hn.hg_stability, hg, **STUDY, against=table, **rules)

    printed = scores.round(3)
    assert check(printed).reproduced_by == {"decimals": 3}
    assert 0 < check(printed).first_failure.difference.size <= 5e-4
    assert check(printed, decimals=3)
    assert not check(printed, decimals=4)
    printed.loc[0, "jaccard"] += 0.001
    assert check(printed).reproduced_by is None
    assert not check(printed, decimals=3)
    counts = scores.assign(size=scores["size"] + 1)
    assert not hn.verify(hn.hg_stability, hg, **STUDY, against=counts, tolerance=0.5)


def test_a_printed_table_from_an_old_r_is_diagnosed_and_the_remedy_works(hg, saved):
    study = STUDY | {"against": hn.read_r(saved / "stability_icu_rounding.rds").round(2)}
    remedy = hn.verify(hn.hg_stability, hg, **study).reproduced_by
    assert remedy == {"collation": "icu", "sample_kind": "Rounding", "decimals": 2}
    assert hn.verify(hn.hg_stability, hg, **study, **remedy)


def test_each_part_of_a_list_is_held_to_its_name(arrests):
    def check(**parts):
        return hn.verify(hn.clusterboot, arrests, **BOOT, against=parts)

    boot = hn.clusterboot(arrests, **BOOT)
    assert check(partition=boot.partition, bootmean=boot.bootmean, bootbrd=boot.bootbrd)
    assert not check(partition=boot.partition, bootmean=boot.bootmean[:-1])
    assert not check(partition=boot.partition, bootbrd=boot.bootmean)
    assert not check(partition=boot.partition, bootresult=0 * boot.bootresult)
    assert not check(partition=boot.partition, bootresult=boot.bootresult[:, :-1])
    assert check(partition=boot.partition, means=boot.bootmean)
    for strange in ([boot.bootmean / 2], object(), boot.bootmean[0]):
        with pytest.raises(hn.BadInput, match=r"'more.*cannot be placed"):
            check(partition=boot.partition, more=strange)
    with pytest.raises(hn.BadInput, match="Nothing in `against`"):
        check(bootbrd=boot.bootbrd)


def test_keys_in_an_index_are_compared(hg, saved):
    table = hn.read_r(saved / "stability.rds").set_index("k")
    for form in (table, table["min_jaccard"]):
        assert hn.verify(hn.hg_stability, hg, **STUDY, against=form[::-1])
        assert not hn.verify(hn.hg_stability, hg, **STUDY, against=form.set_axis(form.index + 1))


def test_a_word_is_not_a_missing_number():
    ours = pd.DataFrame({"jaccard": [0.5, np.nan]}).rename_axis("run")
    for cell, differs in (("NA", False), ("failed", True)):
        theirs = pd.DataFrame({"run": [0, 1], "jaccard": ["0.5", cell]})
        assert bool(compare("runs", ours, theirs, Tolerance(), ordered=True)) == differs


def test_a_generator_is_left_where_it_stood(arrests, saved):
    seed = hn.RRandom(1)
    assert hn.verify(
        hn.clusterboot, arrests, **BOOT | {"seed": seed}, against=saved / "bootmean.csv"
    )
    assert seed.runif(1) == hn.RRandom(1).runif(1)


def test_json_and_junit_carry_the_record(hg, saved, tmp_path):
    file = saved / "stability_icu.rds"
    check = hn.verify(hn.hg_stability, hg, **STUDY, against=file)
    check.to_json(tmp_path / "a.json")
    record = json.loads((tmp_path / "a.json").read_text(), parse_constant=pytest.fail)
    assert (record["agrees"], record["reproduced_by"]) == (False, {"collation": "icu"})
    assert record["files"] == {str(file): hashlib.sha256(file.read_bytes()).hexdigest()}
    assert record["versions"]["NumPy"] == np.__version__
    building, study, _ = (call["settings"] for call in record["calls"])
    assert (building["collation"], building["max_words"]) == ("C", "Inf")
    assert (study["k"], study["nstart"], study["sample_kind"]) == ([2, 3, 4], 25, "Rejection")

    suite = ElementTree.fromstring(check.to_junit())[0]
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "ICU's collation" in suite.find("testcase/failure").get("message")
    assert suite.find("properties/*[@name='input_sha256']").get("value") == record["input_sha256"]
    with pytest.raises(hn.BadInput, match="is an input"):
        check.to_json(file)


def test_the_hash_follows_the_input(texts, clusters):
    def digest(table):
        hg = hn.text_hypergraph(table, "text", "doc")
        return check_clusters(hg, clusters).provenance["input_sha256"]

    assert digest(texts) == digest(texts.astype(object))
    assert digest(texts) != digest(texts.assign(text=texts["text"] + "!"))


def test_users_text_stays_text_in_every_output(hg, clusters):
    clusters.loc[0, "cluster"] = "]]><b>\x1b[2J\ufffe"
    check = check_clusters(hg, clusters)
    assert "\x1b" not in repr(check)
    assert "<b>" not in check._repr_html_()
    assert "]]><b>" in ElementTree.fromstring(check.to_junit()).find(".//failure").text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda hg: hn.verify(hn.hg_cluster(hg, 3), hg), "Give the analysis itself"),
        (lambda hg: hn.verify(hn.read_table, hg), "not read_table"),
        (lambda hg: hn.verify(hn.hg_cluster, hg), "missing a required argument"),
        (lambda hg: hn.verify(hn.hg_cluster, hg, k=1), "`k` must be at least 2"),
        (lambda hg: hn.verify(hn.hg_stability, hg, 3, what="z"), "`what` must be"),
        (lambda hg: hn.verify(hn.inertia_table, object()), "numeric table"),
        (lambda hg: hn.verify(hn.hg_cluster, hg, k=3, decimals=2), "add `against`"),
        (lambda hg: hn.verify(hn.inertia_table, [1, 2], collation="icu"), "does not apply"),
        (lambda hg: hn.verify(hn.hg_cluster, hg, k=3, timeout=0), "`timeout`"),
        (lambda hg: hn.verify(hn.hg_cluster, hg, k=3, against="gone.rds"), "gone.rds"),
        (
            lambda hg: hn.verify(hn.clusterboot, hg, clustermethod=hn.hypergraphCBI, k=3),
            "R has no `clustermethod`",
        ),
    ],
)
def test_bad_input(hg, call, message):
    with pytest.raises(hn.BadInput, match=message):
        call(hg)
