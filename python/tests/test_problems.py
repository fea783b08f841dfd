import itertools
import math
import random

import numpy
import pytest

import quadrille
from quadrille import Problem


def subsets(count):
    return Problem([["any"]] * count, {"any": (0, None)})


def drawn(rng):
    primary = {
        item: rng.choice([1, 1, (0, 2), (1, None), (3, 7)]) for item in ["a", (1, 2), 7][: rng.randint(1, 3)]
    }
    options = []
    for _ in range(rng.randint(1, 9)):
        option = {
            item: rng.choice([1, 1, 1, 3]) for item in rng.sample(list(primary), rng.randint(1, len(primary)))
        }
        options.append(option | {item: rng.choice([None, "red", 0]) for item in "xy" if rng.random() < 0.4})
    return options, primary, [rng.randint(-3, 9) for _ in options]


def brute_force(options, primary):
    def holds(chosen):
        for item, times in primary.items():
            least, most = times if isinstance(times, tuple) else (times, times)
            if not least <= sum(options[o].get(item, 0) for o in chosen) <= (most or math.inf):
                return False
        colours = [[options[o][item] for o in chosen if item in options[o]] for item in "xy"]
        return all(len(given) < 2 or (len(set(given)) == 1 and None not in given) for given in colours)

    sets = (itertools.combinations(range(len(options)), size) for size in range(len(options) + 1))
    return sorted(list(chosen) for chosen in itertools.chain(*sets) if holds(chosen))


@pytest.mark.parametrize("seed", range(200))
def test_every_answer_is_that_of_brute_force(seed):
    options, primary, costs = drawn(random.Random(seed))
    problem, expected = Problem(options, primary, "xy", costs), brute_force(options, primary)
    prices = sorted(sum(costs[option] for option in solution) for solution in expected)
    assert problem.count() == len(expected)
    assert sorted(problem.solutions()) == sorted(problem.diagram()) == expected
    assert problem.first() in (expected or [None])
    assert problem.is_unique() == (len(expected) == 1)
    assert problem.count(given=[0]) == sum(0 in solution for solution in expected)
    assert problem.count(forbid=[0]) == problem.diagram().forbid([0]).count()
    assert [found.cost for found in problem.best(3)] == prices[:3]
    assert [found.cost for found in problem.diagram().best(3)] == prices[:3]
    assert (problem.explain() is None) == bool(expected)
    if expected:
        assert problem.optimum(maximise=True).cost == prices[-1]
        assert all(solution in expected for solution in problem.sample(3, seed=seed))
        assert problem.violations(expected[0]) == []


def test_counts_and_ranks_have_any_size():
    assert subsets(20_000).count() == 2**20_000
    diagram = subsets(200).diagram()
    assert diagram.index(diagram[2**150]) == 2**150
    assert diagram[-1] in diagram
    assert diagram.by_size()[100] == math.comb(200, 100)
    assert diagram.marginals() == [2**199] * 200
    assert diagram.with_costs([2] * 200).by_cost()[2] == 200
    assert next(diagram.samples(weights=[0] * 200)) == []
    with pytest.raises(IndexError):
        diagram[2**200]


def test_classes_are_under_all_symmetries():
    pairs = Problem(itertools.combinations(range(6), 2))
    assert (pairs.count(), pairs.count(up_to_symmetry=True)) == (15, 1)
    assert len(list(pairs.solutions(up_to_symmetry=True))) == 1


def test_an_explanation_speaks_of_the_users_items():
    why = Problem([[who, seat] for who in "abc" for seat in (1, 2)], "abc", [1, 2]).explain()
    assert set(why.weights) == {"a", "b", "c", 1, 2}
    assert "'a', 'b', 'c'" in str(why)


@pytest.mark.parametrize("kind", [list, numpy.array, lambda rows: numpy.array(rows, bool), numpy.float32])
def test_matrices_are_lists_or_arrays(kind):
    matrix = kind([[1, 0], [0, 1], [1, 1]])
    assert sorted(Problem.from_matrix(matrix).solutions()) == [[0, 1], [2]]
    assert Problem.from_matrix(matrix, secondary=[1]).count(given=numpy.array([0])) == 1


def test_a_matrix_may_hold_amounts():
    assert Problem.from_matrix([[2], [1], [1]], times=2, amounts=True).count() == 2


def test_dlx_files_are_read(tmp_path):
    path = tmp_path / "menu.dlx"
    path.write_text("3|a b | x\na*3 x:red |2\nb x:red |7\nb x:blue\n", "utf-16")
    assert Problem.read_dlx(path).optimum() == (9, [0, 1])
    path.write_text("a\nb\n")
    with pytest.raises(ValueError, match=r"menu\.dlx: line 2: unknown item"):
        Problem.read_dlx(path)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Problem([["a", "b"]], ["a"]), "option 0 holds item 'b', which has not been declared"),
        (lambda: Problem([["a", "a"]]), "option 0 holds item 'a' twice"),
        (lambda: Problem([["a"]], ["a"], ["a"]), "declared twice"),
        (lambda: Problem([{"a": 0}]), "the amount of primary item 'a'"),
        (lambda: Problem([{"a": "red"}]), "the amount of primary item 'a'"),
        (lambda: Problem([["a"]], {"a": (2, 1)}), "backwards"),
        (lambda: Problem([["a"]], costs=[1, 2]), "1 options, and 2 costs"),
        (lambda: Problem([["a"]], costs=[0.5]), "a cost must be a whole number"),
        (lambda: Problem([1, 2]), "option 0 must be a collection"),
        (lambda: Problem.from_matrix([[1, 2]]), "row 0 has 2 in column 1"),
        (lambda: Problem.from_matrix([[1, 0], [1]]), "row 1 has 1 entries"),
        (lambda: Problem.from_matrix(numpy.ones(3)), "two dimensions"),
        (lambda: subsets(2).count(given=[2]), "there is no option 2"),
        (lambda: subsets(2).count(given=[-1]), "a given option"),
        (lambda: subsets(2).count(time_limit=-1), "time limit"),
        (lambda: quadrille.domination(8, piece="pawn"), "pawn"),
        (lambda: quadrille.domination(8, given=["z9"]), "z9"),
        (lambda: quadrille.tile((6, 10), "pentominos"), "or one of dominoes"),
        (lambda: quadrille.tile("##\n\n##", "dominoes"), "line 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
