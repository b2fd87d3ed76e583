"""Wraps ``io.sparkragged.EventLog``."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from datetime import timedelta
from decimal import Decimal

from pyspark.sql import DataFrame

from spark_ragged._java import Java
from spark_ragged._requests import Term


class EventLog:
    """Events, with the columns that tell whose they are and that put them in order.

    Make one with :meth:`of`. ``key``, ``order_by`` and ``collect`` each take a name or a list of names.

    Examples
    --------
    >>> events = spark.createDataFrame([("ada", 2, "jam"), ("ada", 1, "tea")], ["user", "time", "item"])
    >>> EventLog.of(events, key="user", order_by="time").sequences("item", max_length=50).collect()
    [Row(user='ada', item=['tea', 'jam'])]
    """

    def __init__(self, java: Java, log: Term) -> None:
        self._java = java
        self._log = log

    @classmethod
    def of(cls, events: DataFrame, key: str | Sequence[str], order_by: str | Sequence[str]) -> EventLog:
        """Events are in ascending order of ``order_by``, with NULL first."""
        java = Java.for_rows("EventLog", events)
        log = java.statics.of(events, java.names("key", key), java.names("order_by", order_by))
        return cls(java, java.instance(log))

    def keeping_null_keys(self) -> EventLog:
        """Treats NULL as a key like any other. By default, an event with a NULL in its key is left out."""
        return EventLog(self._java, self._log.keepingNullKeys())

    def sequences(self, collect: str | Sequence[str], max_length: int | None = None) -> DataFrame:
        """One row for each key, with a list of its last ``max_length`` events for each collected column.

        The lists line up. Events that tie go by the collected values.
        """
        java = self._java
        limit = [] if max_length is None else [java.integer("max_length", max_length, bits=32)]
        return java.data_frame(self._log.sequences(java.names("collect", collect), *limit))

    def history(
        self,
        rows: DataFrame,
        at: str,
        collect: str | Sequence[str],
        max_length: int | None = None,
        within: float | Decimal | timedelta | None = None,
        inclusive: bool = False,
        prefix: str = "history_",
    ) -> DataFrame:
        """Each row once, with lists of its key's last ``max_length`` events before the time in its column ``at``.

        ``inclusive`` adds the events at that time. ``within`` keeps only the times from ``at - within`` on. Without
        ``max_length``, a row gets all such events.

        Examples
        --------
        >>> events = spark.createDataFrame([("ada", 1, "tea"), ("ada", 2, "jam")], ["user", "time", "item"])
        >>> rows = spark.createDataFrame([("ada", 2)], ["user", "shown"])
        >>> EventLog.of(events, "user", "time").history(rows, at="shown", collect="item", max_length=50).collect()
        [Row(user='ada', shown=2, history_item=['tea'])]
        """
        self._java.require("inclusive", inclusive, bool, "True or False")
        window = self._window(max_length, within, prefix)
        return self._lists(self._log.history, rows, at, collect, window.inclusive() if inclusive else window)

    def future(
        self,
        rows: DataFrame,
        at: str,
        collect: str | Sequence[str],
        max_length: int | None = None,
        within: float | Decimal | timedelta | None = None,
        prefix: str = "future_",
    ) -> DataFrame:
        """Makes labels: as :meth:`history`, with the first events from ``at`` on, and before ``at + within``."""
        return self._lists(self._log.future, rows, at, collect, self._window(max_length, within, prefix))

    def _lists(
        self, method: Callable[..., Term], rows: DataFrame, at: str, collect: str | Sequence[str], window: Term
    ) -> DataFrame:
        java = self._java
        return java.data_frame(
            method(java.rows(rows), java.name("at", at), java.names("collect", collect), window), rows
        )

    def _window(self, max_length: int | None, within: float | Decimal | timedelta | None, prefix: str) -> Term:
        java = self._java
        java.require("prefix", prefix, str, "a string")
        most = 2**31 - 1 if max_length is None else java.integer("max_length", max_length, bits=32)
        window = Term("class", "EventWindow").of(most).prefix(prefix)
        if within is None:
            return window
        java.require("within", within, (numbers.Real, Decimal, timedelta), "a number or a timedelta")
        if isinstance(within, numbers.Integral):
            return window.within(Decimal(int(within)))
        return window.within(within if isinstance(within, (Decimal, timedelta)) else float(within))
