"""What any network must beat: the commonest class, and a linear model of character n-grams."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from thnet.text.normaliser import normalise

Pairs = Sequence[tuple[str, str]]


class Majority:
    parameters = 0

    def __init__(self, pairs: Pairs, labels: Sequence[int]) -> None:
        self._label = np.bincount(labels).argmax()

    def predict(self, pairs: Pairs) -> NDArray[np.intp]:
        return np.full(len(pairs), self._label)


class TfidfRegression:
    """Logistic regression on the product, absolute difference and cosine of the two sentences' TF-IDF vectors."""

    def __init__(self, pairs: Pairs, labels: Sequence[int]) -> None:
        self._vectors = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), preprocessor=normalise, sublinear_tf=True)
        self._vectors.fit({text for pair in pairs for text in pair})
        self._regression = LogisticRegression(max_iter=300).fit(self._features(pairs), labels)
        self.parameters = self._regression.coef_.size + self._regression.intercept_.size

    def predict(self, pairs: Pairs) -> NDArray[np.intp]:
        return self._regression.predict(self._features(pairs))

    def _features(self, pairs: Pairs) -> sparse.csr_matrix:
        first, second = map(self._vectors.transform, zip(*pairs, strict=True))
        product = first.multiply(second)
        return sparse.hstack([product, abs(first - second), sparse.csr_matrix(product.sum(1))], format="csr")
