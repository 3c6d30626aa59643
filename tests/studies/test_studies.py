import json
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from thnet.analysis.differences import is_measurable
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.knowledge.sources import load_lexicon
from thnet.messages import THNetError
from thnet.model.encoders import WordEncoder
from thnet.studies import request as requests
from thnet.studies.catalogue import STUDIES
from thnet.studies.planning import plan, settle
from thnet.studies.request import StudyRequest, StudySettings
from thnet.studies.results import StudyResults
from thnet.studies.runner import run_study
from thnet.text.segmenter import Segmenter, available_segmenters
from thnet.training.fine_tuning import TrainingRequest, fine_tune
from thnet.training.labelled import LabelledFile, divide, read_labelled
from thnet.training.settings import Design

TESTS = Path(__file__).parents[1]


@pytest.fixture
def one_epoch(monkeypatch):
    """A budget that is just enough to take every path."""
    small = replace(requests.BUDGETS["quick"], train_pairs=33, dev_pairs=10, test_pairs=40, epochs=1)
    monkeypatch.setitem(requests.BUDGETS, "quick", small)
    usual = StudyRequest.settings
    monkeypatch.setattr(StudyRequest, "settings", lambda *given: replace(usual(*given), epochs=1))


@pytest.fixture
def study(tmp_path, labelled_of, sample_examples, tiny_base):
    def run(name, rows=sample_examples, *, watch=lambda step: None, **options):
        labelled = labelled_of(train=rows)
        request = settle(StudyRequest(name, **{"model": str(tiny_base), "seeds": 1} | options), labelled)
        return run_study(request, labelled, tmp_path / "study", watch=watch)

    return run


def only_the_lexicon_tells(count):
    """Pairs of words with no character in common, each used once. Same: equal sememes. Different: none shared."""
    lexicon, cut, rng, groups = load_lexicon(), Segmenter().cut, random.Random(0), {}
    for word in lexicon.packed:
        if len(word) == 2 and not word.isascii() and cut(word) == [word]:
            groups.setdefault(lexicon.look_up(word).sememes, []).append(word)
    twins = [(sememes, *words[:2]) for sememes, words in groups.items() if len(words) > 1]
    rng.shuffle(twins)
    same = [(a, b, 1) for _, a, b in twins[:count] if not set(a) & set(b)]
    others = zip(twins[count::2], twins[count + 1 :: 2], strict=False)
    different = [(a, b, 0) for (one, a, _), (other, _, b) in others if not (one & other or set(a) & set(b))]
    return same + different[: len(same)]


def test_the_study_finds_a_gain_that_only_the_lexicon_gives_and_none_with_shuffled_m(study):
    results = study("shuffled", only_the_lexicon_tells(700), seeds=3)
    real, shuffled, without = results.summaries
    assert real.accuracy > 0.9 and real.difference.low > 0.15
    assert not is_measurable(shuffled.difference) and max(shuffled.accuracy, without.accuracy) < 0.7
    assert "“With HowNet” is more accurate than “Without HowNet”" in str(results.conclusion)
    assert results.cautions == []


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("baselines", "head paper majority tfidf dssm mwan drcn cross-encoder unchanged"),
        ("layers", "layers-2 layers-4 layers-6 layers-8 layers-10"),
        ("matrix", "graded binary"),
        ("loss", "cosent cross-entropy"),
    ],
)
def test_each_variant_is_a_run_of_its_own(study, one_epoch, name, keys):
    results = study(name)
    assert [line.key for line in results.summaries] == keys.split()
    assert sum(line.difference is None for line in results.summaries) == 1
    assert len({(outcome.parameters, str(outcome.points)) for _, outcome in results.runs}) == len(results.summaries)


def test_only_segmenters_that_can_run_are_compared(study, one_epoch):
    results = study("segmenter")
    assert [line.key for line in results.summaries[::2]] == [f"{name}-with" for name in available_segmenters()]
    assert results.runs[0][1].points != results.runs[2][1].points


def test_the_size_study_trains_on_growing_shares_and_compares_them(study, one_epoch):
    results = study("size")
    assert [outcome.train_pairs for _, outcome in results.runs[::2]] == [4, 8, 16, 33]
    assert re.search("“100% of the pairs” .*“12% of the pairs”", str(results.conclusion))


def test_the_lexicon_study_sets_a_table_and_own_words_against_the_default(study, one_epoch, tmp_path):
    (tmp_path / "words.csv").write_text("word,sememes\n怎么,方法\n如何,方法\n", encoding="utf-8")
    results = study("lexicon", lexicon=str(tmp_path / "words.csv"), words={"可以": ["方法"], "怎么": ["方法", "银行"]})
    runs = {run.variant.key: str(outcome.points) for run, outcome in results.runs}
    assert {"default", "own-words", "table", "without"} <= runs.keys() and len(set(runs.values())) == len(runs)


def test_length_bands_share_the_runs_and_add_up(study, one_epoch, sample_examples):
    rows = [(e.first + "，麻烦你帮我仔细看一下好吗" * (k % 2), *e[1:3]) for k, e in enumerate(sample_examples)]
    results = study("length", rows)
    bands = [line for line in results.summaries if line.key == "with"]
    assert [str(line.group) for line in bands] == ["1-15 characters", "16-50 characters"]
    hits = sum(line.accuracy * line.test_pairs for line in bands)
    assert len(results.runs) == 2 and hits == pytest.approx(40 * results.runs[0][1].accuracy)


def test_a_sentence_is_encoded_once_for_all_the_runs(study, one_epoch, monkeypatch):
    encoded, forward = [], WordEncoder.forward
    monkeypatch.setattr(WordEncoder, "forward", lambda *given: encoded.append(len(given[1])) or forward(*given))
    results = study("hownet", seeds=3)
    assert len(results.runs) == 6 and 0 < sum(encoded) <= 2 * (33 + 10 + 40)
    assert [outcome.gamma is None for _, outcome in results.runs[:2]] == [False, True]


def test_a_stopped_study_does_only_what_is_missing(study, one_epoch, tmp_path):
    def stop_in_the_third(step):
        if step.run.name == "with-1" and step.points:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study("hownet", seeds=2, watch=stop_in_the_third)
    so_far = StudyResults.load(tmp_path / "study")
    assert len(so_far.runs) == 2 and not so_far.complete and so_far.summaries[0].difference
    assert str(so_far.conclusion).startswith("This study is partial: 2 of 4 runs")
    assert "Seeds: 1 of 2 planned;" in str(so_far.method) and "With one seed" in str(so_far.cautions)
    (tmp_path / "study" / "runs" / "without-0.json").write_text('{"format_version": 1, "accu')
    redone = set()
    results = study("hownet", seeds=2, watch=lambda step: redone.add(step.run.name))
    assert redone == {"without-0", "with-1", "without-1"} and results.complete
    assert results.runs[1][1].bits == so_far.runs[1][1].bits
    assert "Seeds: 2;" in str(results.method) and "partial" not in str(results.conclusion)


def test_a_study_tests_on_nothing_that_its_model_was_tuned_on(
    study, one_epoch, labelled_of, sample_examples, tiny_base, tmp_path
):
    old, new = sample_examples[::4], sample_examples[1::20]
    request = TrainingRequest(Design(start_from=str(tiny_base)), "general", {"epochs": 1})
    fine_tune(labelled_of(train=old, test=new), request, tmp_path / "tuned")
    results = study("hownet", old + new, model=str(tmp_path / "tuned"))
    assert len(results.manifest.lengths) == len(divide(labelled_of(train=new), "general", TunedPairs()).test)


def test_an_unfinished_study_of_format_1_keeps_its_results_and_says_why_it_cannot_go_on(tmp_path):
    job = TESTS / "workspace" / "stored" / "format-1" / "jobs" / "dfb9469773556617419024dcb43a7219"
    folder = shutil.copytree(job / "study", tmp_path / "study")
    for unfinished in ("results.csv", "runs/without-0.json"):
        (folder / unfinished).unlink()
    kept = (folder / "runs" / "with-0.json").read_bytes()
    request = StudySettings.read(folder / "settings.json").request
    request = replace(request, model=str(TESTS / "inference" / "stored" / "format-1-paper"))
    with pytest.raises(THNetError, match="Its finished runs are kept"):
        run_study(request, read_labelled({"train": LabelledFile(job / "train", {})}), folder)
    results = StudyResults.load(folder)
    assert [result.accuracy for _, result in results.runs] == [json.loads(kept)["accuracy"]]
    assert "hownet,with,0,0.75" in (folder / "results.csv").read_text(encoding="utf-8")
    assert "kept no record" in str(results.cautions)


def test_a_folder_is_not_shared_with_other_pairs_or_settings(study, one_epoch, sample_examples, tmp_path):
    study("hownet")
    table = (tmp_path / "study" / "results.csv").read_bytes()
    for change in ({"rows": sample_examples[:300]}, {"schedule": "multistep"}, {"start": "scratch"}):
        with pytest.raises(THNetError, match="new folder"):
            study("hownet", **change)
    assert (tmp_path / "study" / "results.csv").read_bytes() == table


def test_models_that_learnt_nothing_are_flagged(study, one_epoch):
    cautions = study("hownet", [(f"甲{n}", f"乙{n}", n % 10 == 0) for n in range(300)]).cautions
    assert "No variant clearly beats" in str(cautions[0]) and "one seed" in str(cautions[1])


def test_three_way_pairs_are_studied_but_not_with_cosent(study, one_epoch, sample_examples):
    rows = [(*e[:2], ["entailment", "neutral", "contradiction"][k % 3]) for k, e in enumerate(sample_examples)]
    assert study("hownet", rows).manifest.request.task == "entailment"
    with pytest.raises(THNetError, match="CoSENT needs two classes"):
        study("loss", rows)


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize("start", ["frozen", "scratch"])
def test_every_comparison_names_a_variant_of_its_study(name, start):
    runs = plan(StudyRequest(name, start=start, seeds=2, task="general"))
    assert len({run.name for run in runs}) == len(runs)
    assert {run.variant.against for run in runs} - {run.variant.key for run in runs} == {None}
