//! Small graphs, random givens, and the comparison of a question with a list of its answers.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use quadrille::graph::{Board, Graph, Piece, Topology};
use quadrille::queens::{Kind, Question};
use quadrille::{Goal, Settings};

/// A set of vertices.
pub type Set = u32;

/// A placement: its first group, and its second if it has one.
pub type Pair = [Set; 2];

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

pub fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..32).filter(move |vertex| set >> vertex & 1 == 1)
}

fn set_of(vertices: impl IntoIterator<Item = usize>) -> Set {
    vertices.into_iter().fold(0, |set, vertex| set | 1 << vertex)
}

/// All the subsets of a set with so many members.
pub fn subsets(set: Set, size: usize) -> Vec<Set> {
    if size == 0 || size > set.count_ones() as usize {
        return vec![0; usize::from(size == 0)];
    }
    let rest = set & (set - 1);
    let with = subsets(rest, size - 1).into_iter().map(|subset| subset | (set ^ rest));
    with.chain(subsets(rest, size)).collect()
}

#[derive(Debug)]
pub struct Case {
    pub graph: Graph,
    pub all: Set,
    pub near: Vec<Set>,
    pub given: Set,
    pub forbidden: Set,
}

/// Boards of every piece and topology, and random graphs: each as it is, and with givens.
pub fn cases(dice: &mut Dice) -> Vec<Case> {
    let mut graphs = Vec::new();
    for piece in [Piece::Queen, Piece::King, Piece::Rook, Piece::Bishop, Piece::Knight] {
        for topology in [Topology::Flat, Topology::Cylinder, Topology::Torus] {
            for (rows, columns) in [(1, 1), (1, 4), (2, 2), (3, 2), (3, 3), (2, 6), (4, 3), (4, 4)]
            {
                let board = Board::new(rows, columns).unwrap();
                graphs.push(Graph::from(board.with_piece(piece).with_topology(topology)));
            }
        }
    }
    for _ in 0..40 {
        let vertices = 1 + dice.below(10);
        let edges =
            (0..dice.below(3 * vertices)).map(|_| (dice.below(vertices), dice.below(vertices)));
        graphs.push(Graph::from_edges(vertices, edges).unwrap());
    }
    let mut cases = Vec::new();
    for graph in graphs {
        let mut few = || set_of((0..dice.below(4)).map(|_| dice.below(graph.vertex_count())));
        let (given, forbidden) = (few(), few());
        cases.push(Case { given, forbidden: forbidden & !given, ..Case::free(graph.clone()) });
        cases.push(Case::free(graph));
    }
    cases
}

impl Case {
    pub fn free(graph: Graph) -> Case {
        let vertices = 0..graph.vertex_count();
        let near = vertices.clone().map(|vertex| set_of(graph.neighbours(vertex))).collect();
        Case { graph, all: set_of(vertices), near, given: 0, forbidden: 0 }
    }

    /// The vertices that are neither in a set nor next to it.
    pub fn spared(&self, set: Set) -> Set {
        members(set).fold(self.all & !set, |spared, vertex| spared & !self.near[vertex])
    }

    pub fn admits(&self, pieces: Set) -> bool {
        pieces & self.given == self.given && pieces & self.forbidden == 0
    }

    /// The rotations, reflections and shifts that keep the givens, some of them more than once.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let Some(board) = self.graph.board() else { return vec![members(self.all).collect()] };
        let (rows, columns, topology) = (board.rows(), board.columns(), board.topology());
        let ups = if topology == Topology::Torus { rows } else { 1 };
        let rights = if topology == Topology::Flat { 1 } else { columns };
        let turns = if rows == columns && topology != Topology::Cylinder { 8 } else { 4 };
        let mut maps = Vec::new();
        for (turn, shift) in (0..turns).flat_map(|t| (0..ups * rights).map(move |s| (t, s))) {
            let image = |vertex| {
                let (r, c) = board.position(vertex).unwrap();
                let (r, c) = if turn & 4 == 0 { (r, c) } else { (c, r) };
                let r = if turn & 1 == 0 { r } else { rows - 1 - r };
                let c = if turn & 2 == 0 { c } else { columns - 1 - c };
                board.vertex((r + shift / rights) % rows, (c + shift % rights) % columns).unwrap()
            };
            maps.push(members(self.all).map(image).collect::<Vec<_>>());
        }
        maps.retain(|map| [self.given, self.forbidden].iter().all(|&set| moved(set, map) == set));
        maps
    }

    /// Checks the value, a witness, the count, the list and the classes of a question, whose
    /// answers are `expected`. `swaps` says whether exchanging the groups is a symmetry.
    pub fn check<K: Kind + Clone>(
        &self,
        question: Question<K>,
        value: Option<i64>,
        expected: &[Pair],
        swaps: bool,
    ) where
        Question<K>: std::fmt::Debug + Clone,
    {
        let question = question.given(members(self.given)).forbid(members(self.forbidden));
        let question = question.with(Settings::new().threads(1));
        let pair = |groups: &[Vec<usize>]| {
            [0, 1].map(|group| groups.get(group).map_or(0, |group| set_of(group.iter().copied())))
        };
        let mut expected = expected.to_vec();
        expected.sort_unstable();

        let first = question.solve(Goal::First).unwrap();
        assert!(first.is_complete());
        assert_eq!(first.value(), value, "{question:?}");
        let witness = first.solution().map(|placement| pair(placement.groups()));
        assert_eq!(witness.is_some(), value.is_some(), "{question:?}");
        assert!(witness.is_none_or(|witness| expected.contains(&witness)), "{question:?}");
        assert_eq!(question.count().unwrap(), expected.len() as u64, "{question:?}");

        let mut listed = Vec::new();
        let list = question.visit(|placement| {
            listed.push(pair(placement.groups()));
            ControlFlow::Continue(())
        });
        assert!(list.unwrap().is_complete());
        listed.sort_unstable();
        assert_eq!(listed, expected, "{question:?}");

        let maps = self.symmetries();
        let least = |pair: &Pair| {
            let images = maps.iter().map(|map| pair.map(|set| moved(set, map)));
            images.map(|[a, b]| if swaps { [a.min(b), a.max(b)] } else { [a, b] }).min()
        };
        let classes = expected.iter().map(least).collect::<BTreeSet<_>>().len() as u64;
        assert_eq!(question.clone().up_to_symmetry().count().unwrap(), classes, "{question:?}");
    }
}

fn moved(set: Set, map: &[usize]) -> Set {
    set_of(members(set).map(|vertex| map[vertex]))
}
