"""Reads the jobs' outputs as batches, and runs the programs of docs/training.md with PyTorch and TensorFlow."""

import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import BUNDLE, EXAMPLES, ROOT, code_blocks, install_beside_tools, run
from jvm import Jobs

PAGE = ROOT / "docs/training.md"
PLAIN, TORCH, TENSORFLOW = code_blocks(PAGE, "python")
USERS = 3001

# Importing the package here would turn it on for the other tests' sessions. Small buffers make it skip pages.
PRINT_SHARDS = """
import json, sys
from spark_ragged import RaggedArrays, _files, _shards, read_batches
_shards.WINDOW_BYTES, _files.STEP_BYTES = 50_000, 2000
def plain(column):
    if not isinstance(column, RaggedArrays):
        return column.tolist()
    values = plain(column.values)
    return [values[start:stop] for start, stop in zip(column.offsets, column.offsets[1:])]
batches = [batch for index in range(3) for batch in read_batches(sys.argv[1], shuffle=True, shard=(index, 3))]
print(json.dumps([dict(zip(batch, row)) for batch in batches for row in zip(*map(plain, batch.values()))]))
"""
TORCH_CHECKS = f"""
    assert loss < 3, loss

    def epoch_of(**position):
        return [(batch["history"].values.tolist(), batch["label"].tolist()) for batch in load(5, ranks=2, **position)]

    first, second = epoch_of(rank=0), epoch_of(rank=1)
    assert len(first) == len(second) == 6
    assert sorted(label for _, labels in first + second for label in labels) == sorted(user % 7 for user in range({USERS}))
    assert epoch_of(rank=1, done=3) == second[3:]
"""
TENSORFLOW_CHECKS = f"""
rows = [row for histories, labels in load(1) for row in zip(histories.to_list(), labels.numpy().tolist())]
assert sorted(rows) == sorted(([user % 7] * (user % 5), user % 7) for user in range({USERS}))
assert bags.shape == ({USERS} % 256, 16)
"""


def run_the_manuals_job(jobs: Jobs, events: Path, folder: Path) -> None:
    (command,) = code_blocks(PAGE, "sh")
    paths = {"examples/events.jsonl": events, "train": folder / "train"}
    jobs.run(*(paths.get(word, word) for word in shlex.split(command.replace("\\\n", ""))[1:]))


@pytest.fixture(scope="module")
def folder(jobs: Jobs, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds the manual's output, for users who each repeat one item."""
    folder = tmp_path_factory.mktemp("training")
    users = np.repeat(np.arange(USERS), np.arange(USERS) % 5 + 1)
    pq.write_table(pa.table({"user": users, "time": np.arange(len(users)), "item": users % 7}), folder / "in.parquet")
    run_the_manuals_job(jobs, folder / "in.parquet", folder)
    return folder


def test_the_first_example(jobs: Jobs, working_folder: Path) -> None:
    run_the_manuals_job(jobs, EXAMPLES / "events.jsonl", working_folder)
    check = "assert dense.shape == (len(labels), 4) and dense[mask].tolist() == values.tolist() != []"
    run(sys.executable, "-c", PLAIN + check, PYTHONPATH=BUNDLE)


@pytest.mark.parametrize(
    "options",
    [
        ["--write-option", "parquet.page.row.count.limit=100", "--write-option", "parquet.page.size=1000"],
        ["--write-option", "parquet.page.size=1000", "--write-option", "parquet.writer.version=v2"],
        ["--output-format", "arrow", "--write-option", "batchRows=700"],
        ["--output-format", "arrow", "--write-option", "compression=zstd", "--partition-by", "label"],
    ],
    ids=["parquet", "spark's writer", "arrow", "partitions"],
)
def test_reads_what_the_jobs_write(jobs: Jobs, folder: Path, tmp_path: Path, options: list[str]) -> None:
    columns = ["--with", "examples=next_item_examples(item, 2)", "--select", "user,history,label,examples"]
    jobs.run("transform", "--input", folder / "train", *columns, "--output", tmp_path / "out", *options)
    if "arrow" not in options:
        assert all(
            pq.read_metadata(file).row_group(0).column(0).has_offset_index for file in tmp_path.glob("out/part-*")
        )
    rows = json.loads(run(sys.executable, "-c", PRINT_SHARDS, tmp_path / "out", PYTHONPATH=BUNDLE).stdout)
    assert sorted(rows, key=lambda row: row["user"]) == [
        {
            "user": user,
            "history": [user % 7] * (user % 5),
            "label": user % 7,
            "examples.position": list(range(1, user % 5 + 1)),
            "examples.history": [[user % 7] * min(2, position + 1) for position in range(user % 5)],
            "examples.target": [user % 7] * (user % 5),
        }
        for user in range(USERS)
    ]


@pytest.mark.parametrize(
    ("name", "package", "version", "program"),
    [
        ("torch", "pytorch-cpu", "2.13.0", TORCH + TORCH_CHECKS),
        ("tensorflow", "tensorflow-cpu", "2.19.1", TENSORFLOW + TENSORFLOW_CHECKS),
    ],
    ids=["torch", "tensorflow"],
)
def test_a_trainer_needs_no_spark(folder: Path, name: str, package: str, version: str, program: str) -> None:
    python = install_beside_tools(name, package, version, "pyarrow") / "python"
    (folder / f"train_{name}.py").write_text(program)
    run(python, f"train_{name}.py", cwd=folder, PYTHONPATH=BUNDLE, timeout=300)
