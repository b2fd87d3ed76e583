"""Stages for Spark's ML pipelines, which load what their twins in ``io.sparkragged.ml`` save."""

from __future__ import annotations

import json
import numbers
import posixpath
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, JavaMLWritable, MLReadable, MLReader, MLWriter
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.utils import is_remote

from spark_ragged._java import Java
from spark_ragged._requests import Term
from spark_ragged._session import register
from spark_ragged._vocabulary import Vocabulary

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["VocabularyIndexer", "VocabularyIndexerModel"]

_FORMAT_VERSION = 1
_VOCABULARY_FILE = "vocabulary.json"


def _to_values(values: Any) -> list[Any]:
    listed = TypeConverters.toList(values)
    if all(isinstance(value, str) for value in listed):
        return [str(value) for value in listed]
    if all(isinstance(value, numbers.Real) and not isinstance(value, bool) for value in listed):
        return list(TypeConverters.toListInt(listed))
    raise TypeError(f"{values!r} must hold only strings or only integers")


class _Stage(HasInputCol, HasOutputCol, JavaMLWritable):
    """The parameters of the indexer, which its model keeps.

    On classic Spark, a pipeline of ``JavaMLWritable`` stages is saved by Java, which can then load it too. PySpark
    converts such stages with ``_to_java`` and ``_from_java``.
    """

    minCount: Param[int] = Param(
        Params._dummy(), "minCount", "how often a value must occur to get an id", TypeConverters.toInt
    )
    maxSize: Param[int] = Param(
        Params._dummy(), "maxSize", "a bound on the number of ids, reserved ones included", TypeConverters.toInt
    )
    reserved: Param[list[Any]] = Param(
        Params._dummy(), "reserved", "values that get the ids from 2 on, such as [MASK]", _to_values
    )

    def __init__(self) -> None:
        super().__init__()
        self._setDefault(minCount=1, maxSize=2**31 - 1, reserved=[])

    def setInputCol(self, value: str) -> Self:
        """Sets the column of strings or integers, alone or in arrays, or a field such as ``events.item``."""
        return self._set(inputCol=value)

    def setOutputCol(self, value: str) -> Self:
        """Sets the column of ids, which is added or replaced."""
        return self._set(outputCol=value)

    def getMinCount(self) -> int:
        """Returns how often a value must occur to get an id."""
        return self.getOrDefault(self.minCount)

    def getMaxSize(self) -> int:
        """Returns the bound on the number of ids, the reserved ones included."""
        return self.getOrDefault(self.maxSize)

    def getReserved(self) -> list[Any]:
        """Returns the values that get the ids from 2 on."""
        return self.getOrDefault(self.reserved)

    def _set_given(self, **values: Any) -> Self:
        return self._set(**{name: value for name, value in values.items() if value is not None})

    def _twin(self, java_class: str, *arguments: Any) -> Any:
        spark = SparkSession.active()
        register(spark)
        twin = getattr(cast(Any, spark._jvm).io.sparkragged.ml, java_class)(self.uid, *arguments)
        for param in self.params:
            if self.hasDefault(param):
                twin.setDefault(twin.getParam(param.name), self._defaultParamMap[param])
            if self.isSet(param):
                twin.set(twin.getParam(param.name), self.getOrDefault(param))
        return twin

    def _become(self, twin: Any) -> Self:
        self._resetUid(twin.uid())
        for param in twin.params():
            if twin.hasDefault(param):
                self._setDefault(**{param.name(): json.loads(param.jsonEncode(twin.getDefault(param).get()))})
            if twin.isSet(param):
                self._set(**{param.name(): json.loads(param.jsonEncode(twin.get(param).get()))})
        return self

    def _input(self) -> str:
        if not self.isDefined(self.inputCol):
            raise ValueError("VocabularyIndexer: inputCol is not set")
        return self.getInputCol()


class VocabularyIndexer(Estimator["VocabularyIndexerModel"], _Stage, MLReadable["VocabularyIndexer"]):
    """Fits a :class:`~spark_ragged.Vocabulary` as a stage of a pipeline.

    Examples
    --------
    >>> baskets = spark.createDataFrame([(["tea", "jam", "tea"],)], ["items"])
    >>> model = VocabularyIndexer(inputCol="items", outputCol="ids", minCount=2).fit(baskets)
    >>> model.transform(baskets).collect()
    [Row(items=['tea', 'jam', 'tea'], ids=[2, 1, 2])]
    """

    def __init__(
        self,
        *,
        inputCol: str | None = None,
        outputCol: str | None = None,
        minCount: int | None = None,
        maxSize: int | None = None,
        reserved: Iterable[str] | Iterable[int] | None = None,
    ) -> None:
        super().__init__()
        self.setParams(inputCol=inputCol, outputCol=outputCol, minCount=minCount, maxSize=maxSize, reserved=reserved)

    def setParams(
        self,
        *,
        inputCol: str | None = None,
        outputCol: str | None = None,
        minCount: int | None = None,
        maxSize: int | None = None,
        reserved: Iterable[str] | Iterable[int] | None = None,
    ) -> VocabularyIndexer:
        """Sets the parameters that are given."""
        return self._set_given(
            inputCol=inputCol, outputCol=outputCol, minCount=minCount, maxSize=maxSize, reserved=reserved
        )

    def setMinCount(self, value: int) -> VocabularyIndexer:
        """Sets how often a value must occur to get an id; by default once."""
        return self._set(minCount=value)

    def setMaxSize(self, value: int) -> VocabularyIndexer:
        """Sets a bound on the number of ids, the reserved ones included; by default there is none."""
        return self._set(maxSize=value)

    def setReserved(self, value: Iterable[str] | Iterable[int]) -> VocabularyIndexer:
        """Sets values of the column's type, such as ``"[MASK]"``, which get the ids from 2 on."""
        return self._set(reserved=value)

    def write(self) -> MLWriter:  # type: ignore[override]
        """Returns a writer of a folder that Java can load too."""
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[VocabularyIndexer]:
        """Returns a reader of what Python or Java has saved."""
        return _Reader(cls)

    def _to_java(self) -> Any:
        return self._twin("VocabularyIndexer")

    @classmethod
    def _from_java(cls, twin: Any) -> VocabularyIndexer:
        return cls()._become(twin)

    def _fit(self, dataset: DataFrame) -> VocabularyIndexerModel:
        vocabulary = Vocabulary.fit(
            dataset, self._input(), self.getMinCount(), self.getMaxSize(), reserved=self.getReserved()
        )
        # With one uid, a map of the indexer's parameters applies to the model too, as for Spark's own stages.
        return self._copyValues(VocabularyIndexerModel(vocabulary)._resetUid(self.uid))


class VocabularyIndexerModel(Model, _Stage, MLReadable["VocabularyIndexerModel"]):
    """Encodes a column with a :class:`~spark_ragged.Vocabulary`, which may have been fitted or loaded elsewhere."""

    def __init__(self, vocabulary: Vocabulary, *, inputCol: str | None = None, outputCol: str | None = None) -> None:
        super().__init__()
        if not isinstance(vocabulary, Vocabulary):
            raise TypeError(f"VocabularyIndexerModel takes a Vocabulary, not a {type(vocabulary).__name__}")
        self._vocabulary = vocabulary
        self._set_given(inputCol=inputCol, outputCol=outputCol)

    @property
    def vocabulary(self) -> Vocabulary:
        """The vocabulary, to decode with or to size an embedding table by."""
        return self._vocabulary

    def write(self) -> MLWriter:  # type: ignore[override]
        """Returns a writer of a folder that Java can load too."""
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[VocabularyIndexerModel]:
        """Returns a reader of what Python or Java has saved."""
        return _Reader(cls)

    def _to_java(self) -> Any:
        vocabulary = self._vocabulary._in(Java("Vocabulary", SparkSession.active()))
        return self._twin("VocabularyIndexerModel", vocabulary.content)

    @classmethod
    def _from_java(cls, twin: Any) -> VocabularyIndexerModel:
        java = Java("Vocabulary", SparkSession.active())
        return cls(Vocabulary(java, Term("object", twin.vocabulary())))._become(twin)

    def _transform(self, dataset: DataFrame) -> DataFrame:
        return self._vocabulary.encode(dataset, self._input(), self.getOutputCol())


class _Writer(MLWriter):
    def __init__(self, stage: _Stage) -> None:
        super().__init__()
        self._stage = stage

    def save(self, path: str) -> None:
        if not is_remote():
            super().save(path)
            return
        # The base class clears the folder through a JVM of its own, which a Connect client lacks.
        from pyspark.ml.connect.readwrite import RemoteMLWriter

        RemoteMLWriter.handleOverwrite(path, self.shouldOverwrite)
        self.saveImpl(path)

    def saveImpl(self, path: str) -> None:
        # The metadata comes first, since writing it is what refuses a folder that holds a stage.
        context: Any = self.sparkSession if is_remote() else self.sc
        DefaultParamsWriter.saveMetadata(self._stage, path, context, {"formatVersion": _FORMAT_VERSION})
        if isinstance(self._stage, VocabularyIndexerModel):
            self._stage.vocabulary.save(self.sparkSession, posixpath.join(path, _VOCABULARY_FILE))


class _Reader(MLReader[Any]):
    def __init__(self, kind: type[Any]) -> None:
        super().__init__()
        self._kind = kind

    def load(self, path: str) -> Any:
        metadata = self._metadata(path)
        if issubclass(self._kind, VocabularyIndexerModel):
            stage = self._kind(Vocabulary.load(self.sparkSession, posixpath.join(path, _VOCABULARY_FILE)))
        else:
            stage = self._kind()
        DefaultParamsReader.getAndSetParams(stage._resetUid(metadata["uid"]), metadata)
        return stage

    def _metadata(self, path: str) -> dict[str, Any]:
        line = self.sparkSession.read.text(posixpath.join(path, "metadata")).first()
        try:
            metadata = dict(json.loads(line[0] if line else ""))
        except (TypeError, ValueError):
            raise OSError(f"{path} is corrupt: its metadata is not JSON") from None
        name, version = self._kind.__name__, metadata.get("formatVersion")
        if metadata.get("class") not in (f"{self._kind.__module__}.{name}", f"io.sparkragged.ml.{name}"):
            raise OSError(f"{path} holds a {metadata.get('class')}, not a {name}")
        if not isinstance(version, int) or version < 1:
            raise OSError(f"{path} is corrupt: its formatVersion is not a number from 1 up")
        if version > _FORMAT_VERSION:
            raise OSError(
                f"{path} has format version {version}, but this release reads only up to version {_FORMAT_VERSION};"
                " upgrade spark-ragged"
            )
        return metadata
