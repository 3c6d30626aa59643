"""Ablations: train variants of the model on labelled pairs and compare them."""

from functools import partial

from thnet.language import t
from thnet.ui import frame
from thnet.ui.ablations.form import show_form
from thnet.ui.ablations.results import show_live, show_results
from thnet.ui.job_view import current_job, show_job, show_recent_jobs
from thnet.workspace.jobs.training import run_ablation

frame.set_up(t("Ablations"), t("Does HowNet help on your pairs, and which settings are best? Train and compare."))

job = current_job(run_ablation)
if job is None:
    show_form()
    show_recent_jobs(run_ablation)
elif not show_job(job, live=partial(show_live, job)).active:
    show_results(job)
