"""Executes the notebooks, and checks that each is stored as executed, with a picture."""

import argparse
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient


def code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inplace", action="store_true", help="store the new outputs")
    parser.add_argument("notebooks", nargs="+", type=Path)
    arguments = parser.parse_args()
    for path in arguments.notebooks:
        print(f"Executing {path}", flush=True)
        notebook = nbformat.read(path, as_version=4)
        NotebookClient(notebook, timeout=300, record_timing=False).execute(cwd=path.parent)
        if arguments.inplace:
            # Spark's log has times, and the paths of the machine.
            for cell in code_cells(notebook):
                cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            nbformat.write(notebook, path)
        stored = code_cells(nbformat.read(path, as_version=4))
        has_picture = any("image/png" in output.get("data", {}) for cell in stored for output in cell.outputs)
        if not has_picture or not all(cell.execution_count for cell in stored):
            raise SystemExit(f"{path} is stored without its outputs; run .ci/check-notebooks --inplace.")


if __name__ == "__main__":
    main()
