import doctest
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import quadrille

ROOT = Path(__file__).parents[2]


def test_the_queen_questions_have_their_known_answers():
    assert quadrille.domination(8, size=5).count() == 4860
    assert quadrille.domination(8, independent=True).count(up_to_symmetry=True) == 91
    assert len(set(quadrille.independence(8).solutions())) == 92
    assert quadrille.independence((4, 6), piece="rook", given=["a1"]).count() == 60
    assert quadrille.colouring(6).optimum() == 7
    assert quadrille.irredundance(4).optimum() == 4
    assert [len(army) for army in quadrille.armies(6).first().groups] == [5, 5]
    assert quadrille.independence(8, size=8, torus=True).first() is None


def test_tilings_have_their_known_counts():
    assert quadrille.tile("3x3x3", "soma").count(up_to_symmetry=True) == 240
    assert quadrille.tile((8, 8), ["###"], copies="any", empty=1).count() == 1424
    strip = quadrille.tile("####\n####", {"D": "##"}, copies=4, placed=[("D", [(0, 0), (1, 0)])])
    assert [tiling.placements[0] for tiling in strip.solutions()] == [("D", [(0, 0), (1, 0)])] * 3
    assert "areas do not agree" in str(quadrille.tile((7, 9), "pentominoes").explain())


def test_answers_show_as_pictures():
    mutilated = quadrille.tile(".###\n####\n####\n###.", "dominoes", copies="any")
    for answer in [
        quadrille.domination(5).first(),
        quadrille.tile((3, 20), "pentominoes").first(),
        mutilated.explain(),
    ]:
        assert ElementTree.fromstring(answer._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_programs_of_the_manual_run(page):
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert programs
    exec("\n".join(programs), {})


def test_the_docstring_is_right():
    assert doctest.testmod(quadrille) == (0, 4)


def test_a_path_is_a_file_of_pictures(tmp_path):
    (tmp_path / "region").write_text("####\r\n####\r\n", "utf-16")
    (tmp_path / "pieces").write_text("L: 2\n#..\n###\n")
    assert quadrille.tile(tmp_path / "region", tmp_path / "pieces").count() == 2
    assert quadrille.tile("3 x 20", "pentominoes").count() == 8


@pytest.mark.parametrize(
    ("region", "pieces", "error"),
    [
        ("region.txt", "soma", ValueError),
        ((2, 4), "pieces.txt", ValueError),
        ((6, 10), "pentominoes ", ValueError),
        ((2, 4), {"L": ["#..", "###"]}, TypeError),
        (["###", "###"], "dominoes", TypeError),
        (4, "dominoes", TypeError),
    ],
)
def test_what_is_no_picture_is_not_read_as_one(region, pieces, error):
    with pytest.raises(error):
        quadrille.tile(region, pieces)
