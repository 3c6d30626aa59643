"""The kinds of job. A stored job holds only the name, so a name never changes, and its function may move."""

# Each function is `run(job, progress)`. It is imported only in the job's own process.
KINDS = {
    "batch": "thnet.workspace.jobs.batch:score_upload",
    "batch-download": "thnet.workspace.jobs.batch_download:write_download",
    "match": "thnet.workspace.jobs.matching:match_upload",
    "faq-check": "thnet.workspace.jobs.matching:check_upload",
    "topics": "thnet.workspace.jobs.topics:find_upload_topics",
    "dedupe": "thnet.workspace.jobs.grouping:group_upload",
    "study": "thnet.workspace.jobs.training:run_ablation",
    "fine-tuning": "thnet.workspace.jobs.training:run_fine_tuning",
}
