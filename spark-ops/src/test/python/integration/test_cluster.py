"""Runs the jobs on a standalone master with two workers, and ends executors and drivers on the way."""

import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cluster import pauses, standalone
from cluster.event_log import EventLog
from cluster.jobs import DESCRIBE, GRADIENTS, HISTORY, SEQUENCES, Input, Job, transform
from cluster.outputs import READERS, assert_rows
from cluster.pauses import Pause
from cluster.runs import Bench, Mode
from commands import BUNDLE, SUBMIT, run

JAVA, JAVA_OFF_HEAP, KRYO, KRYO_OFF_HEAP = MODES = [
    Mode(serializer, off_heap) for serializer in ("Java", "Kryo") for off_heap in (False, True)
]
TRANSFORM = transform("parquet")
OLD_ROWS = pa.table({"old": range(1000)})

PARTIAL, FINAL, WRITE = "RaggedPartialAggregate", "RaggedFinalAggregate", "WriteFiles"
AGGREGATING = Pause("read events-.*", frame="io.sparkragged.udf.internal.exec.aggregate", after_bytes=200_000)
MERGING = Pause("read shuffle", frame="io.sparkragged.udf.internal.exec.aggregate", after_bytes=150_000)
WRITING = Pause("wrote part-.*", frame="FileFormatDataWriter.write")
TASK_COMMITTED = Pause("renamed attempt_.* to task_.*")
FIRST_PART_COMMITTED = Pause("renamed part-.* to part-.*")
OLD_UNMARKED = Pause("renamed _SUCCESS to _ragged_held_marker", frame="Swap.moveOldAway")
OLD_MOVED_AWAY = Pause(r"renamed out to \.out\.ragged-old.*")
NEW_MOVED_IN = Pause(r"renamed \.out\.ragged-new-.* to out")
NEW_MARKED = Pause("renamed _ragged_held_marker to _SUCCESS", frame="Swap.exchange")
OLD_CONDEMNED = Pause(r"renamed \.out\.ragged-old.* to \.out\..*")


def cases(quick: str | None = None, **named: Sequence[object]) -> list[object]:
    """Names each case of a test, and marks all but one as slow."""
    return [
        pytest.param(*case, id=name, marks=[] if name == quick else pytest.mark.slow) for name, case in named.items()
    ]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[standalone.Cluster]:
    folder = tmp_path_factory.mktemp("cluster")
    with standalone.start(folder, pauses.compile_into(folder / "classes")) as running:
        yield running


@pytest.fixture(scope="module")
def events(tmp_path_factory: pytest.TempPathFactory) -> Input:
    return Input(tmp_path_factory.mktemp("events") / "input")


@pytest.fixture
def bench(cluster: standalone.Cluster, events: Input, tmp_path: Path) -> Bench:
    return Bench(cluster, events, tmp_path)


@pytest.fixture
def output(tmp_path: Path) -> Path:
    """A path that has its parent to itself."""
    (tmp_path / "outputs").mkdir()
    return tmp_path / "outputs" / "out"


@pytest.fixture
def old_output(output: Path) -> Path:
    output.mkdir()
    pq.write_table(OLD_ROWS[:500], output / "part-0.parquet")
    pq.write_table(OLD_ROWS[500:], output / "part-1.parquet")
    (output / "_SUCCESS").touch()
    return output


def beside(output: Path) -> list[Path]:
    return sorted(entry for entry in output.parent.iterdir() if entry != output)


def assert_remark(remarks: list[str], start: str) -> None:
    assert any(remark.startswith(start) for remark in remarks), f"No line starts with '{start}' in {remarks}"


def assert_mode(log: EventLog, job: Job, mode: Mode) -> None:
    log.assert_settings(mode.settings())
    if job.aggregates:
        log.assert_memory_mode(PARTIAL, mode.off_heap)


@pytest.mark.slow
@pytest.mark.parametrize("job", [TRANSFORM, SEQUENCES, HISTORY, GRADIENTS, DESCRIBE], ids=lambda job: job.arguments[0])
@pytest.mark.parametrize("mode", MODES, ids=str)
def test_a_clean_run(bench: Bench, output: Path, mode: Mode, job: Job) -> None:
    with bench.submit(job, mode, output) as submitted:
        bench.assert_success(submitted, job, output)
    assert_mode(submitted.event_log(), job, mode)
    submitted.event_log().assert_clean_run_on_two_executors()


@pytest.mark.parametrize(
    ("job", "mode", "pause", "operator"),
    cases(
        quick="gradients_final",
        gradients_partial=(GRADIENTS, JAVA, AGGREGATING, PARTIAL),
        gradients_final=(GRADIENTS, KRYO_OFF_HEAP, MERGING, FINAL),
        sequences_partial=(SEQUENCES, KRYO, AGGREGATING, PARTIAL),
        sequences_final=(SEQUENCES, JAVA_OFF_HEAP, MERGING, FINAL),
        history=(HISTORY, KRYO, Pause("read shuffle", frame="SweepIterator", after_bytes=150_000), "RaggedSweep"),
        describe=(DESCRIBE, KRYO, Pause("read events-.*"), "Scan ragged-parquet"),
        **{name: (transform(name), MODES[number % len(MODES)], WRITING, WRITE) for number, name in enumerate(READERS)},
        committed=(TRANSFORM, JAVA, TASK_COMMITTED, WRITE),
    ),
)
def test_a_lost_executor(bench: Bench, output: Path, job: Job, mode: Mode, pause: Pause, operator: str) -> None:
    with bench.submit(job, mode, output, pause=pause) as submitted:
        paused = submitted.wait_until_paused()
        bench.cluster.kill_executor(paused.process)
        bench.assert_success(submitted, job, output)
    assert_mode(submitted.event_log(), job, mode)
    submitted.event_log().assert_lost_and_redone(paused.task, operator)
    assert beside(output) == []


def kill_driver(bench: Bench, output: Path, pause: Pause) -> None:
    with bench.submit(TRANSFORM, JAVA, output, "--overwrite", pause=pause) as submitted:
        submitted.wait_until_paused()
        submitted.driver.handle.kill()
        submitted.finish(-signal.SIGKILL)


def refused_run(bench: Bench, output: Path) -> list[str]:
    """A run without --overwrite stops after its repairs, so that these can be seen. It needs no executor."""
    job = [*SUBMIT, BUNDLE, *TRANSFORM.arguments, "--input", bench.input.folder, "--output", output]
    remarks = run(*job, status=2).stderr.splitlines()
    assert_remark(remarks[-1:], f"The output {output} already exists")
    return remarks


@pytest.mark.parametrize("pause", cases(writing=[WRITING], committing=[FIRST_PART_COMMITTED]))
def test_a_driver_lost_before_the_renames(bench: Bench, old_output: Path, pause: Pause) -> None:
    kill_driver(bench, old_output, pause)
    assert_rows(old_output, "parquet", OLD_ROWS)
    (unfinished,) = beside(old_output)
    with bench.submit(TRANSFORM, JAVA, old_output, "--overwrite") as submitted:
        assert_remark(bench.assert_success(submitted, TRANSFORM, old_output), f"Another run left file:{unfinished};")


@pytest.mark.parametrize(
    "pause", cases(quick="moved_away", unmarked=[OLD_UNMARKED], moved_away=[OLD_MOVED_AWAY], moved_in=[NEW_MOVED_IN])
)
def test_a_driver_lost_between_the_renames(bench: Bench, old_output: Path, pause: Pause) -> None:
    kill_driver(bench, old_output, pause)
    assert not (old_output / "_SUCCESS").exists()
    assert_remark(refused_run(bench, old_output), f"Restored {old_output},")
    assert_rows(old_output, "parquet", OLD_ROWS)


@pytest.mark.parametrize(
    ("earlier", "pause"),
    cases(marked=([], NEW_MARKED), deleting=([], OLD_CONDEMNED), twice=([OLD_MOVED_AWAY], NEW_MARKED)),
)
def test_a_driver_lost_after_the_renames(bench: Bench, old_output: Path, earlier: list[Pause], pause: Pause) -> None:
    """Each driver that was lost earlier leaves its folder behind."""
    for each in [*earlier, pause]:
        kill_driver(bench, old_output, each)
    new_rows = bench.input.query(TRANSFORM.expected)
    assert_rows(old_output, "parquet", new_rows)
    assert_remark(refused_run(bench, old_output), f"Removed the old copy of {old_output} ")
    assert_rows(old_output, "parquet", new_rows)
    assert len(beside(old_output)) == len(earlier)
