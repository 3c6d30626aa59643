import numpy as np

from thnet.reports.pictures import to_svg
from thnet.reports.study.charts import accuracy_chart, difference_chart
from thnet.reports.study.tables import grid_table, sizes_table
from thnet.studies.catalogue import STUDIES
from thnet.studies.request import StudyRequest
from thnet.studies.runs import RunResult, pack_bits
from thnet.studies.summaries import by_size, summarise


def finished_with(hits):
    """One run for each variant, with so many of 100 pairs right."""
    facts = {"f1": 0.5, "dev_accuracy": 0.5, "train_pairs": 10, "test_pairs": 100, "parameters": 1, "seconds": 1.0}
    return {
        key: {0: RunResult(accuracy=count / 100, bits=pack_bits(np.arange(100) < count), device="CPU", **facts)}
        for key, count in hits.items()
    }


def test_each_size_is_set_against_the_one_before_and_the_largest_against_the_smallest():
    hits = {"share-0.125-with": 60, "share-0.25-with": 80, "share-0.5-with": 81, "share-1.0-with": 83}
    compared = by_size(list(STUDIES["size"].variants(StudyRequest())), finished_with(hits))
    assert [round(100 * summary.difference.value) for summary in compared] == [20, 1, 2, 23]
    assert sizes_table(compared)[["Trained on, with HowNet", "Compared with", "Finding"]].to_numpy()[-2:].tolist() == [
        ["100% of the pairs", "50% of the pairs", "no measurable difference"],
        ["100% of the pairs", "12% of the pairs", "more accurate"],
    ]


def test_a_half_done_segmenter_study_takes_the_shape_of_table_7():
    finished = finished_with({"jieba-with": 90, "jieba-without": 60, "characters-with": 70})
    lines = summarise(STUDIES["segmenter"].variants(StudyRequest()), finished)
    assert grid_table(lines)[["Accuracy %", "With HowNet", "Without HowNet", "Finding"]].to_numpy().tolist() == [
        ["jieba", "90.0", "60.0", "more accurate"],
        ["Characters", "70.0", "–", "–"],
    ]
    assert all("With HowNet (jieba)" in to_svg(chart(lines)) for chart in (accuracy_chart, difference_chart))
