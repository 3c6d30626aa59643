"""What the Match page and its reports say of a match."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from thnet import Matcher
from thnet.analysis.faq.measuring import RANKS, FaqMeasurement
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.lists import SentenceList
from thnet.analysis.matched import MatchedQuestions
from thnet.analysis.retrieval import Hits
from thnet.analysis.shortlist import UNREAD
from thnet.analysis.topics.finding import find_topics
from thnet.messages import Message
from thnet.reports.match import charts, tables
from thnet.reports.match.report import match_report
from thnet.tables.faq import read_faq
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table


@pytest.fixture
def found(tmp_path):
    """Right, wrong, missed, outside and unread. The second has its hits out of order, as release 1.1.0 could."""
    write_table(tmp_path / "q.csv", ["id", "问题"], enumerate(["<script>甲", "乙", "丙", "丁", ""]))
    write_table(tmp_path / "faq.csv", ["问题", "答案"], [["退货", "可退"], ["开票", "可开"]])
    entries = np.array([[0, 1]] * 4 + [[UNREAD] * 2])
    probabilities = np.array([[0.9, 0.1], [0.732, 0.96], [0.3, 0.1], [0.2, 0.1], [np.nan] * 2])
    hits = Hits(entries, probabilities, {4: Message("A sentence is empty.")}, np.zeros_like(entries))
    ranks = np.array([0, 1, 0, RANKS, RANKS])
    measurement = FaqMeasurement(np.array([0, 1, 0, OUTSIDE, OUTSIDE]), ranks, ranks, probabilities[:, 0])
    questions = SentenceList(open_table(tmp_path / "q.csv"), 1)
    return MatchedQuestions(questions, read_faq(tmp_path / "faq.csv"), hits, measurement, [])


@given(st.floats(0, 1), st.integers(0, 100))
@example(0.49996, 50)
@example(0.57, 57)
def test_a_shown_probability_reaches_the_threshold_just_when_the_real_one_does(probability, threshold):
    shown = float(tables.floored_percent(probability).removesuffix("%"))
    assert (shown >= threshold) == (probability >= threshold / 100)


def test_a_question_is_shown_with_the_entry_that_decides_its_verdict(found):
    columns = dict(tables.question_table(found, np.arange(5), 0.8))
    assert columns["Closest entry"] == ["退货", "开票", "退货", "退货", ""]
    assert columns["Probability"] == ["90.0%", "96.0%", "30.0%", "20.0%", ""]
    assert columns["Verdict"] == ["✓ Match", "✓ Match", "✗ No match", "✗ No match", "A sentence is empty."]


def test_the_filters_follow_the_threshold(found):
    assert np.flatnonzero(found.unanswered(0.5)).tolist() == [2, 3]
    assert np.flatnonzero(found.mistaken(0.5)).tolist() == [1, 2]
    assert np.flatnonzero(found.mistaken(0.15)).tolist() == [1, 3]


def test_questions_that_the_model_was_tuned_on_are_listed_but_not_measured(found):
    kept = {name: array[1:] for name, array in vars(found.measurement).items()}
    found = replace(found, measurement=FaqMeasurement(**kept | {"tuned_on": np.array([0])}))
    columns = dict(tables.question_table(found, np.arange(4), 0.5))
    assert columns["Right entry"] == ["(not measured)", "开票", "退货", "(none)"]
    assert np.flatnonzero(found.mistaken(0.5)).tolist() == [1, 2]
    assert "tuned on them: 1" in tables.figure_basis(found.measurement, 0.5)


def test_a_report_counts_every_question_lists_the_chosen_and_keeps_text_as_text(found):
    html = match_report(found, 0.25, np.array([0, 2]), shown="Some", model="base").html()
    assert "3 of 5 questions have a match (60%) at a threshold of 25%." in html
    assert "&lt;script&gt;甲" in html and "<script" not in html
    assert "丙" in html and "乙" not in html
    assert "<svg" in html


def test_the_map_keeps_text_as_text():
    tree = find_topics(Matcher.load("base"), ["<a href='x'>退货</a>", "几点开门"], with_map=True)
    hovers = "".join(charts.topic_map(tree, tree.level()).data[0].hovertext)
    assert "&lt;a href" in hovers and "<a" not in hovers
