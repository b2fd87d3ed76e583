"""What only a whole process shows: exit statuses, the last line, the log, and the files left behind."""

import os
import shutil
from pathlib import Path

import pytest
from commands import BUNDLE, EXAMPLES, ROOT, SUBMIT, assert_no_log, run, run_readme_example

TRANSFORM = [*SUBMIT, BUNDLE, "transform"]
AGGREGATE = [*SUBMIT, BUNDLE, "aggregate-gradients"]
BASKETS = ["--input", EXAMPLES / "baskets.jsonl"]

pytestmark = pytest.mark.usefixtures("working_folder")


def output_lines() -> list[str]:
    return [line for part in sorted(Path("out.jsonl").glob("part-*")) for line in part.read_text().splitlines()]


def test_an_output_outlasts_a_failed_run_and_is_replaced_by_a_good_one() -> None:
    units = ['{"units":[13,13,11]}', '{"units":[0]}', '{"units":[22,21,21]}', '{"units":[0]}']
    tile = ["--with", "units=lengths_tile(items, counts)"]
    fill = ["--with", "units=fill_empty_rows(reverse_sequence(units, size(units)), 0)"]
    output = ["--select", "units", "--output", "out.jsonl"]
    job = run(*TRANSFORM, *BASKETS, *tile, *fill, *output, last_line="Wrote 4 rows to out.jsonl as json in * s.")
    assert_no_log(job)
    assert job.stdout == ""
    assert output_lines() == units

    overwrite = ["--output", "out.jsonl", "--overwrite"]
    failing = ["--input", "out.jsonl", "--with", "units=lengths_tile(units, array(1))"]
    assert_no_log(run(*TRANSFORM, *failing, *overwrite, status=1, last_line="lengths_tile: *."))
    assert output_lines() == units

    means = ["--input", EXAMPLES / "gradients.jsonl", "--indices", "ids", "--values", "gradients", "--op", "mean"]
    assert_no_log(run(*AGGREGATE, *means, *overwrite, last_line="Wrote 3 rows to out.jsonl as json in * s."))
    assert sorted(output_lines()) == [
        '{"index":2,"value":[0.5,-1.0]}',
        '{"index":40,"value":[2.0,2.0]}',
        '{"index":7,"value":[3.0,1.0]}',
    ]
    assert os.listdir() == ["out.jsonl"]


def test_verbose_shows_the_log() -> None:
    job = run(*TRANSFORM, *BASKETS, "--with", "x=nope", "--verbose", status=2, last_line="--with 'x': *nope*")
    assert " INFO " in job.stderr
    assert os.listdir() == []


def test_the_users_log_settings_are_kept(tmp_path: Path) -> None:
    (tmp_path / "log4j2.properties").write_text("""
        rootLogger.level = info
        rootLogger.appenderRef.console.ref = console
        appender.console.type = Console
        appender.console.name = console
        appender.console.target = SYSTEM_ERR
        appender.console.layout.type = PatternLayout
        appender.console.layout.pattern = mine %p %m%n""")
    assert "mine INFO " in run(*TRANSFORM, *BASKETS, last_line="Showed 4 rows in * s.", SPARK_CONF_DIR=tmp_path).stderr
    assert os.listdir() == []


def test_a_bad_row_is_named_with_its_file_or_set_aside(tmp_path: Path) -> None:
    days = tmp_path / "days"
    days.mkdir()
    for index in 1, -3, 5:
        (days / f"{abs(index)}.jsonl").write_text(f'{{"id": {index}, "gradient": [1.5]}}\n')
    job = [*AGGREGATE, "--input", days, "--indices", "id", "--values", "gradient"]
    assert_no_log(run(*job, status=1, last_line="aggregate-gradients: index -3 is negative (in */days/3.jsonl)."))
    assert_no_log(run(*job, "--bad-rows", tmp_path / "bad", last_line="Showed 2 rows*read 3 rows: 2 good, 1 bad*"))
    assert os.listdir() == []


def test_the_launcher_runs_through_a_link_from_another_folder(working_folder: Path) -> None:
    launcher = working_folder / "bin" / "spark-ragged"
    launcher.parent.mkdir()
    launcher.symlink_to(ROOT / "bin" / "spark-ragged")
    shutil.copytree(EXAMPLES, "examples")
    run_readme_example(SPARK_RAGGED_LOCAL=1)

    job = ["bin/spark-ragged", "transform", "--input", "examples/baskets.jsonl", "--output", "my résumé"]
    run(*job, last_line="Wrote 4 rows to my résumé as parquet in * s.")

    # This folder is job output, and only being the working directory saves it.
    job = ["../bin/spark-ragged", "transform", "--input", "../examples/baskets.jsonl", "--output", ".", "--overwrite"]
    run(*job, cwd="my résumé", status=2, last_line="*holds the working directory*", SPARK_RAGGED_LOCAL=1)
    assert sorted(os.listdir()) == ["bin", "examples", "my résumé"]
