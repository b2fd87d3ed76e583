"""Holds each release to the ones before it. The listing has one fact a line, so a compatible change only adds lines."""

import inspect
from pathlib import Path

import spark_ragged
import spark_ragged.ml

LISTING = Path(__file__).parent.parent / "resources" / "compatibility" / "python-surface.txt"


def describe_function(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name}: requires {[each.name for each in parameters if each.default is each.empty]}"
    for position, parameter in enumerate(parameters):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
        yield f"{name}: {place} {parameter.replace(annotation=parameter.empty)}"


def describe(name, value):
    if inspect.ismodule(value):
        for member in value.__all__:
            yield from describe(f"{name}.{member}", getattr(value, member))
    elif inspect.isclass(value):
        yield f"{name}: class"
        yield from (f"{name}: is {parent.__name__}" for parent in value.__mro__[1:-1] if parent.__name__[0] != "_")
        for member in vars(value):
            if not member.startswith("_"):
                yield from describe(f"{name}.{member}", getattr(value, member))
    elif inspect.isroutine(value) and callable(value):
        yield from describe_function(name, value)
    else:
        yield f"{name}: attribute"


def surface():
    lines = [*describe("spark_ragged", spark_ragged), *describe("spark_ragged.ml", spark_ragged.ml)]
    return {line.removeprefix("spark_ragged.") for line in lines}


def test_all_that_is_listed_is_still_there():
    gone = set(LISTING.read_text().splitlines()) - surface()
    assert not gone, "\n".join(["Users' programs rely on these:", *sorted(gone)])


def test_all_that_is_public_is_listed():
    added = surface() - set(LISTING.read_text().splitlines())
    assert not added, "\n".join([f"Hide these, or add them to {LISTING.name}:", *sorted(added)])
