//! `n` colours for queens on `n` by `n`, among the colourings that a symmetry fixes (Vasquez and Vimont).
//!
//! Both mirrors, one mirror or the half turn map each colour to another, so only a quarter or a half of the
//! colours are searched for. Each is a set of `n` queens that meets each orbit of squares at most once.
//!
//! Such sets are far too many to list, and most keep off the long diagonals, which a colouring must fill. So the
//! first colours are sets that take as much as they can from the fullest diagonals. Once the sets that fit in
//! what is left are few, they are listed, and an exact cover by them is the rest. Failure proves nothing.

use std::ops::{ControlFlow, RangeInclusive};

use crate::adapter::Limits;
use crate::graph::{Piece, Topology};
use crate::queens::cliques::Cliques;
use crate::queens::question::{Groups, Query};
use crate::{Builder, Error, Goal, Problem, Report, Settings};

const SIDES: RangeInclusive<usize> = 12..=40;

/// The tries, and the most sets that each lists.
const TRIES: u64 = 6;
const MOST_SETS: u64 = 160_000;

/// The nodes for picking one set, for listing, and for the cover.
const PICK_NODES: u64 = 2000;
const LIST_NODES: u64 = 100_000_000;
const COVER_NODES: u64 = 20_000_000;

/// How near to the best a picked set must be.
const GAP: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    Line(usize),
    Orbit(usize),
}

struct Colouring {
    side: usize,
    /// The symmetries, each as whether it mirrors the rows and the columns.
    group: &'static [[bool; 2]],
    lines: Cliques,
    colours: Groups,
    is_free: Vec<bool>,
    limits: Limits,
    seed: u64,
}

pub(super) fn search(query: &Query) -> Result<Option<Groups>, Error> {
    let Some(board) = query.graph.board() else { return Ok(None) };
    let side = board.rows();
    if (board.piece(), board.topology(), board.columns()) != (Piece::Queen, Topology::Flat, side)
        || !SIDES.contains(&side)
    {
        return Ok(None);
    }
    let group: &[_] = match side % 4 {
        0 => &[[false, false], [true, false], [false, true], [true, true]],
        2 => &[[false, false], [true, false]],
        _ => &[[false, false], [true, true]],
    };
    for seed in 0..TRIES {
        let lines = Cliques::new(&query.graph, query.graph.cliques());
        let limits = query.limits.clone();
        let mut colouring = Colouring {
            side,
            group,
            lines,
            colours: Vec::new(),
            is_free: vec![true; side * side],
            limits,
            seed,
        };
        if colouring.complete()? {
            return Ok(Some(colouring.colours));
        }
    }
    Ok(None)
}

impl Colouring {
    fn complete(&mut self) -> Result<bool, Error> {
        let mut sets = Vec::new();
        // The colour of the central square is its own image.
        while !(self.colours.len() % 2 == self.side % 2
            && self.are_few()
            && self.list(&mut sets)?)
        {
            let problem = self.sets()?;
            let solver = problem.solver().maximise().with(self.settings(PICK_NODES).gap(GAP));
            let report = self.paid(solver.solve(Goal::First)?)?;
            let Some(set) = report.solution() else { return Ok(false) };
            self.add(&Vec::from_iter(set.payloads().flatten().copied()));
        }
        let mut builder = Builder::new();
        builder.primary((0..self.is_free.len()).filter(|&v| self.is_free[v] && self.orbit(v) == v));
        for set in &sets {
            builder.option(set, set.iter().map(|&square| self.orbit(square)));
        }
        let cover = builder.build()?;
        let report =
            self.paid(cover.solver().with(self.settings(COVER_NODES)).solve(Goal::First)?)?;
        for set in report.solution().into_iter().flat_map(|cover| cover.payloads()) {
            self.add(set);
        }
        Ok(report.solution().is_some())
    }

    /// Whether listing is worth a try. There are about (0.143 n)^n sets of n queens (Simkin), and ten to
    /// a few hundred times that with the colours that are left in the place of the first n.
    fn are_few(&self) -> bool {
        let each = 0.143 * (self.side - self.colours.len()) as f64;
        (0..self.side).fold(10.0, |sets, _| sets * each) < MOST_SETS as f64
    }

    /// Lists one set for each choice of orbits, and says whether those are all.
    fn list(&mut self, sets: &mut Vec<Vec<usize>>) -> Result<bool, Error> {
        let problem = self.sets()?;
        let settings = self.settings(LIST_NODES).solution_limit(MOST_SETS);
        let solver = problem.solver().with(settings);
        let mut seen = std::collections::HashSet::new();
        sets.clear();
        let report = solver.visit(|found| {
            let set: Vec<usize> = found.payloads().flatten().copied().collect();
            let mut orbits: Vec<usize> = set.iter().map(|&square| self.orbit(square)).collect();
            orbits.sort_unstable();
            if seen.insert(orbits) {
                sets.push(set);
            }
            ControlFlow::Continue(())
        })?;
        Ok(self.paid(report)?.is_complete())
    }

    /// The problem whose solutions are the sets that could be the next colour. A square is worth more, the
    /// fuller its lines are.
    fn sets(&self) -> Result<Problem<Item, Vec<usize>>, Error> {
        let free =
            |line: &Vec<u32>| line.iter().filter(|&&square| self.is_free[square as usize]).count();
        let loads: Vec<usize> = self.lines.members.iter().map(free).collect();
        let left = self.side - self.colours.len();
        let is_central = self.colours.len() % 2 != self.side % 2;
        let mut builder = Builder::new();
        for (line, &load) in loads.iter().enumerate() {
            if load >= left {
                builder.primary([Item::Line(line)])
            } else {
                builder.secondary([Item::Line(line)])
            };
        }
        builder.secondary((0..self.is_free.len()).map(Item::Orbit));
        for square in (0..self.is_free.len()).filter(|&square| self.is_free[square]) {
            let mut squares = if is_central { self.images(square).collect() } else { vec![square] };
            squares.dedup();
            let lines = || squares.iter().flat_map(|&square| self.lines.through(square));
            let worth: usize = lines()
                .filter(|&line| line >= 2 * self.side)
                .map(|l| 100 * loads[l].pow(2) / left.pow(2))
                .sum();
            let noise = (square as u64 + 1)
                .wrapping_mul(2 * self.seed + 1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                >> 62;
            if squares.is_sorted()
                && lines().all(|line| lines().filter(|&other| other == line).count() == 1)
            {
                let option = builder.option(squares.clone(), lines().map(Item::Line));
                option.items([Item::Orbit(self.orbit(square))]).cost(worth as i64 + noise as i64);
            }
        }
        Ok(builder.build()?)
    }

    fn images(&self, square: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let at = [square / self.side, square % self.side];
        self.group.iter().map(move |mirrors| {
            let [row, column] =
                [0, 1].map(|axis| if mirrors[axis] { side - 1 - at[axis] } else { at[axis] });
            row * side + column
        })
    }

    fn orbit(&self, square: usize) -> usize {
        self.images(square).fold(square, usize::min)
    }

    /// Makes colours of a set and its images.
    fn add(&mut self, set: &[usize]) {
        for motion in 0..self.group.len() {
            let image: Vec<usize> =
                set.iter().filter_map(|&square| self.images(square).nth(motion)).collect();
            if self.is_free[image[0]] {
                for &square in &image {
                    self.is_free[square] = false;
                }
                self.colours.push(image);
            }
        }
    }

    /// Every run of a checkpoint does this anew, and alike, so these are no searches of the session.
    fn settings(&self, nodes: u64) -> Settings {
        self.limits.apply(Settings::new().threads(1).node_limit(nodes))
    }

    fn paid<S>(&mut self, report: Report<S>) -> Result<Report<S>, Error> {
        self.limits.spend(report.nodes()).map(|()| report)
    }
}
