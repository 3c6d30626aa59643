"""Batch: score every pair in a file and, given labels, measure the model."""

from thnet.language import t
from thnet.ui import frame
from thnet.ui.batch.form import show_form
from thnet.ui.job_view import current_job, show_job, show_recent_jobs

frame.set_up(t("Batch"), t("Get a verdict for every pair in a file. With labels, see how good the model is."))

job = current_job("batch")
if job is None:
    show_form()
    show_recent_jobs("batch")
elif (status := show_job(job)).state == "done":
    from thnet.ui.batch.results import show_results  # It brings scikit-learn, which the form does without.

    show_results(job, status)
