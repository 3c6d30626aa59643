import json
import os
import pickle
import socket
import subprocess
import sys

import pytest

from thnet.knowledge import sources
from thnet.knowledge.sources import load_lexicon, modern_words
from thnet.messages import THNetError
from thnet.text.normaliser import normalise

# OpenHowNet fixes its folder when it is imported, so each use needs a process with its own home.
LOOK_UP = """
import json
from thnet.knowledge.sources import load_lexicon, openhownet_ready
from thnet.messages import THNetError

found = {"ready": openhownet_ready()}
try:
    lexicon = load_lexicon("openhownet")
    senses = {word: [sense.sememes for sense in lexicon.look_up(word).senses] for word in lexicon.words}
    found |= {"senses": senses, "english": lexicon.sememes, "checksum": lexicon.checksum}
except THNetError as error:
    found["error"] = str(error)
print(json.dumps(found))
"""


def write_openhownet(home):
    senses = [
        ("苹果", "{fruit|水果}"),
        ("苹果", "{computer|电脑:modifier={ProperName|专}}"),
        ("華夏", "{place|地方:modifier={ProperName|专}};{country|国家}"),
    ]
    names = ["fruit|水果", "computer|电脑", "ProperName|专", "place|地方", "country|国家"]
    english = {"en_word": "word", "en_grammar": "noun"}
    entries = {
        str(k): {"No": str(k), "ch_word": word, "ch_grammar": "noun", "Def": definition, **english}
        for k, (word, definition) in enumerate(senses)
    }
    folder = home / ".openhownet" / "resources"
    folder.mkdir(parents=True)
    (folder / "sememe_all").write_bytes(pickle.dumps(dict.fromkeys(names, 1)))
    (folder / "sememe_triples_taxonomy.txt").touch()
    (folder / "HowNet_dict_complete").write_bytes(pickle.dumps(entries))
    return folder


def open_openhownet(home, hash_seed=0):
    """What a new process finds. Anything else that it prints breaks the JSON."""
    environment = os.environ | {"HOME": str(home), "USERPROFILE": str(home), "PYTHONHASHSEED": str(hash_seed)}
    return json.loads(subprocess.check_output([sys.executable, "-c", LOOK_UP], env=environment))


def test_the_default_lexicon_is_hownet(lexicon):
    assert len(lexicon.packed) > 53_000
    assert lexicon.look_up("中国").sememes & lexicon.look_up("华夏").sememes >= {"国家", "地方"}
    assert (lexicon.sememes["国家"], lexicon.sememes["地方"]) == ("country", "place")


@pytest.mark.parametrize("word", ["还款", "微信", "银行卡", "支付宝", "花呗", "借呗", "微粒贷"])
def test_modern_words_are_marked_as_added(lexicon, word):
    assert lexicon.look_up(word).origin == "added"


def test_our_own_tables_use_only_normal_words_and_real_sememes(lexicon):
    used = {sememe for senses in [*modern_words().values(), lexicon.opposites] for sense in senses for sememe in sense}
    assert used <= lexicon.sememes.keys()
    assert [word for word in modern_words() if normalise(word) != word] == []


def test_a_table_is_a_lexicon_with_a_sense_a_row(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text('word,sememes\n蘋果,水果\n苹果,"电脑,专"\n梨,水果 食物\n', encoding="gb18030")
    table = load_lexicon(path)
    assert (table.name, sorted(table.words)) == ("words.csv", ["梨", "苹果"])
    assert {sense.sememes for sense in table.look_up("苹果").senses} == {("水果",), ("电脑", "专")}
    assert table.sememes["水果"] == "fruit"
    assert table.look_up("中国").origin == "missing"


def test_a_faulty_table_names_its_row(tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("word\tsememes\n梨\t水果\n桃\t\n", encoding="utf-8")
    with pytest.raises(THNetError, match=r"Row \d of words.tsv"):
        load_lexicon(path)


def test_openhownet_is_read_through_its_package(tmp_path):
    write_openhownet(tmp_path)
    found = open_openhownet(tmp_path)
    assert found["ready"]
    assert found["senses"] == {"苹果": [["专", "电脑"], ["水果"]], "华夏": [["专", "国家", "地方"]]}
    assert found["english"]["水果"] == "fruit"
    assert open_openhownet(tmp_path, hash_seed=1) == found


@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_incomplete_openhownet_data_says_to_download_it(tmp_path, damage):
    path = write_openhownet(tmp_path) / "HowNet_dict_complete"
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:100])
    assert "Download it" in open_openhownet(tmp_path)["error"]


def test_a_download_from_a_silent_host_ends(monkeypatch, tmp_path):
    from OpenHowNet import Download

    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(Download, "OPENHOWNET_DATA_URL", f"http://127.0.0.1:{silent.getsockname()[1]}/data.zip")
        monkeypatch.setattr(Download, "OPENHOWNET_RESOURCE_PATH", str(tmp_path))
        monkeypatch.setattr(sources, "DOWNLOAD_PATIENCE", 0.2, raising=False)
        with pytest.raises(THNetError, match="could not be downloaded"):
            sources.download_openhownet()
