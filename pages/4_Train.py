"""Train: fine-tune a model on labelled pairs, and keep it."""

from functools import partial

from thnet.language import t
from thnet.ui import frame
from thnet.ui.job_view import current_job, show_job, show_recent_jobs
from thnet.ui.train.form import show_form
from thnet.ui.train.results import show_live, show_results
from thnet.ui.train.saved import show_saved_models

frame.set_up(t("Train"), t("Fine-tune a model on your labelled pairs or your FAQ, see what it gained, and keep it."))

job = current_job("fine-tuning")
if job is None:
    show_form()
    show_saved_models()
    show_recent_jobs("fine-tuning")
elif show_job(job, live=partial(show_live, job)).state == "done":
    show_results(job)
