"""What the Match page's jobs keep."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from thnet import Matcher
from thnet.messages import THNetError
from thnet.reports.match.report import match_report
from thnet.tables.faq import read_faq
from thnet.workspace.jobs.job import Job
from thnet.workspace.jobs.lists import learn, learnt_folder
from thnet.workspace.jobs.matching import load_matched

STORED = Path(__file__).parent / "stored" / "format-1" / "jobs" / "72d26e4478030deba24de29072375b85"


@pytest.fixture
def old_job(tmp_path):
    return Job(shutil.copytree(STORED, tmp_path / STORED.name))


def test_a_match_of_format_1_keeps_its_figures_and_says_what_they_were(old_job):
    found = load_matched(old_job)
    with np.load(STORED / "results.npz") as stored:
        np.testing.assert_array_equal(found.hits.probabilities, stored["probabilities"])
    html = match_report(found, 0.5, np.arange(3), shown="All", model="old").html()
    assert "<th>Pair probability</th>" in html
    assert "THNet 1.1 or earlier" in html


def test_a_copy_that_was_cut_short_is_not_read_as_a_shorter_faq(old_job):
    faq = old_job.folder / "faq"
    faq.write_bytes(faq.read_bytes()[:-10])
    with pytest.raises(THNetError, match="damaged"):
        load_matched(old_job)


def test_what_was_learnt_lies_beside_the_faq_and_serves_its_next_copy(tmp_path):
    matcher, stages, copies = Matcher.load("base"), {}, []
    for name in ("first", "second"):
        path = tmp_path / name / "faq.csv"
        path.parent.mkdir()
        path.write_text("标准问,相似问\n怎么退货,如何退|退掉\n几点开门,啥时开|开了吗\n", encoding="utf-8")
        copies.append(read_faq(path))
        seen = stages[name] = set()
        earlier = [learnt_folder(copies[0]), tmp_path / "deleted"]
        learn(matcher, copies[-1], earlier, lambda done, total, stage, seen=seen: seen.add(stage))
        assert any((path.parent / "learnt").iterdir())
    assert stages["second"] < stages["first"]
