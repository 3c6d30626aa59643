"""Scoring a folder of files, one after another or spread over Ray. Both call the same function for each file."""

from __future__ import annotations

import logging
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

from thnet.messages import THNetError
from thnet.paths import readable_name
from thnet.tables.formats import SUFFIXES
from thnet.tables.reader import open_table
from thnet.tables.writer import output_format

_HIDDEN = (".", "~$")  # Drafts, and Excel's locks

Model = TypeVar("Model")
Files = list[tuple[Path, Path]]  # Each input and its output.
Work = Callable[[Callable[[], Model], Path, Path], str]


@dataclass(frozen=True)
class FileResult:
    text: str
    failed: bool = False


@dataclass(frozen=True)
class FolderPlan:
    files: Files  # Largest first
    passed_over: list[Path]  # All else in the folder. A folder stands for what it holds.


def plan_folder(folder: Path, output: Path) -> FolderPlan:
    """The tables in a folder and below it. Each output has its input's name and, if it can be written, its format."""
    folder, output = folder.resolve(), output.resolve()
    if output.is_file() or folder.is_relative_to(output):
        raise THNetError(
            "The output must be a folder that does not hold the input: {output}.", output=readable_name(output)
        )
    entries = list(_walk(folder, output))
    tables = [entry for entry in entries if _is_table(entry)]
    if not tables:
        raise THNetError(
            "{folder} holds no file that ends in {formats}.", folder=readable_name(folder), formats=", ".join(SUFFIXES)
        )
    tables.sort(key=lambda file: -file.stat().st_size)
    files = [(file, output / file.relative_to(folder).with_name(_output_name(file))) for file in tables]
    if output.is_relative_to(folder):
        _check_are_results([target for _, target in files if target.exists()])
    return FolderPlan(files, [entry for entry in entries if not _is_table(entry) and entry != output])


def _walk(folder: Path, output: Path) -> Iterator[Path]:
    """Every file, and every folder that is not entered: hidden, linked, unreadable or the output."""
    for entry in sorted(folder.iterdir()):
        stays_shut = entry.name.startswith(_HIDDEN) or entry.is_symlink() or entry == output
        if entry.is_dir() and not stays_shut and os.access(entry, os.R_OK | os.X_OK):
            yield from _walk(entry, output)
        else:
            yield entry


def _is_table(entry: Path) -> bool:
    name = entry.name.lower()
    return entry.is_file() and name.removesuffix(".gz").endswith(SUFFIXES) and not name.startswith(_HIDDEN)


def _output_name(file: Path) -> str:
    if output_format(file):
        return file.name
    suffix = ".jsonl" if "json" in "".join(file.suffixes[-2:]).lower() else ".xlsx"
    name = file.name + suffix
    while file.with_name(name).exists():  # That file's result has the name.
        name += suffix
    return name


def _check_are_results(files: list[Path]) -> None:
    """Files inside the input folder are input too, unless an earlier run wrote them."""
    for file in files:
        with suppress(THNetError):
            if "prediction" in open_table(file).columns:
                continue
        raise THNetError("{file} is also the input. Give the output another name.", file=readable_name(file))


class _Scorer(Generic[Model]):
    """Loads the model once, and scores a file at a time. A bad file does not stop the others."""

    def __init__(self, load: Callable[[], Model], work: Work[Model]) -> None:
        self._load, self._work = cache(load), work

    def score(self, file: Path, output: Path) -> FileResult:
        try:
            return FileResult(self._work(self._load, file, output))
        except (THNetError, OSError) as error:
            return FileResult(f"{readable_name(file)}: {error}", failed=True)

    def __call__(self, row: dict[str, bytes]) -> dict[str, Any]:
        """In a Ray actor, which is given one core."""
        os.environ["THNET_THREADS"] = "1"
        return asdict(self.score(Path(os.fsdecode(row["file"])), Path(os.fsdecode(row["output"]))))


def run_here(files: Files, load: Callable[[], Model], work: Work[Model]) -> Iterator[FileResult]:
    model = load()
    scorer = _Scorer(lambda: model, work)
    return (scorer.score(file, output) for file, output in files)


def run_on_ray(files: Files, load: Callable[[], Model], work: Work[Model], *, address: str) -> Iterator[FileResult]:
    """address: "local", or that of a cluster whose machines all see the files and the model at the same paths."""
    if find_spec("ray") is None:
        raise THNetError("Ray is not installed. Run: pip install 'thnet[ray]'")
    load()  # A wrong model or task is named once, and its cache is built once.
    _connect(address)
    import ray.data

    try:
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        rows = [{"file": os.fsencode(file), "output": os.fsencode(output)} for file, output in files]
        actors = max(1, min(len(rows), int(ray.cluster_resources().get("CPU", 1))))
        scored = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Scorer,
            fn_constructor_args=(load, work),
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors, max_tasks_in_flight_per_actor=1),
            num_cpus=1,
        )
        yield from (FileResult(**row) for row in scored.iter_rows())
    finally:
        ray.shutdown()


def _connect(address: str) -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == "local":
        # Read when Ray is imported. Ray then binds to loopback, and does not seek its address by a route to public DNS.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))  # Else Ray leaves one in the home folder.
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    from unittest.mock import patch

    import ray

    if address != "local":
        ray.init(address, logging_level=logging.ERROR)
        return
    # With the dashboard and statistics both off, Ray's API server still asks cloud metadata hosts where it runs, and
    # no option stops it. Ray Data does not need that server. Counting TPUs asks such a host too.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local", include_dashboard=False, resources={"TPU": 0}, log_to_driver=False, logging_level=logging.ERROR
        )
