import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from recipes.base.contrasts.dictionary import lexicon_swaps
from recipes.base.contrasts.edits import Edits
from recipes.base.contrasts.generate import generate_contrasts
from recipes.base.contrasts.kinds import DIFFERENT_KINDS, SAME_KINDS
from recipes.base.contrasts.numerals import QUANTITIES, counted, near, renumber
from recipes.base.contrasts.templates import Templates, slot_class
from recipes.base.contrasts.vocabulary import Vocabulary
from thnet.knowledge.sources import load_lexicon, modern_words
from thnet.text.numbers import find_numbers

SENTENCES = [
    "怎么修改快递的收货地址",
    "为什么我的耳机不能充电",
    "我们昨天买了三张门票",
    "从南宁到贵阳怎么走",
    "白菜和萝卜哪个便宜",
    "这家旅馆的房间很宽敞",
    "周末可以办理护照吗",
]


@pytest.fixture(scope="module")
def contrasts():
    return generate_contrasts(SENTENCES, load_lexicon(), count=6000, seed=0)


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary()


def test_pairs_are_distinct_balanced_and_of_every_kind(contrasts):
    assert len({frozenset(pair[:2]) for pair in contrasts}) == 6000
    assert all(pair.first and pair.second and pair.first != pair.second for pair in contrasts)
    assert {pair.kind for pair in contrasts if pair.same} == set(SAME_KINDS)
    assert {pair.kind for pair in contrasts if not pair.same} == set(DIFFERENT_KINDS)
    assert 0.44 < sum(pair.same for pair in contrasts) / 6000 < 0.56


def test_no_template_syntax_is_left(contrasts):
    assert not [pair for pair in contrasts if re.search(r"[{}<>|/\\()]", pair.first + pair.second)]


def test_politeness_does_not_give_the_label_away(contrasts):
    labels = Counter(pair.same for pair in contrasts if re.search("谢|请问|你好|您好", pair.first + pair.second))
    assert 0.38 < labels[True] / labels.total() < 0.62


def test_a_seed_gives_the_same_pairs_in_any_process():
    script = (
        "from thnet.knowledge.sources import load_lexicon\n"
        "from recipes.base.contrasts.generate import generate_contrasts\n"
        f"print(ascii(generate_contrasts({SENTENCES!a}, load_lexicon(), count=1500, seed=3)))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_templates_suffice_without_sentences_or_a_lexicon():
    assert len(generate_contrasts([], None, count=500, seed=1)) == 500


def test_every_frame_of_a_family_has_the_same_slots_and_choices(vocabulary):
    known = {*vocabulary.classes, *vocabulary.includes, *QUANTITIES}
    for family in Templates(vocabulary, Random(0)).families:
        assert set(map(slot_class, family.slots)) <= known, family.frames
        assert {len(family.directed), len(family.symmetric)} <= {0, 2}, family.frames
        for frame in family.frames:
            assert {part[1:-1] for part in frame if part[0] == "{"} == set(family.slots), frame
            assert any(part[0] == "[" for part in frame) == family.negatable, frame
            assert any(part[0] == "<" for part in frame) == family.opposable, frame
            assert all(part.count("/") == (part[0] in "[<") for part in frame), frame


def test_no_word_is_both_synonym_and_antonym_of_another(vocabulary):
    assert not [word for word, others in vocabulary.synonyms.items() if set(others) & set(vocabulary.antonyms[word])]


def test_every_spelling_of_a_number_reads_back_as_that_number():
    rng = Random(0)
    for _ in range(2000):
        number = rng.randint(1, 9999) * 10 ** rng.randint(0, 4)
        assert {value for form in counted(number) for _, _, value in find_numbers(form)} == {number}
        assert near(number, rng) not in (0, number)


@pytest.mark.parametrize("text", ["等一下再说", "千万别迟到", "过两三天再来", "万一下雨呢"])
def test_words_that_only_look_like_numbers_are_left_alone(text):
    assert renumber(text, Random(0), same=False) is None


def test_yes_or_no_questions_are_not_negated(vocabulary):
    assert Edits(["周末可以办理护照吗", "你想不想学画画"], vocabulary, Random(0)).rewrite("negation") is None


def test_words_of_one_definition_are_synonyms_only_when_they_mean_the_same():
    swaps = lexicon_swaps(load_lexicon())
    assert "柠檬" not in swaps.synonyms.get("葡萄", [])
    assert "柠檬" in swaps.siblings["葡萄"]
    assert "剖析" in swaps.synonyms["分析"]


def test_the_labelled_tables_use_only_the_lexicons_sememes():
    lexicon = load_lexicon()
    used = {sememe for senses in modern_words().values() for sense in senses for sememe in sense}
    assert used | {sememe for pair in lexicon.opposites for sememe in pair} <= set(lexicon.sememes)
