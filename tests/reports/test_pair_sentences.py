import random
import re
from dataclasses import replace
from html import unescape

import pytest

from thnet.analysis.links import all_links, telling_links
from thnet.language import in_language
from thnet.reports.pair.pieces import cut_into_pieces
from thnet.reports.pair.senses import link_card
from thnet.reports.pair.sentences import aligned_sentences
from thnet.reports.pair.verdict import summary
from thnet.reports.pair.view import JudgedPair, PairView
from thnet.ui.models import shared_matcher


def judge(first, second, model="base"):
    return JudgedPair.of(shared_matcher(model), first, second)


def text_of(html):
    return unescape(re.sub("<.*?>", "", html))


def marked_joins(pair):
    top, bottom, joins = cut_into_pieces(pair.found)
    return {("".join(top[i].words), "".join(bottom[j].words), top[i].kind) for i, j in joins if top[i].kind}


def test_a_date_is_one_piece_that_is_named_in_either_language():
    pair = judge("会议改到3月5日举行", "会议改到5月3日举行")
    assert marked_joins(pair) == {("3月5日", "5月3日", "date")}
    english = text_of(summary(pair))
    assert "Different: 3月5日 against 5月3日" in english and "Another date" in english and "facts conflict" in english
    assert not re.search("[a-z]{3}", text_of(in_language(lambda: aligned_sentences(pair), "zh")()))


def test_swapped_roles_are_joined_each_to_its_like_by_lines_that_cross():
    pair = judge("成都到西安的车票要多少钱", "西安到成都的车票要多少钱")
    assert marked_joins(pair) == {("成都", "成都", "roles"), ("西安", "西安", "roles")}
    assert re.findall(r"th-line (\w+) differing", aligned_sentences(pair)) == ["rightward", "leftward"]


def test_same_names_the_stand_ins_and_their_sememes_unless_another_verdict_is_given():
    pair = judge("医生说病人需要休息", "大夫说病人需要休息")
    assert re.search("Same: 医生 stands for 大夫.*医生 ≈ 大夫 .*医 medical", text_of(aligned_sentences(pair)))
    assert "Same" not in aligned_sentences(pair, "different")


def test_a_graded_task_shows_a_similarity_and_no_verdict():
    matcher = shared_matcher().with_task("banking")
    matcher.task = replace(matcher.task, graded=True)
    shown = text_of(summary(JudgedPair.of(matcher, "怎么还款", "如何还钱")))
    assert "Similarity" in shown and "Same" not in shown and "Different" not in shown


def test_every_word_stands_once_and_in_order(sample_examples):
    for example in random.Random(0).sample(sample_examples, 25):
        pair = judge(example.first, example.second)
        html = aligned_sentences(pair)
        for row, words in (("top", pair.found.words1), ("bottom", pair.found.words2)):
            pieces = re.findall(f'<span class="th-piece {row} [^>]*>((?:<span[^>]*>[^<]*</span>)+)', html)
            assert text_of("".join(pieces)) == "".join(words)


@pytest.mark.parametrize(("model", "picks_senses"), [("base", True), ("paper", False)])
def test_only_the_paper_shows_all_senses_alike(model, picks_senses):
    pair = judge("她买的花很香", "她花了不少钱", model)
    cell = (pair.found.words1.index("花"), pair.found.words2.index("花"))
    assert ("likely sense here" in link_card(PairView(pair, pair.found, cell))) == picks_senses


def test_a_link_through_senses_that_do_not_fit_is_not_telling_and_says_so():
    pair = judge("我的钱什么时候到", "返费什么时候到账")
    far_fetched = [link for link in all_links(pair.found) if link.is_far_fetched]
    assert far_fetched and not any(link in telling_links(pair.found) for link in far_fetched)
    assert "do not fit here" in link_card(PairView(pair, pair.found, (far_fetched[0].i, far_fetched[0].j)))
