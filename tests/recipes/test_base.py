import random

import numpy as np
import pytest
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from recipes.base.blend import write_blend
from recipes.base.lessons import Lessons, joined
from recipes.base.second_teacher import inference_logits, joint_probabilities, sibling_pairs
from recipes.base.teacher import train_teacher
from recipes.base.transfer import transfer_pairs
from recipes.base.written_pairs import inference_pairs, paraphrase_blocks, paraphrase_pairs
from thnet import Matcher
from thnet.knowledge.sources import load_lexicon
from thnet.model.config import Task
from thnet.training.examples import Example, pair_key
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Splits, train_model


def test_transfer_pairs_are_new_and_repeatable(sample_examples):
    made = transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)
    assert len({example[:2] for example in made}) == 300
    assert not {example[:2] for example in made} & {example[:2] for example in sample_examples}
    assert made == transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)


def test_the_teacher_gives_nothing_for_a_pair_that_it_cannot_read(sample_examples, tiny_encoder, tmp_path):
    data = Splits.of("pairs", Task("general"), sample_examples[:100])
    teach, _ = train_teacher(data, str(tiny_encoder), resume_folder=tmp_path, watch=lambda *_: None)
    soft = teach([sample_examples[0], sample_examples[1]._replace(first="长" * 300), sample_examples[2]])
    assert np.abs(soft.sum(1) - np.array([255, 0, 255])).max() <= 1


def test_a_taught_word_has_the_senses_of_a_real_one(sample_examples):
    lexicon = load_lexicon()
    lessons = Lessons([example.first for example in sample_examples], sample_examples, lexicon, seed=0)
    made = lessons.taught(60)
    assert {example.label for example in made} == {0, 1}
    assert not any(word in lexicon for word in lessons.own_words)
    assert all(any(word in example.first for word in lessons.own_words) for example in made if example.label)
    assert len({pair_key(*example[:2]) for example in joined(sample_examples, 20, random.Random(0), most=4)}) == 20


def test_a_whole_share_keeps_the_later_weights_and_no_invented_word(sample_examples, tiny_paper, tmp_path):
    data = Splits.of("pairs", Task("banking"), [example._replace(task="banking") for example in sample_examples[:100]])
    design = Design(start_from=str(tiny_paper))
    train_model(data, design, Settings(epochs=1), tmp_path / "polished", words={"云朵币": ["货币"]})
    write_blend(tiny_paper, [tmp_path / "polished"] * 2, data.dev, tmp_path / "release", share=1, notes="Notes")
    polished, release = (Matcher.load(tmp_path / name) for name in ("polished", "release"))
    assert not release.lexicon.own
    assert release.words("云朵币") != ["云朵币"]
    pair = [("怎么还钱", "如何还款")]
    assert release.score(pair)[0].probability == pytest.approx(polished.score(pair)[0].probability, abs=0.01)


def test_the_written_files_are_whole_and_give_balanced_pairs():
    assert {tuple(map(len, block)) for block in paraphrase_blocks()} == {(3, 3, 3)}
    for pairs in (paraphrase_pairs(random.Random(0)), inference_pairs()):
        assert len(set(np.bincount([example.label for example in pairs]))) == 1
        assert all(example.first.strip() and example.second.strip() for example in pairs)


def test_siblings_share_a_premise():
    examples = [Example(*pair, 0, "entailment") for pair in ("甲一", "甲二", "乙三")]
    assert [example[:2] for example in sibling_pairs(examples, random.Random(0))] == [("一", "二"), ("二", "一")]


def test_the_second_teachers_classes_are_put_in_our_order(sample_examples, tiny_encoder, tiny_base, tmp_path):
    labels = dict(enumerate(["contradiction", "entailment", "neutral"]))
    names = {"id2label": labels, "label2id": {label: k for k, label in labels.items()}}
    model = AutoModelForSequenceClassification.from_pretrained(tiny_encoder, **names)
    model.classifier.bias.data[0] = 50
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    theirs = inference_logits(str(tmp_path), sample_examples[:40])
    joint = joint_probabilities(Matcher.load(tiny_base).with_task("entailment"), sample_examples[:40], theirs)
    assert joint.argmax(1).tolist() == [2] * 40 and joint.sum(1) == pytest.approx(1)
