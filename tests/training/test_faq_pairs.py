from itertools import combinations

import pytest

from thnet.cli import main
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.tables.faq import read_faq
from thnet.tables.reader import open_table
from thnet.tables.writer import write_table
from thnet.training.faq_pairs import FaqSplits, is_faq

TOPICS = ["退款", "停车", "护照", "快递", "密码", "发票"]
FRAMES = [
    "{}怎么办理",
    "我想问{}",
    "{}在哪里",
    "{}有问题",
    "请帮我查{}",
    "{}要多久",
    "{}怎么收费",
    "{}没有了",
    "关于{}",
]


def intents(frames=FRAMES):
    return [(frame.format(topic), topic) for topic in TOPICS for frame in frames]


@pytest.fixture
def faq_of(tmp_path):
    def write(rows):
        write_table(tmp_path / "faq.csv", ["问题", "意图"], rows)
        return read_faq(tmp_path / "faq.csv")

    return write


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("问题,意图", "怎么退货,退货", True),
        ("text,label", "怎么退货,退货", True),
        ("标准问,相似问,答案", "怎么退货,如何退货,在订单页申请", True),
        ("标准问,相似问,label", "怎么退货,如何退货,1", False),
        ("标准问,相似问,label", "怎么退货,如何退货,差不多", False),
        ("标准问,相似问,prediction", "怎么退货,如何退货,same", False),
        ("question1,question2", "怎么退货,如何退货", False),
    ],
)
def test_pairs_are_never_taken_for_an_faq(tmp_path, header, row, expected):
    (tmp_path / "table.csv").write_text(f"{header}\n{row}\n{row}\n", encoding="utf-8")
    assert is_faq(open_table(tmp_path / "table.csv")) == expected


def test_pairs_follow_the_entries_and_hold_no_test_phrasing(faq_of, tiny_base):
    start, rows = Matcher.load(tiny_base), intents()
    faq = faq_of(rows + [(f"{text}？", topic) for text, topic in rows[::2]])
    phrasings = FaqSplits.of(faq, start)
    train, dev, test = ({p.text for p in part} for part in (phrasings.train, phrasings.dev, phrasings.test))
    assert train | dev | test == {text for text, _ in rows}
    assert not any(one & other for one, other in combinations((train, dev, test), 2))
    assert {entry.question for entry in faq.entries} <= train

    data, topic = phrasings.pairs("intent", start), dict(rows)
    assert {text for example in data.train for text in example.pair} <= train
    assert {example.first for example in data.dev} == dev
    assert all(e.first != e.second and e.label == (topic[e.first] == topic[e.second]) for e in data.train + data.dev)
    assert 2 * sum(example.label for example in data.train) == len(data.train)


def test_an_faq_without_further_phrasings_is_refused(faq_of, tiny_base):
    with pytest.raises(THNetError, match=r"faq\.csv has 6\. Add more ways"):
        FaqSplits.of(faq_of(intents(FRAMES[:2])), Matcher.load(tiny_base))


def test_the_command_tunes_on_an_faq_and_never_tests_its_phrasings_again(faq_of, tiny_base, tmp_path, capsys):
    faq = faq_of(intents())
    options = ["--from", str(tiny_base), "--epochs", "1", "-o", str(tmp_path / "model")]
    assert main(["train", str(faq.table.path), *options]) == 0
    said = capsys.readouterr()
    assert "6 entries with 54 phrasings" in said.err
    assert "held-out phrasings" in said.out and "The right entry is first" in said.out

    first, model = FaqSplits.of(faq, Matcher.load(tiny_base)), Matcher.load(tmp_path / "model")
    assert list(model.tasks) == ["intent"]
    # With the rows reversed, other phrasings become the first questions.
    second = FaqSplits.of(faq_of(intents([*FRAMES, "{}能改吗", "怎样取消{}"])[::-1]), model)
    assert not {p.text for p in second.test} & {p.text for p in first.train + first.dev}
