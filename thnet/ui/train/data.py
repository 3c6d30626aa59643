"""LabelledData pairs for the Train and Ablations pages: the uploads, and the data check."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from thnet.inference.matcher import Matcher
from thnet.language import t
from thnet.paths import SAMPLE_PAIRS
from thnet.reports.wording import label_title
from thnet.training.labelled import DataCheck, LabelledData, LabelledFile, check_data, read_labelled
from thnet.ui.display import guard, plain, section
from thnet.ui.uploads import Upload, choose_pair_columns, upload_table
from thnet.ui.widgets import kept

MAX_ROWS = 300_000


@dataclass(frozen=True)
class CheckedPairs:
    sources: dict[str, LabelledFile]
    labelled: LabelledData
    check: DataCheck

    @property
    def files(self) -> dict[str, Path]:
        return {split: source.path for split, source in self.sources.items()}

    @property
    def reading(self) -> dict[str, dict[str, Any]]:
        return {split: source.options for split, source in self.sources.items()}


def upload_main_table(label: str, *, key: str) -> Upload | None:
    upload = upload_table(label, key=f"{key}_train", sample=SAMPLE_PAIRS, max_rows=MAX_ROWS)
    if upload and upload.table.path == SAMPLE_PAIRS:
        st.caption(t("Until you upload a file, the sample is used. Its labels are model-labelled."))
    return upload


def choose_pairs(main: Upload, matcher: Matcher, *, key: str) -> CheckedPairs | None:
    """The columns and further files, with the data check under them. None until the pairs can be trained on."""
    with st.expander(t("Columns and preview"), expanded=main.table.path != SAMPLE_PAIRS):
        chosen = {"train": _choose_columns(main)}
    with st.expander(t("Your own dev and test files")):
        st.caption(t("Without them, pairs are held out for you. A pair and its mirror image stay on one side."))
        titles = {"dev": t("Dev pairs, which choose the epoch"), "test": t("Test pairs, which the figures are of")}
        for split, title in titles.items():
            if upload := upload_table(title, key=f"{key}_{split}", max_rows=MAX_ROWS):
                chosen[split] = _choose_columns(upload)
            elif st.session_state.get(f"{key}_{split}"):  # A file that could not be read is not passed over.
                chosen[split] = None
    sources = {split: source for split, source in chosen.items() if source}
    if len(sources) < len(chosen):
        return None
    with guard():
        checked = kept(f"{key}_checked", (sources, matcher.fingerprint), lambda: _check(sources, matcher))
        _show_check(checked)
        return checked
    return None


def duration(seconds: float) -> str:
    if seconds < 75:
        return t("about a minute")
    if seconds < 5400:
        return t("about {minutes} minutes", minutes=max(2, round(seconds / 60)))
    return t("about {hours} hours", hours=round(seconds / 3600))


def _choose_columns(upload: Upload) -> LabelledFile | None:
    columns = choose_pair_columns(upload, need_label=True)
    return LabelledFile(upload.table.path, upload.table.options | asdict(columns)) if columns else None


def _check(sources: dict[str, LabelledFile], matcher: Matcher) -> CheckedPairs:
    with st.spinner(t("Checking the pairs…")):
        labelled = read_labelled(sources, limit=matcher.max_length)
        return CheckedPairs(sources, labelled, check_data(labelled, matcher))


def _show_check(checked: CheckedPairs) -> None:
    check = checked.check
    totals = [sum(counts) for counts in zip(*check.counts.values(), strict=True)]
    names = {"train": t("Train pairs"), "dev": t("Dev pairs"), "test": t("Test pairs")}
    single = len(check.counts) == 1
    figures = {t("Pairs") if single else names[split]: f"{sum(counts):,}" for split, counts in check.counts.items()}
    for label, total in zip(checked.labelled.labels, totals, strict=True):
        figures[label_title(label)] = f"{total / sum(totals):.0%}"
    figures |= {
        t("Length: median / longest"): f"{check.median_length} / {check.longest}",
        t("Words in HowNet"): f"{check.coverage:.0%}",
        t("Repeated pairs"): f"{check.repeats:,}",
        t("Conflicting labels"): f"{check.conflicts:,}",
    }
    if not single:
        figures[t("In two files")] = f"{check.overlap:,}"
    section(t("Data check"), t("What these pairs can show."))
    with st.container(horizontal=True, gap="medium"):
        for title, figure in figures.items():
            st.metric(title, figure, width="content")
    if check.notes:
        st.info("  \n".join(map(plain, check.notes)), icon=":material/info:")
