import numpy as np

from thnet.reports.pictures import to_svg
from thnet.reports.study.tables import accuracy_chart, difference_chart, grid_table
from thnet.studies.catalogue import STUDIES
from thnet.studies.request import StudyRequest
from thnet.studies.results import summarise
from thnet.studies.runs import RunResult, pack_bits


def test_a_half_done_segmenter_study_takes_the_shape_of_table_7():
    hits = {"jieba-with": 90, "jieba-without": 60, "characters-with": 70}
    finished = {
        key: {0: RunResult(count / 100, 0.5, 0.5, 10, 100, 1, 1.0, "CPU", pack_bits(np.arange(100) < count))}
        for key, count in hits.items()
    }
    lines = summarise(STUDIES["segmenter"].variants(StudyRequest()), finished)
    assert grid_table(lines)[["Accuracy %", "With HowNet", "Without HowNet", "Finding"]].to_numpy().tolist() == [
        ["jieba", "90.0", "60.0", "more accurate"],
        ["Characters", "70.0", "–", "–"],
    ]
    assert all("With HowNet (jieba)" in to_svg(chart(lines)) for chart in (accuracy_chart, difference_chart))
