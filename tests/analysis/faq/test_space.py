import numpy as np
import pytest
from scipy.sparse import csr_array

from thnet.analysis.faq import space
from thnet.analysis.faq.space import RIDGE, Centroids, Points


def random_points(chance, count):
    grams = chance.random((count, 30)) * (chance.random((count, 30)) < 0.2)
    return Points(chance.normal(size=(count, 8)).astype(np.float32), csr_array(grams.astype(np.float32)))


@pytest.mark.parametrize("sizes", [[3, 1, 5, 2], [1, 1, 1], [6]])
def test_reach_is_that_of_linear_discriminant_analysis_written_out(sizes):
    chance, owners = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    points, queries = random_points(chance, len(owners)), random_points(chance, 4)
    x, q = (np.hstack([each.dense, each.sparse.toarray()]) for each in (points, queries))
    centres = np.stack([x[owners == entry].mean(0) for entry in range(len(sizes))])
    residuals = x - centres[owners]
    metric = np.linalg.inv(np.eye(x.shape[1]) + residuals.T @ residuals / RIDGE)
    expected = q @ metric @ centres.T / np.diag(centres @ metric @ centres.T)
    assert Centroids.fit(points, owners).reach(queries) == pytest.approx(expected, abs=2e-3)


def test_a_large_entry_leaves_room_for_the_others_in_the_sample(monkeypatch):
    monkeypatch.setattr(space, "SAMPLE", 14)
    owners = np.repeat([0, 1, 2, 3], [50, 4, 1, 2])
    points = Points(owners[:, None].astype(np.float32), csr_array((len(owners), 3), dtype=np.float32))
    sampled = Centroids.fit(points, owners).sample.dense[:, 0].astype(int)
    assert np.bincount(sampled).tolist() == [8, 4, 0, 2]
