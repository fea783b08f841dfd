"""Exact-cover problems over any hashable items."""

import os
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native, _numbers
from ._diagram import Diagram, Priced
from ._numbers import Bounds

Option = Iterable[Hashable] | Mapping[Any, Any]


@dataclass(frozen=True)
class Explanation:
    """Why there is no solution. It prints as a few lines for a person.

    It has a weight for each of its items, under which the options cannot add up to what the items need; or
    else its items and its given and forbidden options cannot be met together.
    """

    text: str
    items: list[Hashable]
    weights: dict[Hashable, int] | None
    modulus: int | None
    given: list[int]
    forbidden: list[int]

    def __str__(self) -> str:
        return self.text


class Problem:
    """Options, of which a solution takes some so that each item is held as often as it should be.

    An option is a collection of items. As a dict, it maps a primary item to its amount, which is how many
    times it holds it, and a secondary item to its colour, or to None.

    `primary` lists the items that are held exactly once, or maps each to its bounds: `2`, `(1, 3)` or
    `(1, None)`. By default they are all that are not secondary. A `secondary` item is held at most once, or
    several times in one colour. `costs` has a whole number for each option.

    A solution is an ascending list of option numbers, from 0. Each search takes the options that are `given`
    and those that it must `forbid`, so build a problem once and ask it many times.
    """

    def __init__(
        self,
        options: Iterable[Option],
        primary: Iterable[Hashable] | Mapping[Any, Bounds] | None = None,
        secondary: Iterable[Hashable] = (),
        costs: Iterable[int] | None = None,
    ) -> None:
        rows = [_entries(option, number) for number, option in enumerate(options)]
        optional = list(secondary)
        if primary is None:
            others = set(optional)
            primary = list(dict.fromkeys(item for row in rows for item, _ in row if item not in others))
        items: list[tuple[Hashable, tuple[int, int | None] | None]]
        if isinstance(primary, Mapping):
            items = [(i, _numbers.bounds(times, f"the bounds of {i!r}")) for i, times in primary.items()]
        else:
            items = [(item, (1, 1)) for item in primary]
        items += [(item, None) for item in optional]
        numbers: dict[Hashable, int] = {}
        for item, _ in items:
            if item in numbers:
                raise ValueError(f"item {item!r} is declared twice")
            numbers[item] = len(numbers)
        colours: dict[Hashable, int] = {None: 0}
        numbered = []
        for option, row in enumerate(rows):
            entries = []
            for item, value in row:
                if item not in numbers:
                    raise ValueError(f"option {option} holds item {item!r}, which has not been declared")
                if items[numbers[item]][1] is None:
                    value = colours.setdefault(value, len(colours))
                elif value is None:
                    value = 1
                else:
                    value = _numbers.whole(
                        value, f"in option {option}, the amount of primary item {item!r}", 1
                    )
                entries.append((numbers[item], value))
            numbered.append(entries)
        prices = [] if costs is None else _numbers.costs(costs)
        if costs is not None and len(prices) != len(rows):
            raise ValueError(f"there are {len(rows)} options, and {len(prices)} costs")
        self._items = list(numbers)
        self._native = _native.Problem([(repr(item), times) for item, times in items], numbered, prices)

    @classmethod
    def from_matrix(
        cls,
        matrix: Iterable[Iterable[Any]],
        *,
        secondary: Iterable[int] = (),
        times: Bounds = 1,
        amounts: bool = False,
        costs: Iterable[int] | None = None,
    ) -> "Problem":
        """The problem whose options are the rows of a 0/1 matrix, as lists or a NumPy array.

        Its items are the numbers of the columns. Each is held `times` times, unless it is `secondary`. With
        `amounts`, an entry may be any whole number.
        """
        if hasattr(matrix, "columns") or hasattr(matrix, "toarray"):
            raise TypeError("give a data frame's .to_numpy(), or a sparse matrix's .toarray()")
        shape = getattr(matrix, "shape", None)
        if shape is not None and len(shape) != 2:
            raise ValueError(f"a matrix has two dimensions, and this has {len(shape)}")
        rows = [list(row) for row in getattr(matrix, "tolist", lambda: matrix)()]
        width = shape[1] if shape else len(rows[0]) if rows else 0
        optional = _numbers.wholes(secondary, "a secondary column")
        if any(column >= width for column in optional):
            raise ValueError(f"there is no column {max(optional)}: they are {width}, numbered from 0")
        others, options = set(optional), []
        for number, row in enumerate(rows):
            if len(row) != width:
                raise ValueError(f"row {number} has {len(row)} entries, and row 0 has {width}")
            option = {column: entry for column, entry in enumerate(row) if entry != 0}
            for column, entry in option.items():
                if entry != 1 and (entry is None or not amounts or column in others):
                    raise ValueError(f"row {number} has {entry!r} in column {column}, which is not 0 or 1")
            options.append({column: None if entry == 1 else entry for column, entry in option.items()})
        return cls(
            options, {column: times for column in range(width) if column not in others}, optional, costs
        )

    @classmethod
    def read_dlx(cls, path: str | os.PathLike[str]) -> "Problem":
        """The problem in a file of Knuth's DLX text. Its items and colours are strings."""
        try:
            items, options, costs, doubts = _native.read_dlx(Path(path).read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        for doubt in doubts:
            warnings.warn(f"{path}: {doubt}", stacklevel=2)
        primary = {name: times for name, times in items if times is not None}
        rows = [
            {item: amount if item in primary else colour for item, colour, amount in row} for row in options
        ]
        return cls(rows, primary, [name for name, times in items if times is None], costs)

    def first(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> list[int] | None:
        """One solution, or None if there is none."""
        return self._native.first(_narrowing(given, forbid), _numbers.terms(time_limit, threads))

    def count(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        up_to_symmetry: bool = False,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> int:
        """The number of solutions, or of their classes under all the problem's symmetries."""
        return self._native.count(
            _narrowing(given, forbid, up_to_symmetry), _numbers.terms(time_limit, threads)
        )

    def is_unique(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> bool:
        """Whether there is exactly one solution, as a puzzle should have."""
        return self._native.is_unique(_narrowing(given, forbid), _numbers.terms(time_limit, threads))

    def solutions(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        up_to_symmetry: bool = False,
        time_limit: float | None = None,
        threads: int | None = 1,
    ) -> Iterator[list[int]]:
        """The solutions, or one of each class, as they are asked for. On one thread the order is fixed."""
        return self._native.solutions(
            _narrowing(given, forbid, up_to_symmetry), _numbers.terms(time_limit, threads)
        )

    def optimum(
        self,
        *,
        maximise: bool = False,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Priced | None:
        """A cheapest solution, or a costliest; or None if there is none."""
        found = self._native.best(1, maximise, _narrowing(given, forbid), _numbers.terms(time_limit, threads))
        return Priced(*found[0]) if found else None

    def best(
        self,
        k: int,
        *,
        maximise: bool = False,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> list[Priced]:
        """Up to `k` of the best solutions, the best first."""
        narrowing, terms = _narrowing(given, forbid), _numbers.terms(time_limit, threads)
        return [
            Priced(*found)
            for found in self._native.best(_numbers.whole(k, "k", 1), maximise, narrowing, terms)
        ]

    def sample(
        self,
        draws: int,
        *,
        seed: int = 0,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> list[list[int]]:
        """Solutions that are drawn uniformly and independently. There are none if there is no solution."""
        terms = _numbers.terms(time_limit, threads, seed)
        return self._native.sample(_numbers.whole(draws, "draws"), _narrowing(given, forbid), terms)

    def explain(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Explanation | None:
        """Why there is no solution, or None if there is one."""
        why = self._native.explain(_narrowing(given, forbid), _numbers.terms(time_limit, threads))
        if why is None:
            return None
        text, numbers, weights, modulus, held, left_out = why
        items = [self._items[number] for number in numbers]
        weighed = None if weights is None else dict(zip(items, weights, strict=True))
        return Explanation(text, items, weighed, modulus, held, left_out)

    def diagram(
        self,
        *,
        given: Iterable[int] = (),
        forbid: Iterable[int] = (),
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Diagram:
        """All the solutions at once. The problem must be narrow, or have few enough to list."""
        return Diagram(self._native.diagram(_narrowing(given, forbid), _numbers.terms(time_limit, threads)))

    def violations(self, options: Iterable[int]) -> list[str]:
        """Every reason why these options are not a solution."""
        return self._native.violations(_numbers.wholes(options, "an option"))


def _entries(option: Option, number: int) -> list[tuple[Hashable, Any]]:
    if isinstance(option, Mapping):
        return list(option.items())
    if not isinstance(option, Iterable):
        raise TypeError(f"option {number} must be a collection of items, and is {option!r}")
    return [(item, None) for item in option]


def _narrowing(
    given: Iterable[int], forbid: Iterable[int], classes: bool = False
) -> tuple[list[int], list[int], bool]:
    return _numbers.wholes(given, "a given option"), _numbers.wholes(forbid, "a forbidden option"), classes
