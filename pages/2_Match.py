"""Match: find each question's entry in an FAQ, or the sentences of a list that mean the same."""

from thnet.language import t
from thnet.ui import frame
from thnet.ui.job_view import current_job, show_job
from thnet.ui.match.forms import keep_uploads, show_forms
from thnet.ui.match.groups import show_groups
from thnet.ui.match.matches import show_matches
from thnet.workspace.jobs.matching import group_upload, match_upload
from thnet.workspace.jobs.store import is_of_kind

frame.set_up(t("Match"), t("Find each question's entry in an FAQ, or the duplicates in a list."))

job = current_job(match_upload, group_upload)
if job is None:
    show_forms(frame.matcher())
else:
    keep_uploads()
    if show_job(job).state == "done":
        show = show_matches if is_of_kind(job, match_upload) else show_groups
        show(job)
