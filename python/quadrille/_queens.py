"""The questions about queens, and other pieces, on a board."""

from collections.abc import Iterable, Iterator

from . import _native, _numbers
from ._native import Placement

Board = int | tuple[int, int]
"""The side of a square board, or its rows and columns."""


class Question:
    """A question about a board. With a size it is about the placements of that size, and without one about
    the optimal placements. Squares are given and forbidden by name, as in "a1"."""

    def __init__(
        self,
        kind: str,
        flags: dict[str, bool],
        board: Board,
        size: int | None,
        piece: str,
        torus: bool,
        given: Iterable[str] = (),
        forbid: Iterable[str] = (),
    ) -> None:
        rows, columns = _numbers.wholes(board if isinstance(board, tuple) else (board, board), "a side")
        place = (rows, columns, piece, torus)
        size = None if size is None else _numbers.whole(size, "the size")
        squares = [[names] if isinstance(names, str) else list(names) for names in (given, forbid)]
        set_flags = [flag for flag, is_set in flags.items() if is_set]
        self._all, self._classes = (
            _native.Question(kind, set_flags, place, (size, squares[0], squares[1], classes))
            for classes in (False, True)
        )

    def first(self, *, time_limit: float | None = None, threads: int | None = None) -> Placement | None:
        """One placement, or None if there is none."""
        return self._all.first(_numbers.terms(time_limit, threads))

    def optimum(self, *, time_limit: float | None = None, threads: int | None = None) -> int | None:
        """The value of that placement: without a size, the proved optimum."""
        placement = self.first(time_limit=time_limit, threads=threads)
        return None if placement is None else placement.value

    def count(
        self, *, up_to_symmetry: bool = False, time_limit: float | None = None, threads: int | None = None
    ) -> int:
        """The number of placements, or of their classes under the board's rotations and reflections."""
        return (self._classes if up_to_symmetry else self._all).count(_numbers.terms(time_limit, threads))

    def solutions(
        self, *, up_to_symmetry: bool = False, time_limit: float | None = None, threads: int | None = 1
    ) -> Iterator[Placement]:
        """The placements, or one of each class, as they are asked for."""
        return (self._classes if up_to_symmetry else self._all).solutions(_numbers.terms(time_limit, threads))

    def sample(
        self, draws: int, *, seed: int = 0, time_limit: float | None = None, threads: int | None = None
    ) -> list[Placement]:
        """Placements that are drawn uniformly and independently."""
        return self._all.sample(_numbers.whole(draws, "draws"), _numbers.terms(time_limit, threads, seed))


def independence(
    board: Board,
    *,
    size: int | None = None,
    maximal: bool = False,
    piece: str = "queen",
    torus: bool = False,
    given: Iterable[str] = (),
    forbid: Iterable[str] = (),
) -> Question:
    """The most pieces of which none attacks another. To a `maximal` set none can be added."""
    return Question("independence", {"maximal": maximal}, board, size, piece, torus, given, forbid)


def domination(
    board: Board,
    *,
    size: int | None = None,
    independent: bool = False,
    total: bool = False,
    connected: bool = False,
    minimal: bool = False,
    piece: str = "queen",
    torus: bool = False,
    given: Iterable[str] = (),
    forbid: Iterable[str] = (),
) -> Question:
    """The fewest pieces that attack or occupy every square.

    They may also have to be `independent`; to be attacked themselves (`total`); to be `connected`; or to have
    none to spare (`minimal`).
    """
    return Question(
        "domination",
        {"independent": independent, "total": total, "connected": connected, "minimal": minimal},
        board,
        size,
        piece,
        torus,
        given,
        forbid,
    )


def irredundance(
    board: Board,
    *,
    size: int | None = None,
    maximal: bool = False,
    piece: str = "queen",
    torus: bool = False,
    given: Iterable[str] = (),
    forbid: Iterable[str] = (),
) -> Question:
    """The most pieces that each have a square which no other attacks or occupies."""
    return Question("irredundance", {"maximal": maximal}, board, size, piece, torus, given, forbid)


def colouring(
    board: Board,
    *,
    size: int | None = None,
    piece: str = "queen",
    torus: bool = False,
) -> Question:
    """The fewest colours, or at most `size`, with which no square attacks its own colour."""
    return Question("colouring", {}, board, size, piece, torus)


def armies(
    board: Board,
    *,
    size: int | None = None,
    piece: str = "queen",
    torus: bool = False,
    given: Iterable[str] = (),
    forbid: Iterable[str] = (),
) -> Question:
    """The largest equal armies, white and black, of which neither attacks the other."""
    return Question("armies", {}, board, size, piece, torus, given, forbid)
