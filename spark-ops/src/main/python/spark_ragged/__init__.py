"""Ragged tensor operations for PySpark, run on Arrow batches inside the JVM.

Importing the package turns the library on, in the SparkSession that is running and in those that start later.

>>> from spark_ragged import functions as R
>>> spark.range(1).select(R.lengths_tile(["a", "b"], [1, 2])).first()[0]
['a', 'b', 'b']
"""

from spark_ragged import _session, functions
from spark_ragged._arrays import RaggedArrays, to_numpy
from spark_ragged._bundle import BundleError, bundle_path
from spark_ragged._embedding_table import EmbeddingTable
from spark_ragged._event_log import EventLog
from spark_ragged._indexed_slices import IndexedSlices
from spark_ragged._packing import pack_sequences
from spark_ragged._session import register
from spark_ragged._vocabulary import Vocabulary

__all__ = [
    "BundleError",
    "EmbeddingTable",
    "EventLog",
    "IndexedSlices",
    "RaggedArrays",
    "Vocabulary",
    "bundle_path",
    "functions",
    "pack_sequences",
    "register",
    "to_numpy",
]

_session.turn_on()
