import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from thnet.analysis.faq import space
from thnet.analysis.faq.space import RIDGE, Classifier, Points


def random_points(chance, count):
    grams = chance.random((count, 30)) * (chance.random((count, 30)) < 0.2)
    return Points(chance.normal(size=(count, 8)).astype(np.float32), csr_array(grams.astype(np.float32)))


@pytest.mark.parametrize(("sizes", "vote"), [([3, 1, 5, 2], 0), ([1, 1, 1], 0), ([6], 0), ([30, 1, 23], 0.4)])
def test_scores_are_those_of_discriminant_analysis_and_ridge_regression_written_out(sizes, vote):
    chance, owners = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    points, queries = random_points(chance, len(owners)), random_points(chance, 4)
    x, q = (np.hstack([each.dense, each.sparse.toarray()]) for each in (points, queries))
    centres = np.stack([x[owners == entry].mean(0) for entry in range(len(sizes))])
    residuals = x - centres[owners]
    metric = np.linalg.inv(np.eye(x.shape[1]) + residuals.T @ residuals / RIDGE)
    reach = q @ metric @ centres.T / np.diag(centres @ metric @ centres.T).clip(min=0.02)
    votes = Ridge(RIDGE, fit_intercept=False).fit(x, np.eye(len(sizes))[owners]).predict(q).reshape(reach.shape)
    assert Classifier.fit(points, owners).scores(queries) == pytest.approx((1 - vote) * reach + vote * votes, abs=5e-3)


def test_a_large_entry_leaves_room_for_the_others_in_the_sample(monkeypatch):
    monkeypatch.setattr(space, "SAMPLE", 14)
    owners = np.repeat([0, 1, 2, 3], [50, 4, 1, 2])
    points = Points(owners[:, None].astype(np.float32), csr_array((len(owners), 3), dtype=np.float32))
    sampled = Classifier.fit(points, owners).sample.dense[:, 0].astype(int)
    assert np.bincount(sampled).tolist() == [7, 4, 1, 2]
