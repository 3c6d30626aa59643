"""Match: find each question's entry in an FAQ, what the FAQ lacks, and the topics or duplicates of a list."""

import streamlit as st

from thnet.language import t
from thnet.ui import frame
from thnet.ui.display import guard
from thnet.ui.job_view import current_job, show_job, show_recent_jobs
from thnet.ui.match.forms import keep_uploads, show_forms
from thnet.ui.match.groups import show_groups
from thnet.ui.match.matches import show_matches
from thnet.ui.match.quality import show_check
from thnet.ui.match.starting import KINDS
from thnet.ui.match.topics import show_topics

VIEWS = {"match": show_matches, "faq-check": show_check, "topics": show_topics, "dedupe": show_groups}

frame.set_up(t("Match"), t("Find each question's entry in an FAQ, measure it, and see what the FAQ lacks."))

job = current_job(*KINDS)
if job is None:
    show_forms()
else:
    keep_uploads()
    with st.container(), guard():
        if show_job(job).state == "done":
            VIEWS[job.kind](job)
    show_recent_jobs(*KINDS)
