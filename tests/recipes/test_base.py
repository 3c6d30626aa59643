from random import Random

import numpy as np
import pytest
import torch

from recipes.base.finishing.course import Exercise, FinishingCourse, Source
from recipes.base.finishing.packing import compare_pairs, encode_packed
from recipes.base.finishing.plan import Plan
from recipes.base.finishing.run import finish
from recipes.base.finishing.variants import Variants
from recipes.base.finishing.widening import widen
from recipes.base.finishing.written import DEV_TRADES, Written, all_blocks, read_blocks
from recipes.base.foundation.run import FoundationPlan, lay_foundation, taught
from recipes.base.foundation.transfer import transfer_pairs
from recipes.base.sets import LabelledSets
from recipes.public import TASK_OF
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.model.config import Task
from thnet.tables.labels import THREE_WAY
from thnet.text.segmenter import Segmenter
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.examples import Example
from thnet.training.settings import Design, Settings
from thnet.training.validation import predict_logits, predict_probabilities


def write_rows(file, header, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]), encoding="utf-8")


@pytest.fixture(scope="module")
def sets(tmp_path_factory, sample_examples):
    """A folder laid out like the public sets, filled with the sample pairs."""
    folder = tmp_path_factory.mktemp("public")
    parts = {"train": sample_examples[40:200], "dev": sample_examples[:20], "test": sample_examples[20:40]}
    for split, examples in parts.items():
        for name in [*TASK_OF, "stsb", "cinlid"]:
            three_way = [THREE_WAY[0 if e.label else 1 + k % 2] for k, e in enumerate(examples)]
            labels = three_way if name in ("ocnli", "cinlid") else [example.label for example in examples]
            labels = [4 * label + k % 2 for k, label in enumerate(labels)] if name == "stsb" else labels
            rows = [(*example.pair, label) for example, label in zip(examples, labels, strict=True)]
            write_rows(folder / name / f"{split}.tsv", ["sentence1", "sentence2", "label"], rows)
    frames = ("云山的{}是什么", "你知道云山的{}吗", "告诉我云山的{}")
    questions = [(frame.format(asked), "云山（小说）", asked) for asked in ("作者", "页数") for frame in frames]
    write_rows(folder / "kgclue" / "questions.tsv", ["question", "subject", "attribute"], questions)
    return LabelledSets(folder)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory, tiny_encoder):
    """The tiny BERT with a SentencePiece vocabulary, as the recipe's encoder has."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("multilingual")
    characters = AutoTokenizer.from_pretrained(tiny_encoder).get_vocab()
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *sorted(piece for piece in characters if len(piece) == 1)]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3, byte_fallback=False))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)
    AutoModel.from_pretrained(tiny_encoder).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def foundation(tmp_path_factory, sets, encoder, tiny_encoder):
    work = tmp_path_factory.mktemp("foundation")
    sizes = {"contrasts": 100, "teacher_contrasts": 20, "transfer": dict.fromkeys(TASK_OF, 10)}
    plan = FoundationPlan(str(encoder), 2, str(tiny_encoder), **sizes, settings=Settings(epochs=1, batch_size=128))
    lay_foundation(sets, plan, work=work, output=work / "model")
    return Checkpoint.open(work / "model")


def test_the_whole_recipe_gives_a_model_with_the_new_tasks(sets, foundation, encoder, tmp_path):
    sizes = {"contrasts": 50, "replayed": dict.fromkeys(TASK_OF, 20), "imitated": {"lcqmc": 10}}
    plan = Plan(steps=9, free_steps=2, frozen_layers=1, encoder=str(encoder), **sizes)
    finish(sets, foundation, plan, work=tmp_path / "work", output=tmp_path / "model", notes="Our terms.")
    finished = Checkpoint.open(tmp_path / "model")
    tasks = finished.config.tasks
    assert [task.name for task in tasks] == ["general", "banking", "payments", "entailment", "intent", "similarity"]
    assert [task.name for task in tasks if task.exact_facts] == ["general"]
    assert [task.name for task in tasks if task.graded] == ["similarity"]
    assert -1 <= finished.history()["dev"]["stsb"]["spearman"] <= 1
    assert "`written intents` dev" in finished.card() and finished.card().endswith("Our terms.\n")
    tuned, _ = build(Design(start_from=str(finished.folder)), [Task("similarity"), Task("own")], [], seed=0)
    assert [task.graded for task in tuned.config.tasks] == [True, False]


def test_widening_keeps_the_probabilities_and_tells_rare_characters_apart(foundation, sample_examples):
    inputs, network = widen(foundation)
    tokens = foundation.inputs().tokenizer.get_vocab().keys()
    known = [example for example in sample_examples[:30] if set("".join(example.pair)) <= tokens]
    old, new = Corpus.read(foundation.inputs(), known), Corpus.read(inputs, known)
    before = predict_probabilities(predict_logits(load_network(foundation), old), old, foundation.task("banking"))
    after = predict_probabilities(predict_logits(network, new), new, inputs.config.tasks[1])
    assert known and after == pytest.approx(before, abs=0.005)
    assert len({inputs.read(text).tokens for text in ("鲥", "鲳", "🦞", "🦀")}) == 4


def test_packed_sentences_give_the_logits_of_padded_ones(foundation, sample_examples):
    inputs, network = widen(foundation)
    corpus, rows = Corpus.read(inputs, sample_examples[:120]), np.arange(120)
    words, real = encode_packed(network.eval(), inputs, corpus.sentences)
    packed = compare_pairs(network, inputs, corpus.sentences, words, real, torch.from_numpy(corpus.pairs))
    assert torch.allclose(packed, network(corpus.lesson(rows).batch).logits, atol=1e-4)


def test_a_held_out_pair_is_in_no_lesson_however_it_is_punctuated(foundation):
    kept, leaked = Example("几点开门", "何时营业", 1, "general"), Example("怎么退货", "如何退货?", 1, "general")
    source = Source(lambda rng: Exercise([kept, leaked]), 1, {"general": 1})
    held_out = [Example("如何退货", "怎么,退货。", 1, "general")]
    course = FinishingCourse(foundation.inputs(), [source], held_out, {}, load_network(foundation), Plan(steps=2))
    assert {e for lesson in course.lessons(0, skip=0) for _, exercise in lesson for e in exercise.examples} == {kept}


def test_held_out_sentences_and_dev_trades_leave_the_written_blocks():
    sentence = read_blocks("kinds")["asked"][0][0][0]
    written = Written.read([Example(sentence + "!", "别的", 0, "general")])
    blocks = all_blocks(written.kinds) + all_blocks(written.dev_kinds)
    assert blocks and not any(sentence in line for block in blocks for line in block)
    assert set(written.dev_trades) == set(DEV_TRADES) and not written.trades.keys() & set(DEV_TRADES)


def test_a_typo_and_a_near_name_change_one_character():
    variants, rng = Variants(Segmenter()), Random(0)
    for _ in range(20):
        one, other = variants.near_names(["他已经到了", "他到啦"], rng)
        for first, second in [*zip(one, other, strict=True), ("我想修改地址", variants.typo("我想修改地址", rng))]:
            assert sum(a != b for a, b in zip(first, second, strict=True)) == 1


def test_transfer_pairs_are_new_and_repeatable(sample_examples):
    made = transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)
    assert len({example[:2] for example in made}) == 300
    assert not {example[:2] for example in made} & {example[:2] for example in sample_examples}
    assert made == transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)


def test_a_label_is_mixed_with_the_teachers_probabilities():
    examples = [Example("甲", "乙", 1, "general"), Example("长" * 300, "乙", 0, "general")]
    (mixed,) = taught(examples, [(0.4, 0.6), ()], label_share=0.5)
    assert mixed.soft == pytest.approx((0.2, 0.8))
