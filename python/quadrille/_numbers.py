"""Checks of the numbers that users give, with errors that say which one is wrong."""

import operator
from collections.abc import Iterable
from typing import Any

Bounds = int | range | tuple[int, int | None]
"""How many times: `2`, `(1, 3)` with both ends, `(1, None)` for one or more, or a `range`."""

LARGEST = 2**63 - 1


def whole(value: Any, what: str, least: int = 0) -> int:
    """The value, if it is a whole number from `least` to 2**63 - 1. A float will do if it is exact."""
    try:
        number = operator.index(value)
    except TypeError:
        if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
            raise TypeError(f"{what} must be a whole number, and is {value!r}") from None
        if not (abs(value) < 2**53 and value == int(value)):
            raise ValueError(f"{what} must be a whole number, and is {value!r}") from None
        number = int(value)
    if not least <= number <= LARGEST:
        raise ValueError(f"{what} must be from {least} to 2**63 - 1, and is {number}")
    return number


def wholes(values: Iterable[Any], what: str, least: int = 0) -> list[int]:
    numbers = list(values)
    for place, value in enumerate(numbers):
        if type(value) is not int or not least <= value <= LARGEST:
            numbers[place] = whole(value, what, least)
    return numbers


def costs(values: Iterable[Any]) -> list[int]:
    return wholes(values, "a cost", -LARGEST)


def bounds(value: Bounds, what: str) -> tuple[int, int | None]:
    """The least and the most."""
    ends: tuple[int, int | None]
    if isinstance(value, range):
        if value.step != 1:
            raise ValueError(f"{what} cannot have gaps, as {value} has")
        ends = (value.start, value.stop - 1)
    elif isinstance(value, tuple | list):
        if len(value) != 2:
            raise ValueError(f"{what} must be a number, or a least and a most, and are {value!r}")
        ends = (value[0], value[1])
    else:
        ends = (value, whole(value, what))
    least, most = whole(ends[0], what), None if ends[1] is None else whole(ends[1], what)
    if most is not None and most < least:
        raise ValueError(f"{what} are backwards: {value!r}")
    return least, most


def terms(
    time_limit: float | None, threads: int | None, seed: int = 0
) -> tuple[float | None, int | None, int]:
    """How a search is to run."""
    return (
        time_limit,
        None if threads is None else whole(threads, "threads", 1),
        seed and whole(seed, "the seed"),
    )
