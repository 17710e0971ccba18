"""The rule that chooses k, on studies whose scores are set by hand."""

import dataclasses

import numpy as np
import pytest

import hypernets_py as hn
from hypernets_py.ports.hypergraphs.stability import checked_study
from hypernets_py.reporting.finding import conclude, evidence_of


@pytest.fixture(scope="module")
def study():
    hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    return checked_study(hg, [2, 3, 4, 5], n_boot=20)


def finding_when(study, weakest, shown=None, **changes):
    """The finding if the last cluster of each k has these scores, and the others are perfect."""
    jaccard = {k: np.ones((k, 20)) for k in study.ks}
    for k, scores in zip(study.ks, weakest, strict=True):
        jaccard[k][-1] = scores
        jaccard[k][:, np.isnan(jaccard[k][-1])] = np.nan
    study = dataclasses.replace(study, jaccard=jaccard, **changes)
    return conclude(study, evidence_of(study), "document", shown)


def test_the_largest_k_whose_every_cluster_is_stable_wins(study):
    finding = finding_when(study, [1, 0.6, 0.75, 0.7])
    assert (finding.k, finding.shown, finding.cautions) == (4, 4, [])
    assert "the weakest scores 0.70 at best" in finding.reasons[1]
    assert "coarser split into 2 is stable too" in finding.reasons[1]
    assert "The spectrum agrees" in finding.reasons[1]


def test_a_good_average_does_not_hide_a_weak_cluster(study):
    finding = finding_when(study, [0.3, 0.7499, 0.4, 0.6])
    assert (finding.k, finding.shown) == (None, 3)
    assert finding.headline == "No number of clusters that was tried is stable."
    assert "2 of the 3 clusters are stable and the weakest scores 0.7499" in finding.reasons[1]


def test_a_spectrum_that_disagrees_is_mentioned(study):
    assert "points elsewhere" in finding_when(study, [1, 1, 0.5, 0.5]).reasons[1]


def test_a_close_call_is_called_one(study):
    (caution,) = finding_when(study, [1, 1, 1, [0.45, 1] * 10]).cautions
    assert caution.startswith("It is a close call at k = 5")
    cautions = finding_when(study, [1, 1, [0.55, 1] * 10, 0.2]).cautions
    assert cautions[0].endswith("The safer choice is k = 3.")


def test_the_end_of_the_range_is_not_taken_for_a_peak(study):
    assert "5 is the largest k that was tried" in finding_when(study, [1] * 4).cautions[0]


def test_a_tied_k_is_not_supported(study):
    full = {**study.full, 4: study.full[4]._replace(tied=True)}
    finding = finding_when(study, [1, 1, 1, 0.5], full=full)
    assert finding.k == 3
    assert "At k = 4, eigenvalues k and k + 1 tie" in finding.cautions[0]


def test_a_few_scored_runs_support_nothing(study):
    finding = finding_when(study, [[1] * 3 + [np.nan] * 17] * 4)
    assert (finding.k, finding.headline) == (None, "Stability could not be measured.")
    finding = finding_when(study, [[1] * 12 + [np.nan] * 8] * 4)
    assert finding.k == 5
    assert "8 of the 20 subsamples fell into unconnected parts" in " ".join(finding.cautions)


def test_repeats_are_mentioned(study):
    assert "30 of the 100" in finding_when(study, [1, 1, 1, 0], n_repeats=30).cautions[0]


def test_describing_another_k_does_not_change_the_finding(study):
    finding = finding_when(study, [1, 1, 1, 0.5], shown=5)
    assert (finding.k, finding.shown) == (4, 5)
    assert "those of k = 5" in finding.reasons[-1]
