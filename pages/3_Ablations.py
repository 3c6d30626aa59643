"""Ablations: train variants of the model on labelled pairs and compare them."""

from thnet.language import t
from thnet.ui import frame
from thnet.ui.ablations.form import show_form
from thnet.ui.ablations.results import show_study
from thnet.ui.job_view import current_job, show_recent_jobs

frame.set_up(t("Ablations"), t("Does HowNet help on your pairs, and which settings are best? Train and compare."))

if job := current_job("study"):
    show_study(job)
else:
    show_form()
    show_recent_jobs("study")
