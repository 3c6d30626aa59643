import pytest

from thnet import Matcher
from thnet.analysis.vocabulary import Gap, find_gaps


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load()


def test_gaps_are_counted_in_normal_form_without_figures_or_punctuation(matcher):
    coverage = find_gaps(matcher, ["开通venmo", "", "开通ZELLE，100！", "ｚｅｌｌｅ", "长" * 1000])
    assert coverage.gaps == [Gap("zelle", 2, "开通ZELLE，100！"), Gap("venmo", 1, "开通venmo")]
    assert (coverage.sentences, coverage.too_long, coverage.lacking) == (3, 1, pytest.approx(3 / 5))


def test_an_own_word_is_no_gap(matcher):
    assert find_gaps(matcher.with_words({"zelle": ["软件"]}), ["zelle"]).gaps == []
