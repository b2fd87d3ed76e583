"""Turns the library on in a SparkSession, and brings the bundle along where the JVM lacks it."""

from __future__ import annotations

import contextlib
import functools
import threading
import weakref
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession
from pyspark.sql.utils import is_remote

from spark_ragged import _bundle
from spark_ragged._bundle import BundleError

_ENTRY_CLASS = "io/sparkragged/Ragged.class"

_lock = threading.RLock()
_registered: weakref.WeakSet[SparkSession] = weakref.WeakSet()
# The bundle that this package put on the driver's class path, where it outlasts a SparkContext.
_loaded_bundle: Any = None


def register(spark: SparkSession) -> None:
    """Turns the library on in a running SparkSession, for SQL as well as for Python.

    The import does this for the active session and for those of ``getOrCreate``, so only others need it. It is
    harmless to call it again. Over Spark Connect it checks that the server has the library.

    Raises
    ------
    BundleError
        If Spark lacks the library's jar, and the package cannot add it.
    """
    if spark in _registered:
        return
    if is_connect(spark):
        _check_server(spark)
    else:
        with _lock:
            _register_classic(spark)
    _registered.add(spark)


def register_active() -> None:
    """Without a session there is nothing to do yet: Connect builds columns without one, and classic Spark objects."""
    spark = _active_connect_session() if is_remote() else _active_classic_session()
    if spark is not None:
        register(spark)


def is_connect(session_or_frame: object) -> bool:
    return any(kind.__module__.startswith("pyspark.sql.connect.") for kind in type(session_or_frame).__mro__)


def turn_on() -> None:
    """An import must not break a program that never calls the library, so a missing bundle waits for the first call."""
    get_or_create = SparkSession.Builder.getOrCreate

    # PySpark tells nobody of a new session. Setting PYSPARK_SUBMIT_ARGS instead would override the user's
    # spark.jars, and comes too late under spark-submit.
    @functools.wraps(get_or_create)
    def get_or_create_with_library(builder: SparkSession.Builder) -> SparkSession:
        spark = get_or_create(builder)
        _register_if_classic(spark)
        return spark

    SparkSession.Builder.getOrCreate = get_or_create_with_library  # type: ignore[method-assign, assignment]
    _register_if_classic(_active_classic_session())


def _register_if_classic(spark: SparkSession | None) -> None:
    if spark is not None and not is_connect(spark):
        with contextlib.suppress(BundleError):
            register(spark)


def _active_classic_session() -> SparkSession | None:
    # SparkSession.active() asks the JVM several times, and finds the same.
    spark = SparkSession._activeSession or SparkSession._instantiatedSession
    return spark if spark is not None and spark.sparkContext._jsc is not None else None


def _active_connect_session() -> Any:
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    return ConnectSession.getActiveSession()


def _check_server(spark: SparkSession) -> None:
    try:
        _ = spark.range(0).selectExpr("lengths_tile(id, id)").schema
    except AnalysisException as error:
        if "UNRESOLVED_ROUTINE" not in str(error):
            raise
        raise BundleError(
            "The Spark Connect server does not have spark-ragged, and a client cannot add it. Start the server with"
            f" --jars BUNDLE, where BUNDLE is the file that 'python -m spark_ragged {spark.version}' names."
        ) from None


def _register_classic(spark: SparkSession) -> None:
    jvm: Any = spark._jvm
    session = spark._jsparkSession
    bundle = _load_bundle(jvm)
    if bundle is not None and bundle.toString() not in session.sparkContext().getConf().get("spark.jars", ""):
        session.sparkContext().addJar(bundle.toString())
    # Sessions from newSession() are built from these extensions.
    jvm.io.sparkragged.RaggedExtensions().apply(session.extensions())
    jvm.io.sparkragged.Ragged.register(session)


def _load_bundle(jvm: Any) -> Any:
    """Returns the URI of the bundle that the executors need from this package, or None if the user provides one."""
    global _loaded_bundle
    with _lock:
        loader = jvm.Thread.currentThread().getContextClassLoader()
        if loader.getResource(_ENTRY_CLASS) is None:
            path = _bundle.find(
                jvm.org.apache.spark.package.SPARK_VERSION(),
                jvm.scala.util.Properties.versionNumberString(),
            )
            bundle = jvm.java.io.File(str(path)).toURI()
            _application_loader(loader, path).addURL(bundle.toURL())
            _loaded_bundle = bundle
        return _loaded_bundle


def _application_loader(loader: Any, bundle: object) -> Any:
    """The loader that ``--jars`` fills. Those of all sessions and threads descend from it."""
    found = None
    while loader is not None:
        if loader.getClass().getSimpleName() in ("MutableURLClassLoader", "ChildFirstURLClassLoader"):
            found = loader
        loader = loader.getParent()
    if found is None:
        raise BundleError(f"This Spark takes no jar once it runs; start it with --jars {bundle}")
    return found
