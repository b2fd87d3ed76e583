"""Executes the notebooks. With --store-outputs, it also stores what they gave."""

from pathlib import Path
from typing import Any

import nbformat
import pytest
from commands import BUNDLE, ROOT
from nbclient import NotebookClient


def code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_stored_as_executed_with_a_picture(
    path: Path, pytestconfig: pytest.Config, monkeypatch: pytest.MonkeyPatch
) -> None:
    # The bundle holds the Python package, so the notebooks need no wheel here.
    monkeypatch.setenv("PYTHONPATH", str(BUNDLE))
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, record_timing=False).execute(cwd=path.parent)
    if pytestconfig.getoption("store_outputs"):
        # Spark's log has times, and the paths of the machine.
        for cell in code_cells(notebook):
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        nbformat.write(notebook, path)
    stored = code_cells(nbformat.read(path, as_version=4))
    advice = "Run this test with --store-outputs."
    assert all(cell.execution_count for cell in stored), advice
    assert any("image/png" in output.get("data", {}) for cell in stored for output in cell.outputs), advice
