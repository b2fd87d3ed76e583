"""Calls of Java methods, built here and run on the server as one request."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any

# Up to Spark 3.5, the classes of Spark Connect do not descend from the classic ones.


def is_frame(value: object) -> bool:
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.sql") for kind in type(value).__mro__
    )


def is_session(value: object) -> bool:
    return any(kind.__name__ == "SparkSession" for kind in type(value).__mro__)


class Term:
    """A Java class, object or call. Any method can be called on it, which gives a further term."""

    def __init__(self, kind: str, content: Any) -> None:
        self.kind = kind
        self.content = content

    def __getattr__(self, method: str) -> Callable[..., Term]:
        if method.startswith("_"):
            raise AttributeError(method)
        return lambda *arguments: Term("call", (self, method, arguments))


def encode(value: Any, objects: list[Any]) -> Any:
    """Returns the JSON of a term or an argument, and adds to ``objects`` what it can only refer to."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (list, tuple)):
        return [encode(entry, objects) for entry in value]
    if isinstance(value, Decimal):
        return {"decimal": str(value)} if value.is_finite() else float(value)
    if isinstance(value, timedelta):
        return {"duration": f"PT{Decimal(value // timedelta(microseconds=1)).scaleb(-6):f}S"}
    if is_session(value):
        return {"session": None}
    if is_frame(value):
        value = Term("object", value)
    if value.kind == "call":
        target, method, arguments = value.content
        return {"on": encode(target, objects), "method": method, "arguments": encode(arguments, objects)}
    if value.kind == "object":
        objects.append(value.content)
        return {"object": len(objects) - 1}
    return {value.kind: encode(value.content, objects)}
