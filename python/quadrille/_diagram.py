"""All the solutions of a problem, as one value."""

import operator
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from . import _native, _numbers


class Priced(NamedTuple):
    """A solution, with its cost."""

    cost: int
    options: list[int]


class Diagram:
    """All the solutions of a problem, which may be vastly more than could be listed.

    It comes from `Problem.diagram`. `diagram[k]` is solution `k`, of any size, in the order of iteration.
    """

    def __init__(self, native: _native.Diagram) -> None:
        self._native = native

    def count(self) -> int:
        """The number of solutions."""
        return self._native.count()

    def given(self, options: Iterable[int]) -> "Diagram":
        """The solutions that hold all these options."""
        return Diagram(self._native.narrowed(_numbers.wholes(options, "an option"), []))

    def forbid(self, options: Iterable[int]) -> "Diagram":
        """The solutions that hold none of these options."""
        return Diagram(self._native.narrowed([], _numbers.wholes(options, "an option")))

    def with_costs(self, costs: Iterable[int]) -> "Diagram":
        """The same solutions, under a new cost for each option."""
        return Diagram(self._native.with_costs(_numbers.costs(costs)))

    def by_size(self) -> dict[int, int]:
        """The number of solutions with each number of options."""
        return dict(self._native.by_size())

    def by_cost(self) -> dict[int, int]:
        """The number of solutions of each cost."""
        return dict(self._native.by_cost())

    def marginals(self) -> list[int]:
        """By option: the number of solutions that hold it."""
        return self._native.marginals()

    def best(self, k: int) -> list[Priced]:
        """Up to `k` of the cheapest solutions, the cheapest first."""
        return [Priced(*found) for found in self._native.best(_numbers.whole(k, "k"))]

    def samples(self, *, seed: int = 0, weights: Iterable[int] | None = None) -> Iterator[list[int]]:
        """Endless independent draws: uniform, or in proportion to the product of the options' weights."""
        checked = None if weights is None else _numbers.wholes(weights, "a weight")
        return self._native.samples(checked, _numbers.whole(seed, "the seed"), (None, None, 0))

    def index(self, solution: Iterable[int]) -> int:
        """The place of a solution in the order of iteration."""
        options = _numbers.wholes(solution, "an option")
        rank = self._native.rank(options)
        if rank is None:
            raise ValueError(f"{options} is not one of the solutions")
        return rank

    def __contains__(self, solution: Iterable[int]) -> bool:
        return self._native.rank(_numbers.wholes(solution, "an option")) is not None

    def __getitem__(self, rank: int) -> list[int]:
        rank = operator.index(rank)
        place = rank + self.count() if rank < 0 else rank
        solution = self._native.nth(place) if place >= 0 else None
        if solution is None:
            raise IndexError("there are not that many solutions")
        return solution

    def __iter__(self) -> Iterator[list[int]]:
        return self._native.solutions((None, None, 0))

    def __bool__(self) -> bool:
        return self.count() > 0
