import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples

import hypernets_py as hn


def test_fields_are_those_of_r(x8):
    fit = hn.pam(pd.DataFrame(x8, index=list("stuvwxyz"), columns=["a", "b"]), 3)
    assert fit.id_med.tolist() == [3, 6, 8]
    assert fit.clustering.tolist() == [1, 1, 1, 2, 2, 2, 2, 3]
    assert fit.medoids.to_dict("list") == {"a": [2, 8, 20], "b": [1, 5, 2]}
    assert fit.objective.to_dict() == pytest.approx({"build": 1.869677, "swap": 1.786184})
    assert fit.isolation == ["L*", "no", "no"]
    assert "".join(fit.silinfo.widths.index) == "tsuxwvyz"


@pytest.mark.parametrize("seed", range(6))
def test_no_single_swap_improves_the_result(seed):
    x = np.random.default_rng(seed).integers(6, size=(25, 2))
    distances = hn.dist(x).as_matrix().to_numpy()
    fit = hn.pam(x, 1 + seed)
    for place, row in itertools.product(range(1 + seed), range(25)):
        swapped = [*np.delete(fit.id_med - 1, place), row]
        assert distances[swapped].min(axis=0).mean() >= fit.objective["swap"] - 1e-12


def test_medoids_that_coincide_each_lead_a_cluster():
    fit = hn.pam([0, 0, 0, 0, 1], 3)
    assert (fit.id_med.tolist(), fit.clustering.tolist()) == ([3, 4, 5], [1, 1, 1, 2, 3])


@pytest.mark.parametrize(("gain", "medoid"), [(16, 1), (17, 2)])
def test_a_gain_within_rounding_is_no_gain(gain, medoid):
    far = 1e4
    distances = hn.as_dist([0, 1, far, far, 1 - gain * 2.0**-52, far, far, far, far, 0])
    assert hn.pam(distances, 2, medoids=[1, 4]).id_med.tolist() == [medoid, 4]


def test_silhouette_agrees_with_scikit_learn(blobs):
    fit = hn.pam(blobs, 4)
    widths = fit.silinfo.widths.sort_index()["sil_width"]
    assert widths.to_numpy() == pytest.approx(silhouette_samples(blobs, fit.clustering))


def test_three_forms_of_the_same_distances(blobs):
    distances, want = hn.dist(blobs), hn.pam(blobs, 3).id_med.tolist()
    for form in (distances, distances.as_matrix(), distances.values):
        assert hn.pam(form, 3, diss=True).medoids.tolist() == want


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 8}, "below the 8 rows"),
        ({"k": 2, "medoids": [1, 1]}, "2 different row numbers"),
        ({"k": 2, "medoids": [0, 1]}, "from 1 to 8"),
        ({"k": 2, "pamonce": 7}, "`pamonce`"),
        ({"k": 2, "diss": True}, "square"),
    ],
)
def test_refusals(x8, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.pam(x8, **arguments)


def test_unusable_distances_are_named():
    with pytest.raises(hn.BadInput, match="rows 1 and 2 is missing"):
        hn.pam([[1, np.nan], [np.nan, 2], [3, 3]], 2)
    with pytest.raises(hn.BadInput, match="negative"):
        hn.pam([1, -1, 2], 2, diss=True)


def test_too_many_rows_are_refused_at_once():
    with pytest.raises(hn.TooLarge, match="kmeans"):
        hn.pam(np.arange(1e6), 2)
