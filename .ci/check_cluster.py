"""Runs the jobs on a standalone master with two workers, and ends executors and drivers on the way.

Usage: check_cluster.py [--quick] [SCENARIO...]
"""

import argparse
import shutil
import signal
import tempfile
import time
from pathlib import Path

from cluster import standalone
from cluster.jobs import Input
from cluster.runs import Bench
from cluster.scenarios import QUICK, SCENARIOS


def chosen_scenarios() -> list[str]:
    parser = argparse.ArgumentParser(epilog=f"Scenarios: {' '.join(SCENARIOS)}")
    parser.add_argument("--quick", action="store_true", help=f"run {' and '.join(QUICK)}")
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="default: all")
    call = parser.parse_args()
    if unknown := [name for name in call.scenarios if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]}; see --help")
    return (QUICK if call.quick else []) + call.scenarios or list(SCENARIOS)


def main() -> None:
    names = chosen_scenarios()
    # The cluster is in process groups of its own, so it stops only if this program unwinds.
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="check-cluster-")).resolve()
    print(f"The logs stay in {folder} if a scenario fails.", flush=True)
    with standalone.start(folder) as cluster:
        bench = Bench(cluster, Input(folder / "input"), folder)
        for name in names:
            started = time.monotonic()
            print(f"{name}: ", end="", flush=True)
            SCENARIOS[name](bench)
            print(f"passed in {time.monotonic() - started:.0f} s", flush=True)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
