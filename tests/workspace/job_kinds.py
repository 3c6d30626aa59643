"""Jobs for the tests to run."""

import os
import time
from pathlib import Path

import psutil

from thnet.messages import Message, THNetError


def until_released(job, progress):
    """Runs until the test puts a file called `go` in its folder."""
    folder, parameters = job.folder, job.parameters
    (folder / "pid").write_text(str(os.getpid()))
    with (folder / "runs").open("a") as runs:
        runs.write("x")
    step = 0
    while not (folder / "go").exists():
        step += 1
        if not parameters.get("deaf") or step == 1:
            progress(step, 10_000, Message("Scoring"))
        time.sleep(0.02)
    return {"echo": parameters, "note": Message("Row {row}", row=3), "nice": psutil.Process().nice()}


def fail(job, progress):
    if job.parameters["how"] == "user":
        raise THNetError("{file} has no rows of data.", file="a.csv")
    if job.parameters["how"] == "disk":
        Path("/dev/full").write_bytes(b"x")
    raise ZeroDivisionError("a secret cell")
