"""Probabilities in words and as bars."""

from __future__ import annotations

from thnet.inference.explanation import Explanation
from thnet.reports.wording import label_title


def percent(probability: float) -> str:
    """One decimal, which never rounds doubt up to certainty."""
    if 0.999 < probability < 1:
        return ">99.9%"
    if 0 < probability < 0.001:
        return "<0.1%"
    return f"{probability:.1%}"


def positive_label(found: Explanation) -> str:
    """The class that `probability` is of."""
    return label_title("same" if "same" in found.probabilities else "entailment")


def meter(share: float, *, tick: float | None = None) -> str:
    mark = "" if tick is None else f'<i style="left:{tick:.1%}"></i>'
    return f'<div class="th-meter"><span style="width:{share:.1%}"></span>{mark}</div>'
