"""Prints the path of a bundle, for ``--jars "$(python -m spark_ragged)"``."""

import argparse

from spark_ragged import BundleError, bundle_path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m spark_ragged", description="Prints the path of a bundle.")
    parser.add_argument("spark_version", nargs="?", help="such as 4.1; by default that of SPARK_HOME, else of PySpark")
    try:
        print(bundle_path(parser.parse_args().spark_version))
    except BundleError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
