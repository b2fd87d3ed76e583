"""Turns the library on in a SparkSession, and brings the bundle along where the JVM lacks it."""

from __future__ import annotations

import contextlib
import functools
import threading
import weakref
from typing import Any

import pyspark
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

    The import does this for the active session, so it is needed only for another one that was already running. It is
    harmless to call it again. Over Spark Connect it checks that the server has the library.

    Raises
    ------
    BundleError
        If Spark lacks the library's jar, and the package cannot add it.
    """
    with _lock:
        if spark in _registered:
            return
        if is_connect(spark):
            _check_server(spark)
        else:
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
    # A client that speaks only Connect has no SparkContext. Without the hook, the first call adds the bundle.
    if hasattr(getattr(pyspark, "SparkContext", None), "_initialize_context"):
        _add_bundle_to_new_contexts()
    spark = _active_classic_session()
    if spark is not None:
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


def _add_bundle_to_new_contexts() -> None:
    """Does what ``--jars`` does, when the JVM is up and the settings are final, but the SparkContext has not started.

    PySpark has no hook there but this method. Setting ``PYSPARK_SUBMIT_ARGS`` instead would override the user's
    ``spark.jars``, and comes too late under ``spark-submit``.
    """
    initialize = pyspark.SparkContext._initialize_context

    @functools.wraps(initialize)
    def initialize_with_bundle(self: pyspark.SparkContext, jconf: Any) -> Any:
        with contextlib.suppress(BundleError):
            bundle = _load_bundle(self._jvm)
            if bundle is not None:
                _append(jconf, "spark.jars", bundle.toString())
            # PySpark 3.5 does not look for extensions on the class path.
            _append(jconf, "spark.sql.extensions", "io.sparkragged.RaggedExtensions")
        return initialize(self, jconf)

    pyspark.SparkContext._initialize_context = initialize_with_bundle  # type: ignore[method-assign]


def _append(jconf: Any, setting: str, entry: str) -> None:
    entries = [present.strip() for present in jconf.get(setting, "").split(",") if present.strip()]
    if entry not in entries:
        jconf.set(setting, ",".join([*entries, entry]))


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
