"""Packing shapes into a region."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from . import _native, _numbers
from ._native import Tiling
from ._numbers import Bounds


@dataclass(frozen=True)
class Obstacle:
    """Why there is no tiling. It prints with the region, and shows as a picture in a notebook."""

    text: str
    svg: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


class Puzzle:
    """A region and its pieces. It comes from `tile`."""

    def __init__(self, native: _native.Packing) -> None:
        self._native = native

    def first(self, *, time_limit: float | None = None, threads: int | None = None) -> Tiling | None:
        """One tiling, or None if there is none."""
        return self._native.first(_numbers.terms(time_limit, threads))

    def count(
        self, *, up_to_symmetry: bool = False, time_limit: float | None = None, threads: int | None = None
    ) -> int:
        """The number of tilings, or of their classes under the region's rotations and reflections."""
        return self._native.count(up_to_symmetry, _numbers.terms(time_limit, threads))

    def solutions(
        self, *, up_to_symmetry: bool = False, time_limit: float | None = None, threads: int | None = 1
    ) -> Iterator[Tiling]:
        """The tilings, or one of each class, as they are asked for."""
        return self._native.solutions(up_to_symmetry, _numbers.terms(time_limit, threads))

    def sample(
        self, draws: int, *, seed: int = 0, time_limit: float | None = None, threads: int | None = None
    ) -> list[Tiling]:
        """Tilings that are drawn uniformly and independently."""
        return self._native.sample(_numbers.whole(draws, "draws"), _numbers.terms(time_limit, threads, seed))

    def explain(self, *, time_limit: float | None = None, threads: int | None = None) -> Obstacle | None:
        """Why there is no tiling, or None if there is one."""
        why = self._native.explain(_numbers.terms(time_limit, threads))
        return None if why is None else Obstacle(*why)


def tile(
    region: str | tuple[int, ...] | os.PathLike[str],
    pieces: str | Mapping[str, str] | Iterable[str] | os.PathLike[str],
    *,
    copies: Bounds | str = 1,
    one_sided: bool = False,
    empty: Bounds | str = 0,
    placed: Iterable[tuple[str, Iterable[tuple[int, ...]]]] = (),
) -> Puzzle:
    """The puzzle of filling a region with pieces.

    The region is `(rows, columns)`, `(rows, columns, layers)`, the same as in "6x10", or a picture. In a
    picture a dot or a space is empty, any other character is a cell, and a line of dashes parts two layers.

    The pieces are "dominoes", "trominoes", "tetrominoes", "pentominoes", "hexominoes" or "soma"; or pictures:
    in a list, in a dict by name, or in one text and parted by blank lines. Each has `copies`, such as `2`,
    `(0, 1)` or "any", unless a line `NAME: COPIES` stands above its picture. `empty` cells are left
    uncovered. `placed` lays pieces in advance, each as its name and its cells.

    A file of pictures is given as a `pathlib.Path`.
    """
    laid = [(name, [_triple(cell, "a cell", 0) for cell in cells]) for name, cells in placed]
    rules = (_copies(copies, "the copies"), one_sided, _copies(empty, "the empty cells"), laid)
    return Puzzle(_native.Packing(_region(region), _pieces(pieces), rules))


def _region(region: object) -> bytes | tuple[int, int, int]:
    if isinstance(region, os.PathLike):
        return Path(region).read_bytes()
    if isinstance(region, tuple | list) and not any(isinstance(side, str) for side in region):
        return _triple(region, "the region's sides", 1)
    if isinstance(region, str) and re.fullmatch(r"\s*\d+(\s*[xX*\u00d7]\s*\d+)+\s*", region):
        return _triple(list(map(int, re.findall(r"\d+", region))), "the region's sides", 1)
    return _picture(region, 'a region is (6, 10), "6x10", a picture in one text, or a Path').encode()


def _pieces(pieces: object) -> bytes:
    rule = f"pieces are pictures, each in one text; a Path; or one of {', '.join(_native.Packing.NAMES)}"
    if isinstance(pieces, os.PathLike):
        return Path(pieces).read_bytes()
    if isinstance(pieces, str) and pieces in _native.Packing.NAMES:
        return pieces.encode()
    if isinstance(pieces, Mapping):
        pictures = [f"{name}:\n{_picture(picture, rule)}" for name, picture in pieces.items()]
    elif isinstance(pieces, Iterable) and not isinstance(pieces, str):
        pictures = [_picture(picture, rule) for picture in pieces]
    else:
        pictures = [_picture(pieces, rule)]
    return "\n\n".join(pictures).encode()


def _picture(text: object, rule: str) -> str:
    """One line of different characters is more likely a name than a picture."""
    if not isinstance(text, str):
        raise TypeError(f"{rule}, and not {text!r}")
    if len(text.strip().splitlines()) == 1 and len(set(text.strip()) - set(". ")) > 1:
        raise ValueError(f"{rule}, and not {text!r}")
    return text


def _copies(value: Bounds | str, what: str) -> tuple[int, int | None]:
    if value == "any":
        return 0, None
    if isinstance(value, str):
        raise ValueError(f'{what} must be a number, a least and a most, or "any", and are {value!r}')
    return _numbers.bounds(value, what)


def _triple(values: Iterable[int], what: str, last: int) -> tuple[int, int, int]:
    numbers = _numbers.wholes(values, what)
    if len(numbers) not in (2, 3):
        raise ValueError(f"{what} must be two or three numbers: {values!r}")
    return numbers[0], numbers[1], [*numbers, last][2]
