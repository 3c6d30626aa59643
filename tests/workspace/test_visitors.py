from concurrent.futures import ThreadPoolExecutor

import pytest

from thnet.messages import THNetError
from thnet.workspace.visitors import Choices, VisitorStore


@pytest.fixture
def visitor(tmp_path, monkeypatch):
    monkeypatch.setenv("THNET_DATA", str(tmp_path / "data"))
    return VisitorStore("a" * 32)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "upload").write_text("word,sememes\n闪电借,借入 货币\n", encoding="utf-8")
    return tmp_path / "upload"


def test_choices_and_words_of_format_1_open_whole_and_take_more(visitor):
    visitor.folder.mkdir(parents=True)
    (visitor.folder / "choices.json").write_text('{"format": 1, "content": {"model": "old", "language": "zh"}}')
    words = '{"format": 1, "content": {"闪电借": [["借入", "货币"], ["软件"]]}}'
    (visitor.folder / "words.json").write_text(words, encoding="utf-8")
    visitor.add_words({"红富士": {"same_as": "苹果"}})
    assert visitor.choices() == Choices(model="old", language="zh")
    assert visitor.words() == {"闪电借": [["借入", "货币"], ["软件"]], "红富士": {"same_as": "苹果"}}


def test_tabs_that_teach_at_once_lose_no_word(visitor):
    with ThreadPoolExecutor(4) as tabs:
        list(tabs.map(lambda number: visitor.add_words({f"词{number}": [["食品"]]}), range(12)))
    visitor.remove_words(["词0"])
    assert sorted(visitor.words()) == sorted(f"词{number}" for number in range(1, 12))
    assert VisitorStore("b" * 32).words() == {}


@pytest.mark.parametrize(
    ("name", "stored"), [("金融.csv", "金融.csv"), ("../../a.csv", "_.._a.csv"), ("openhownet", "openhownet.csv")]
)
def test_a_lexicon_stays_in_its_visitors_folder_under_a_name_of_its_own(visitor, table, name, stored):
    assert [visitor.add_lexicon(table, name)] == visitor.lexicons() == [stored]
    assert visitor.lexicon_path(stored).read_bytes() == table.read_bytes()
    visitor.delete_lexicon(stored)
    assert visitor.lexicons() == []


def test_a_bad_table_is_named_and_replaces_nothing(visitor, table):
    good = table.read_bytes()
    visitor.add_lexicon(table, "金融.csv")
    table.write_text("word,sememes\n闪电借,\n", encoding="utf-8")
    with pytest.raises(THNetError, match=r"金融\.csv"):
        visitor.add_lexicon(table, "金融.csv")
    assert visitor.lexicon_path("金融.csv").read_bytes() == good
