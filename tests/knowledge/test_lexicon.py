import pytest

from thnet.knowledge.lexicon import Lexicon, Sense


@pytest.fixture
def small():
    rows = [("銀行", Sense("N", ("场所", "钱"))), ("卡", Sense("N", ("票证",))), ("卡", Sense("V", ("阻止",)))]
    return Lexicon.build("small", rows, {"钱": "money"})


def test_words_are_kept_in_normal_form_with_each_sense(small):
    assert small.look_up("银行").sememes == {"场所", "钱"}
    assert [sense.pos for sense in small.look_up("卡").senses] == ["N", "V"]
    assert (small.sememes["钱"], small.sememes["场所"]) == ("money", "")


def test_an_unknown_word_is_composed_from_known_parts(small):
    entry = small.look_up("银行卡")
    assert (entry.origin, entry.parts) == ("composed", ("银行", "卡"))
    assert entry.sememes == {"场所", "钱", "票证", "阻止"}
    assert "银行卡" not in small


@pytest.mark.parametrize("word", ["银行龘", "qq", "", "卡" * 10_000])
def test_any_other_word_is_missing(small, word):
    entry = small.look_up(word)
    assert (entry.origin, entry.senses) == ("missing", ())


def test_own_words_replace_the_senses_in_a_copy(small):
    taught = small.with_words({"銀行": ["河"], "ＱＱ": [["软件"], ["汽车", "小"]], "钞票": "钱 纸", " ": ["空"]})
    assert (taught.look_up("银行").origin, taught.look_up("银行").sememes) == ("own", {"河"})
    assert [sense.sememes for sense in taught.look_up("qq").senses] == [("软件",), ("汽车", "小")]
    assert taught.look_up("钞票").sememes == {"钱", "纸"}
    assert set(taught.words) == {"银行", "卡", "qq", "钞票"}
    assert (small.look_up("银行").origin, small.look_up("qq").origin) == ("lexicon", "missing")


def test_the_checksum_follows_the_content_and_not_the_order():
    rows = [("甲", Sense("", ("人",))), ("乙", Sense("", ("兽",)))]
    checksums = [Lexicon.build("x", given, {}).checksum for given in (rows, rows[::-1], [rows[0], ("乙", rows[0][1])])]
    assert checksums[0] == checksums[1] != checksums[2]


def test_a_rare_sememe_weighs_more_than_a_common_one(lexicon):
    weights = lexicon.unit_vector(["属性值", "中国"])
    assert weights["中国"] > weights["属性值"] > 0
    assert sum(weight**2 for weight in weights.values()) == pytest.approx(1)


def test_shuffling_deals_the_same_senses_to_other_words(lexicon):
    shuffled = lexicon.shuffled(0)
    assert sorted(shuffled.packed.values()) == sorted(lexicon.packed.values())
    assert sum(shuffled.packed[word] == senses for word, senses in lexicon.packed.items()) < len(lexicon.packed) / 100
    assert shuffled.packed == lexicon.shuffled(0).packed != lexicon.shuffled(1).packed
