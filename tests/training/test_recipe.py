import numpy as np
import pytest

from thnet import Matcher
from thnet.knowledge.sources import load_lexicon
from thnet.model.config import Task
from thnet.training.examples import pair_key
from thnet.training.recipe.lessons import Lessons
from thnet.training.recipe.release import write_release
from thnet.training.recipe.teacher import train_teacher
from thnet.training.recipe.transfer import transfer_pairs
from thnet.training.settings import Design, Settings
from thnet.training.trainer import Data, train_model


def test_transfer_pairs_are_new_and_repeatable(sample_examples):
    made = transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)
    assert len({example[:2] for example in made}) == 300
    assert not {example[:2] for example in made} & {example[:2] for example in sample_examples}
    assert made == transfer_pairs(sample_examples, 300, edited_share=0.5, seed=1)


def test_the_teacher_gives_nothing_for_a_pair_that_it_cannot_read(sample_examples, tiny_encoder, tmp_path):
    data = Data.of("pairs", Task("general"), sample_examples[:100])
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
    assert len({pair_key(*example[:2]) for example in lessons.joined(20)}) == 20


def test_the_release_keeps_the_polished_weights_and_no_invented_word(sample_examples, tiny_paper, tmp_path):
    data = Data.of("pairs", Task("banking"), [example._replace(task="banking") for example in sample_examples[:100]])
    design = Design(start_from=str(tiny_paper))
    train_model(data, design, Settings(epochs=1), tmp_path / "polished", words={"云朵币": ["货币"]})
    write_release(tiny_paper, tmp_path / "polished", data.dev, tmp_path / "release", share=1, notes="Notes")
    polished, release = (Matcher.load(tmp_path / name) for name in ("polished", "release"))
    assert not release.lexicon.own
    assert release.words("云朵币") != ["云朵币"]
    pair = [("怎么还钱", "如何还款")]
    assert release.score(pair)[0].probability == pytest.approx(polished.score(pair)[0].probability, abs=0.01)
