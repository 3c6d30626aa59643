from dataclasses import replace

import numpy as np
import pytest
from tokenizers import Tokenizer, models

from recipes.base.foundation.encoder import prune_vocabulary
from thnet.model.config import NetworkConfig, Task
from thnet.model.inputs import EMPTY, IDENTICAL, OTHER_NUMBER, SAME_NUMBER, Inputs, M, Sentence
from thnet.model.vocabulary import build_vocabulary
from thnet.text.segmenter import Segmenter

CONFIG = NetworkConfig((Task("task"),), 0, knowledge="graded", head="rich", max_length=12)
SEGMENTER = Segmenter()


def inputs_with(lexicon, tokenizer=None, **changes):
    tokenizer = tokenizer or build_vocabulary(["银行", "银行", "行人", "人", "孤"], min_count=2)
    return Inputs(replace(CONFIG, **changes), SEGMENTER, tokenizer, lexicon)


def spelling(inputs, text):
    return [[inputs.tokenizer.id_to_token(token) for token in word] for word in inputs.read(text).tokens]


def test_common_words_are_tokens_and_others_are_spelled(lexicon):
    assert spelling(inputs_with(lexicon), "银行 行人 孤") == [["银行"], ["行", "人"], ["<unk>"]]


def test_a_pruned_vocabulary_keeps_chinese_and_english_and_their_old_ids(lexicon):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "привет", "银行", "銀行", "▁pay", "▁Pay", "。"]
    pruned, old_ids = prune_vocabulary(Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3, False)))
    assert [pruned.id_to_token(new) for new in range(len(old_ids))] == [pieces[old] for old in old_ids]
    assert set(pieces) - set(pruned.get_vocab()) == {"привет", "銀行", "▁Pay"}
    assert spelling(inputs_with(lexicon, pruned), "银行pay龘▁") == [["银行"], ["▁pay"], ["<unk>"], ["<unk>"]]


def test_the_limit_counts_the_normal_form(lexicon):
    inputs = inputs_with(lexicon)
    assert isinstance(inputs.read(" 好\u200b" * 12), Sentence)
    assert inputs.read("好" * 13).values == {"length": 13, "limit": 12}
    assert inputs.read("好" * 10**7).values == {"length": 10**7, "limit": 12}
    assert inputs.read(" \u200b") == EMPTY


def test_each_word_points_at_its_own_tokens(lexicon, tiny_encoder):
    inputs = inputs_with(lexicon, Tokenizer.from_file(str(tiny_encoder / "tokenizer.json")))
    sentences = [inputs.read("银行卡怎么办"), inputs.read("好")]
    ids, real, word_tokens = inputs.tokens(sentences)
    for k, sentence in enumerate(sentences):
        assert ids[k, real[k]].tolist() == inputs.tokenizer.encode(sentence.text).ids
        assert [tuple(ids[k, word]) for word in word_tokens[k] if word.any()] == list(sentence.tokens)


@pytest.mark.parametrize("knowledge", ["graded", "none"])
def test_relations_mark_knowledge_identity_and_numbers(lexicon, knowledge):
    inputs = inputs_with(lexicon, knowledge=knowledge)
    first, second = inputs.read("买200,好"), inputs.read("购买两百,3")
    assert (first.words, second.words) == (("买", "200", ",", "好"), ("购买", "两百", ",", "3"))
    relations = inputs.relations([first], [second])[0]
    cells = [np.argwhere(relations[channel]).tolist() for channel in (IDENTICAL, SAME_NUMBER, OTHER_NUMBER)]
    assert cells == [[[2, 2]], [[1, 1]], [[1, 3]]]
    assert (relations[M, 0, 0] > 0.9) == (knowledge == "graded")
