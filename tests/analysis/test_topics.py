"""Topics: the tree, its levels and names, and the tables that are written from it."""

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thnet import Matcher
from thnet.analysis.lists import SentenceList
from thnet.analysis.retrieval import Hits
from thnet.analysis.shortlist import MAX_SENTENCES, UNREAD
from thnet.analysis.topics import clustering
from thnet.analysis.topics.finding import find_topics
from thnet.analysis.topics.likeness import Rarity
from thnet.analysis.topics.listing import TopicListing
from thnet.messages import THNetError
from thnet.tables.faq import read_faq
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table

MANNERS = ["请问{}怎么办", "{}在哪里", "你好，{}", "{}可以吗", "帮我看{}", "{}，谢谢", "我要{}", "{}呢"]
SUBJECTS = {"发票": 8, "停车场": 7, "宠物": 6, "密码": 5}
LOG = [manner.format(subject) for subject, count in SUBJECTS.items() for manner in MANNERS[:count]]
TRUTH = [topic for topic, count in enumerate(SUBJECTS.values()) for _ in range(count)]


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load("base")


@pytest.fixture(scope="module")
def tree(matcher):
    return find_topics(matcher, LOG, with_map=True)


def test_questions_go_by_subject_and_not_by_manner_and_are_named_after_it(tree):
    level = tree.level()
    assert level.of_rows.tolist() == TRUTH
    assert [(topic.name, topic.size) for topic in level.topics] == list(SUBJECTS.items())


def test_a_dots_nearest_on_the_map_is_of_its_topic(tree):
    apart = np.linalg.norm(tree.coordinates[:, None] - tree.coordinates, axis=-1) + np.diag([np.inf] * len(LOG))
    topics = tree.level().of_spots
    assert (topics[apart.argmin(1)] == topics).all()


@given(st.integers(1, len(LOG) - 1))
def test_every_number_of_topics_can_be_had_and_a_finer_level_only_splits(tree, count):
    coarse, fine = tree.level(count), tree.level(count + 1)
    assert len({topic.name for topic in coarse.topics}) == count
    assert len(set(zip(coarse.of_rows, fine.of_rows, strict=True))) == count + 1
    sizes = [topic.size for topic in coarse.topics]
    assert sizes == sorted(sizes, reverse=True) == np.bincount(coarse.of_rows).tolist()


def test_the_order_of_the_rows_does_not_matter(matcher, tree):
    order = random.Random(0).sample(range(len(LOG)), len(LOG))
    shuffled = find_topics(matcher, pd.Series(LOG)[order])
    assert shuffled.level(9).of_rows.tolist() == tree.level(9).of_rows[order].tolist()


def test_a_long_list_is_gathered_into_spots_that_keep_its_topics(matcher, monkeypatch):
    monkeypatch.setattr(clustering, "MAX_SPOTS", 18)
    gathered = find_topics(matcher, LOG)
    assert gathered.spot_count == 18
    assert gathered.level(4).of_rows.tolist() == TRUTH
    assert sorted(row for spot in range(18) for row in gathered.rows_in(np.array([spot]))) == list(range(len(LOG)))


def test_repeats_count_unread_rows_have_no_topic_and_names_keep_the_users_spelling(matcher):
    found = find_topics(matcher, ["幾點開門", "怎麼退貨", "", "怎麼 退貨", "如何退貨", "退" * 300])
    level = found.level()
    assert level.of_rows.tolist() == [1, 0, UNREAD, 0, 0, UNREAD]
    assert (level.topics[0].name, level.topics[0].size) == ("退貨", 3)
    assert level.topics[0].questions == ["怎麼退貨", "如何退貨"]
    assert list(found.notes) == [2, 5]


@pytest.mark.parametrize("texts", [["你好"], ["？", "123"]])
def test_the_shortest_lists_have_topics_and_a_map(matcher, texts):
    found = find_topics(matcher, texts, with_map=True)
    assert sorted(topic.name for topic in found.level().topics) == sorted(texts)
    assert np.isfinite(found.coordinates).all()


def test_neither_letters_nor_digits_make_questions_alike():
    rarity = Rarity()
    assert not rarity.grams(["breakfast"]).keys() & rarity.grams(["parking"]).keys()
    assert rarity.weight("20240518") < rarity.weight("我")


def test_limits_are_refused(matcher, tree):
    with pytest.raises(THNetError, match="1 to 26 topics"):
        tree.level(27)
    with pytest.raises(THNetError, match="No question could be read"):
        find_topics(matcher, ["", " "])
    with pytest.raises(THNetError, match="at most 100,000 sentences"):
        find_topics(matcher, ["好"] * (MAX_SENTENCES + 1))


@pytest.fixture
def listing(tree, tmp_path):
    """Of all but the first row of a log. The spots of 发票 find the second entry, and the others barely the first."""
    write_table(tmp_path / "log.csv", ["问题"], ([text] for text in ["已经答了", *LOG]))
    write_table(
        tmp_path / "faq.csv", ["标准问", "相似问", "答案"], [["几点开门", "啥时开|开了吗", "九点"], ["开票", "", "好"]]
    )
    invoices = (tree.level().of_spots == 0)[:, None]
    entries = np.where(invoices, [1, 0], [0, 1])
    hits = Hits(entries, np.where(invoices, [0.75, 0.1], [1e-9, 0.0]), {}, np.zeros_like(entries))
    log = SentenceList(open_table(tmp_path / "log.csv"), 0)
    return TopicListing(log, np.arange(1, len(LOG) + 1), tree, read_faq(tmp_path / "faq.csv"), hits)


def test_the_nearest_entry_has_the_mean_probability_of_the_topics_rows(listing):
    nearest = listing.nearest_entries(listing.tree.level())
    assert [entry.question for entry in nearest] == ["开票", "几点开门", "几点开门", "几点开门"]
    (only,) = listing.nearest_entries(listing.tree.level(1))
    assert only == ("开票", pytest.approx(0.75 * 8 / 26))


def test_chosen_rows_are_written_with_their_own_cells(listing, tmp_path):
    listing.write_rows(tmp_path / "out.csv", listing.tree.level(), np.array([0, 25]))
    rows = [row.cells for row in open_table(tmp_path / "out.csv").rows()]
    assert rows == [[LOG[0], "1", "发票"], [LOG[25], "4", "密码"]]


def test_chosen_topics_read_back_as_entries_in_the_faqs_layout(listing, tmp_path):
    level = listing.tree.level()
    listing.write_new_entries(tmp_path / "new.xlsx", level, np.flatnonzero(level.of_rows >= 2), most=4)
    new = read_faq(tmp_path / "new.xlsx")
    assert new.table.columns == ["标准问", "相似问", "答案"]
    assert [entry.phrasings for entry in new.entries] == [topic.questions[:4] for topic in level.topics[2:]]
