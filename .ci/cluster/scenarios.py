"""Clean runs, runs that lose an executor, and runs that lose their driver."""

import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from submit import require_equal

from cluster.jobs import DESCRIBE, GRADIENTS, SEQUENCES, Job, transform
from cluster.outputs import READERS, require_rows
from cluster.pauses import Pause
from cluster.runs import Bench, Mode, Run

JAVA, JAVA_OFF_HEAP, KRYO, KRYO_OFF_HEAP = MODES = [
    Mode(serializer, off_heap) for serializer in ("Java", "Kryo") for off_heap in (False, True)
]
TRANSFORM = transform("parquet")
OLD_ROWS = pa.table({"old": range(1000)})

PARTIAL, FINAL, WRITE = "RaggedPartialAggregate", "RaggedFinalAggregate", "WriteFiles"
AGGREGATING = Pause("read events-.*", frame="io.sparkragged.udf.internal.exec.aggregate", after_bytes=200_000)
MERGING = Pause("read shuffle", frame="io.sparkragged.udf.internal.exec.aggregate", after_bytes=400_000)
COUNTING = Pause("read events-.*", frame="hashAgg", after_bytes=50_000)
WRITING = Pause("wrote part-.*", frame="FileFormatDataWriter.write")
TASK_COMMITTED = Pause("renamed attempt_.* to task_.*")
FIRST_PART_COMMITTED = Pause("renamed part-.* to part-.*")
OLD_UNMARKED = Pause("renamed _SUCCESS to _ragged_held_marker", frame="Swap.moveOldAway")
OLD_MOVED_AWAY = Pause(r"renamed out to \.out\.ragged-old.*")
NEW_MOVED_IN = Pause(r"renamed \.out\.ragged-new-.* to out")
NEW_MARKED = Pause("renamed _ragged_held_marker to _SUCCESS", frame="Swap.exchange")
OLD_CONDEMNED = Pause(r"renamed \.out\.ragged-old.* to \.out\..*")


def beside(output: Path) -> list[Path]:
    return sorted(entry for entry in output.parent.iterdir() if entry != output)


def require_remark(remarks: list[str], start: str) -> None:
    if not any(remark.startswith(start) for remark in remarks):
        raise SystemExit(f"Expected a line that starts with '{start}' in {remarks}")


def require_mode(run: Run, job: Job, mode: Mode) -> None:
    log = run.event_log()
    log.require_settings(mode.settings())
    if job.aggregates:
        log.require_memory_mode(PARTIAL, mode.off_heap)


def run_all_jobs(mode: Mode, bench: Bench) -> None:
    for job in TRANSFORM, SEQUENCES, GRADIENTS, DESCRIBE:
        output = bench.new_output()
        with bench.submit(job, mode, output) as run:
            bench.require_success(run, job, output)
        require_mode(run, job, mode)
        run.event_log().require_clean_run_on_two_executors()


def lose_executor(job: Job, mode: Mode, pause: Pause, operator: str, bench: Bench) -> None:
    output = bench.new_output()
    with bench.submit(job, mode, output, pause=pause) as run:
        paused = run.wait_until_paused()
        bench.cluster.kill_executor(paused.process)
        bench.require_success(run, job, output)
    require_mode(run, job, mode)
    run.event_log().require_lost_and_redone(paused.task, operator)
    require_equal("what lies beside the output", beside(output), [])


def old_output(bench: Bench) -> Path:
    output = bench.new_output()
    output.mkdir()
    pq.write_table(OLD_ROWS[:500], output / "part-0.parquet")
    pq.write_table(OLD_ROWS[500:], output / "part-1.parquet")
    (output / "_SUCCESS").touch()
    return output


def kill_driver(bench: Bench, output: Path, pause: Pause) -> None:
    with bench.submit(TRANSFORM, JAVA, output, "--overwrite", pause=pause) as run:
        run.wait_until_paused()
        run.driver.handle.kill()
        run.finish(-signal.SIGKILL)


def refused_run(bench: Bench, output: Path) -> list[str]:
    """A run without --overwrite stops after its repairs, so that these can be seen."""
    with bench.submit(TRANSFORM, JAVA, output) as run:
        remarks = run.finish(2)
    require_remark(remarks[-1:], f"The output {output} already exists")
    return remarks


def lose_driver_before_the_renames(pause: Pause, bench: Bench) -> None:
    output = old_output(bench)
    kill_driver(bench, output, pause)
    require_rows(output, "parquet", OLD_ROWS)
    (unfinished,) = beside(output)
    with bench.submit(TRANSFORM, JAVA, output, "--overwrite") as run:
        require_remark(bench.require_success(run, TRANSFORM, output), f"Another run left file:{unfinished};")


def lose_driver_between_the_renames(pause: Pause, bench: Bench) -> None:
    output = old_output(bench)
    kill_driver(bench, output, pause)
    require_equal("the output has its marker", (output / "_SUCCESS").exists(), False)
    require_remark(refused_run(bench, output), f"Restored {output},")
    require_rows(output, "parquet", OLD_ROWS)


def lose_driver_after_the_renames(pauses: list[Pause], bench: Bench) -> None:
    """The last pause is after the renames. Any before it leave their folders behind."""
    output = old_output(bench)
    for pause in pauses:
        kill_driver(bench, output, pause)
    new_rows = bench.input.query(TRANSFORM.expected)
    require_rows(output, "parquet", new_rows)
    require_remark(refused_run(bench, output), f"Removed the old copy of {output} ")
    require_rows(output, "parquet", new_rows)
    require_equal("folders beside the output", len(beside(output)), len(pauses) - 1)


SCENARIOS: dict[str, Callable[[Bench], None]] = {
    **{mode.name(): partial(run_all_jobs, mode) for mode in MODES},
    "executor-gradients-partial": partial(lose_executor, GRADIENTS, JAVA, AGGREGATING, PARTIAL),
    "executor-gradients-final": partial(lose_executor, GRADIENTS, KRYO_OFF_HEAP, MERGING, FINAL),
    "executor-sequences-partial": partial(lose_executor, SEQUENCES, KRYO, AGGREGATING, PARTIAL),
    "executor-sequences-final": partial(lose_executor, SEQUENCES, JAVA_OFF_HEAP, MERGING, FINAL),
    "executor-null-keys": partial(lose_executor, SEQUENCES, JAVA, COUNTING, "Scan parquet"),
    "executor-describe": partial(lose_executor, DESCRIBE, KRYO, Pause("read events-.*"), "Scan parquet"),
    **{
        f"executor-{name}": partial(lose_executor, transform(name), MODES[number % len(MODES)], WRITING, WRITE)
        for number, name in enumerate(READERS)
    },
    "executor-committed": partial(lose_executor, TRANSFORM, JAVA, TASK_COMMITTED, WRITE),
    "driver-writing": partial(lose_driver_before_the_renames, WRITING),
    "driver-committing": partial(lose_driver_before_the_renames, FIRST_PART_COMMITTED),
    "driver-unmarked": partial(lose_driver_between_the_renames, OLD_UNMARKED),
    "driver-between-renames": partial(lose_driver_between_the_renames, OLD_MOVED_AWAY),
    "driver-before-marker": partial(lose_driver_between_the_renames, NEW_MOVED_IN),
    "driver-after-renames": partial(lose_driver_after_the_renames, [NEW_MARKED]),
    "driver-deleting": partial(lose_driver_after_the_renames, [OLD_CONDEMNED]),
    "driver-twice": partial(lose_driver_after_the_renames, [OLD_MOVED_AWAY, NEW_MARKED]),
}
QUICK = ["executor-gradients-final", "driver-between-renames"]
