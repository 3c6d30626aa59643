import csv
import os
import re
import socket
import subprocess
import sys
import time

import pytest

from thnet import Matcher
from thnet.cli import main
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.paths import BUNDLE
from thnet.tables.labels import THREE_WAY

SCRIPT = str(BUNDLE / "train.py")


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("sentence1", "sentence2", "label"), *rows])
    return str(path)


@pytest.fixture
def rows(sample_examples):
    return [example[:3] for example in sample_examples]


@pytest.fixture
def table(tmp_path, rows):
    return write(tmp_path / "pairs.csv", rows[:64])


def train(table, folder, *options):
    return main(["train", table, "-o", str(folder), "--device", "cpu", *map(str, options)])


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(table, tmp_path, capsys):
    options = ["--layers", "1", "--epochs", "6", "--patience", "6", "--min-count", "2", "--device", "cpu"]
    folder = tmp_path / "killed"
    with subprocess.Popen([sys.executable, SCRIPT, table, "-o", folder, *options]) as process:
        while process.poll() is None and not list(tmp_path.glob(".killed.resume/[!.]*")):
            time.sleep(0.005)
        process.kill()
    assert not folder.exists()
    assert train(table, folder, *options) == 0
    assert int(re.search(r"(\d+)/12", capsys.readouterr().err)[1]) >= 2  # Where the progress bar starts
    assert train(table, tmp_path / "unbroken", *options) == 0
    weights = [(tmp_path / name / "weights.safetensors").read_bytes() for name in ("killed", "unbroken")]
    assert weights[0] == weights[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "pairs.csv", "unbroken"]


@pytest.mark.skipif(sys.platform != "linux", reason="Names Linux's loopback interface.")
def test_two_processes_learn_what_one_does(table, rows, tiny_paper, tmp_path):
    options = ["--from", str(tiny_paper), "--dev", write(tmp_path / "dev.csv", rows[64:128]), "--device", "cpu"]
    options += ["--test", write(tmp_path / "test.csv", rows[128:150]), "--no-replay"]
    options += ["--epochs", "1", "--batch-size", "8", "--dropout", "0", "--learning-rate", "0.002"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = ["--master-addr", "127.0.0.1", "--master-port", str(free.getsockname()[1])]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nnodes", "1", "--nproc-per-node", "2", *address]
    command = [*torchrun, SCRIPT, table, "-o", tmp_path / "two", *options]
    printed = subprocess.check_output(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, text=True, timeout=600)
    assert printed.count("Trained on 64 pairs") == 1
    assert train(table, tmp_path / "one", *options) == 0

    start, one, two = (
        load_network(Checkpoint.open(folder)).head.lstm.forwards.weight_ih_l0
        for folder in (tiny_paper, tmp_path / "one", tmp_path / "two")
    )
    # Not equal: the loss of the sentence vectors sets each pair only against those of its own process.
    assert (one - two).norm() < (one - start).norm() / 3


def test_fine_tuning_fits_the_users_labels_and_leaves_the_source_alone(rows, tiny_base, tmp_path, capsys):
    source = Checkpoint.open(tiny_base).checksums
    relabelled = [
        (first, second + ("退款", "医院")[k % 2] * 3, k % 2) for k, (first, second, _) in enumerate(rows[:200])
    ]
    table, test = write(tmp_path / "own.csv", relabelled[:160]), write(tmp_path / "test.csv", relabelled[160:])
    options = ["--from", tiny_base, "--task", "客服", "--test", test, "--learning-rate", 0.005, "--epochs", 8]
    assert train(table, tmp_path / "model", *options, "--batch-size", 16, "--pretrained-learning-rate", 0.003) == 0
    assert re.search(
        r"(?s)test: accuracy .* on 40 pairs.*before +after\nAccuracy.*95% interval.*now wrong: ",
        capsys.readouterr().out,
    )
    matcher = Matcher.load(tmp_path / "model", task="客服")
    verdicts = [score.prediction == "same" for score in matcher.score([row[:2] for row in relabelled[160:]])]
    assert sum(verdict == row[2] for verdict, row in zip(verdicts, relabelled[160:], strict=True)) >= 30
    assert "`tiny-base`" in matcher.checkpoint.card()
    assert Checkpoint.open(tiny_base).checksums == source


def test_three_classes_give_a_three_way_model(rows, tiny_paper, tmp_path):
    table = write(tmp_path / "nli.csv", [(*row[:2], THREE_WAY[k % 3]) for k, row in enumerate(rows[:45])])
    assert train(table, tmp_path / "model", "--from", tiny_paper, "--epochs", 1) == 0
    assert tuple(Matcher.load(tmp_path / "model").score([rows[0][:2]])[0].probabilities) == THREE_WAY


def test_options_reach_the_run_and_left_out_rows_are_counted(rows, tiny_paper, tmp_path, capsys):
    table = write(tmp_path / "pairs.csv", [*rows[:40], ("好" * 300, "好", 1), ("好", "坏", "")])
    options = ["--loss", "cosent", "--schedule", "multistep", "--seed", 7, "--epochs", 1, "--knowledge", "graded"]
    assert train(table, tmp_path / "model", "--from", tiny_paper, *options) == 0
    checkpoint = Checkpoint.open(tmp_path / "model")
    assert checkpoint.history()["settings"].items() >= {"loss": "cosent", "schedule": "multistep", "seed": 7}.items()
    assert checkpoint.config.knowledge == "graded"
    assert len(re.findall(r"Rows left out for .*: 1\.", capsys.readouterr().err)) == 2


def test_pairs_in_both_dev_and_test_or_in_an_earlier_tuning_count_once(table, rows, tiny_paper, tmp_path, capsys):
    dev, test = write(tmp_path / "dev.csv", rows[100:140]), write(tmp_path / "test.csv", rows[125:155])
    assert train(table, tmp_path / "first", "--from", tiny_paper, "--dev", dev, "--test", test, "--epochs", 1) == 0
    assert re.findall(r"(dev|test): .*? on (\d+) pairs", capsys.readouterr().out) == [("dev", "25"), ("test", "30")]

    more, test = write(tmp_path / "more.csv", rows[200:240]), write(tmp_path / "test.csv", rows[50:150])
    assert train(more, tmp_path / "second", "--from", tmp_path / "first", "--test", test, "--epochs", 1) == 0
    said = capsys.readouterr()
    assert "On 61 pairs that were held out" in said.out and "already tuned on: 39" in said.err


def test_a_model_is_replaced_only_when_asked(table, tiny_paper, tmp_path, capsys):
    folder, options = tmp_path / "model", ["--from", tiny_paper, "--epochs", 1]
    assert train(table, folder, *options) == 0
    first = Checkpoint.open(folder).checksums
    assert train(table, folder, *options) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert Checkpoint.open(folder).checksums == first
    assert train(table, folder, "--from", folder, "--epochs", 1, "--overwrite") == 0
    assert Checkpoint.open(folder).checksums != first


def test_a_folder_with_other_files_is_never_replaced(table, tmp_path, capsys):
    notes = tmp_path / "mine" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    for folder, problem in ((notes.parent, "Choose a new folder"), (tmp_path, "holds the input pairs.csv")):
        assert train(table, folder, "--overwrite") == 1
        assert problem in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine", "notes.txt", "pairs.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "bsae"], "no model called “bsae”"),
        (["--from", "{model}", "--layers", "2"], "keeps its encoder"),
        (["--dev", "absent.csv"], "absent.csv"),
        (["--lexicon", "absent.tsv"], "absent.tsv"),
        (["--notes", "absent.md"], "absent.md"),
    ],
)
def test_a_wrong_option_ends_in_a_message_and_no_folder(table, tiny_paper, tmp_path, capsys, options, message):
    assert train(table, tmp_path / "model", *(option.format(model=tiny_paper) for option in options)) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("option", ["--epochs=0", "--batch-size=-1", "--learning-rate=nan", "--dropout=1", "--seed=x"])
def test_a_number_out_of_range_is_refused(table, tmp_path, capsys, option):
    with pytest.raises(SystemExit):
        train(table, tmp_path / "model", option)
    assert f"argument {option.partition('=')[0]}" in capsys.readouterr().err
