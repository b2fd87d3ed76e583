"""Ragged tensor operations for PySpark, run on Arrow batches inside the JVM.

Importing the package turns the library on, in the SparkSession that is running and in those that start later.
Without PySpark, ``read_batches`` and the other names that do not need it still work.

>>> from spark_ragged import functions as R
>>> spark.range(1).select(R.lengths_tile(["a", "b"], [1, 2])).first()[0]
['a', 'b', 'b']
"""

import sys
from typing import TYPE_CHECKING

from spark_ragged._arrays import RaggedArrays, to_numpy
from spark_ragged._batches import read_batches
from spark_ragged._bundle import BundleError, bundle_path

__all__ = ["BundleError", "RaggedArrays", "bundle_path", "read_batches", "to_numpy"]

try:
    import pyspark.sql  # noqa: F401
except ImportError as error:
    _why_no_spark = str(error)

    # A type checker would take this to mean that the package has every name.
    if not TYPE_CHECKING:

        def __getattr__(name: str) -> object:
            if name in {
                "EmbeddingTable",
                "EventLog",
                "IndexedSlices",
                "Vocabulary",
                "functions",
                "pack_sequences",
                "register",
            }:
                raise ImportError(
                    f"spark_ragged.{name} needs PySpark, which could not be imported ({_why_no_spark});"
                    " install the pyspark that matches your Spark"
                )
            raise AttributeError(f"module 'spark_ragged' has no attribute '{name}'")
else:
    from spark_ragged import _java_stages, _session, functions
    from spark_ragged._embedding_table import EmbeddingTable
    from spark_ragged._event_log import EventLog
    from spark_ragged._indexed_slices import IndexedSlices
    from spark_ragged._packing import pack_sequences
    from spark_ragged._session import register
    from spark_ragged._vocabulary import Vocabulary

    __all__ += ["EmbeddingTable", "EventLog", "IndexedSlices", "Vocabulary", "functions", "pack_sequences", "register"]

    sys.modules["io.sparkragged.ml"] = _java_stages
    _session.turn_on()
