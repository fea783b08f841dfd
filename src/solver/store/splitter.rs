//! The fixed splitter, which cuts a search into pieces for shards and for symmetry.
//!
//! It does not learn, and asks neither the hook nor the engine, so every machine cuts alike. On the
//! way it breaks the symmetry, after Gent and Smith's symmetry breaking during search. An element
//! of the group is *tied* at a node while a solution there might have an earlier image under it
//! (see `query::group`). Where a tied element would take a solution into an earlier branch, the option
//! that would do so is excluded.
//!
//! Stored shards depend on every rule here. There are two versions, which differ in how the pieces
//! are dealt out. Splitter 1 cuts the whole tree and deals the pieces in turn. Splitter 2 lays the
//! tree out along a line, which is dealt out in equal *cells*, so a shard can skip the subtrees that
//! meet none of its own.

use std::ops::Range;

use crate::Count;
use crate::engine::{Branching, Cube, Decision, Links, Step, Ties};
use crate::solver::api::Shard;
use crate::solver::limits::Limits;
use crate::solver::query::{Group, Query};

/// Each shard gets at least about this many pieces, so that their sizes average out.
const PIECES_PER_SHARD: usize = 256;
const MOST_PIECES: usize = 1 << 22;
/// Splitting ends when a shard's pieces hold this many steps, which bounds their memory.
const MOST_STEPS: usize = 1 << 22;

/// Splitter 2: the length of the line, the cells of each shard, and the longest path that is split.
const LINE: u64 = 1 << 62;
const CELLS_PER_SHARD: u64 = 64;
const LONGEST_PATH: usize = 1 << 14;

/// An element, and how many steps of the path are known to agree with their images under it.
#[derive(Clone, Copy)]
struct Tie {
    element: u32,
    agreed: usize,
}

pub(in crate::solver) struct Splitter<'a> {
    query: &'a Query<'a>,
    group: Option<&'a Group>,
    shard: Shard,
    /// In splitter 2: the length of a cell.
    cell: Option<u64>,
    limits: &'a Limits,
    links: Links<'a>,
    path: Vec<Step>,
    weight: Option<Count>,
    /// A node is split if its share of the tree is above this, when it is tied and when it is not.
    tied_share: f64,
    free_share: f64,
    /// This shard's pieces, the number of all pieces, and the steps that those may still hold.
    pieces: Vec<Cube>,
    cut: u64,
    steps_left: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(
        query: &'a Query<'a>,
        group: Option<&'a Group>,
        shard: Option<Shard>,
        version: u32,
        limits: &'a Limits,
        tied_share: Option<f64>,
    ) -> Splitter<'a> {
        let cells = shard.filter(|_| version > 1).map(|shard| CELLS_PER_SHARD * shard.parts as u64);
        let pieces = shard.filter(|_| cells.is_none());
        let pieces = pieces.map_or(1, |shard| (PIECES_PER_SHARD * shard.parts).min(MOST_PIECES));
        let shard = shard.unwrap_or(Shard { part: 1, parts: 1 });
        // A larger group has more to gain from going deeper.
        let order = group.map_or(1, Group::order) as f64;
        let usual = 1.0 / (order.powi(4) / 8.0).clamp(16.0, 32768.0);
        let free_share = 1.0 / pieces as f64;
        Splitter {
            query,
            group,
            shard,
            cell: cells.map(|cells| LINE / cells),
            limits,
            links: Links::new(query.model, &query.guide),
            path: Vec::new(),
            weight: None,
            tied_share: tied_share.unwrap_or(usual).min(free_share),
            free_share,
            pieces: Vec::new(),
            cut: 0,
            steps_left: MOST_STEPS.saturating_mul(shard.parts).min(u32::MAX as usize),
        }
    }

    /// This shard's pieces of some cubes, whose masses add up to 1, or `None` if a limit was
    /// reached. The first piece is last.
    pub fn pieces(mut self, roots: &[Cube]) -> Option<Vec<Cube>> {
        let mut start = 0;
        for root in roots.iter().rev() {
            let end = start + (root.mass * LINE as f64) as u64;
            self.retreat(0);
            self.weight.clone_from(&root.weight);
            if root.decisions().all(|decision| self.push(Step::forced(decision))) {
                let members = self.group.map_or(&[][..], Group::members);
                let agreed = self.path.len();
                let ties = members.iter().map(|&element| Tie { element, agreed }).collect();
                self.split(root.mass, start..end, ties)?;
            }
            start = end;
        }
        let total: f64 = self.pieces.iter().map(Cube::remaining).sum();
        for piece in &mut self.pieces {
            piece.mass /= total;
        }
        self.pieces.reverse();
        Some(self.pieces)
    }

    /// Cuts up a node, which has this share of the tree and this stretch of the line. It recurses
    /// only into a branch of at most half its share.
    fn split(&mut self, mut share: f64, mut line: Range<u64>, mut ties: Vec<Tie>) -> Option<()> {
        while self.limits.reached().is_none() {
            if !self.meets(&line) || !self.break_ties(&mut ties) {
                return Some(());
            }
            let is_small = self.is_small(share, &line, &ties);
            let (option, degree) = match self.links.least_degree() {
                Branching::Dead(_) => return Some(()),
                _ if is_small => return self.emit(share, line.start, &ties),
                Branching::Item { item, degree } => (self.widest(item), degree),
                Branching::Free(option) => (option, 2),
                Branching::Leaf => return self.emit(share, line.start, &ties),
            };
            if degree > 1 {
                // Below the projected options, two branches could hold the same solution.
                if !self.query.guide.shows(option) {
                    return self.emit(share, line.start, &ties);
                }
                let inside = line.start..line.start + (line.end - line.start) / u64::from(degree);
                line.start = inside.end;
                if self.meets(&inside) {
                    let depth = self.path.len();
                    self.push(Step::forced(Decision::In(option)));
                    self.split(share / f64::from(degree), inside, ties.clone())?;
                    self.retreat(depth);
                }
                share -= share / f64::from(degree);
            }
            self.push(Step::forced(if degree > 1 { Decision::Out } else { Decision::In }(option)));
        }
        None
    }

    /// Whether a node is split no further.
    fn is_small(&self, share: f64, line: &Range<u64>, ties: &[Tie]) -> bool {
        let is_small = share <= if ties.is_empty() { self.free_share } else { self.tied_share };
        let Some(cell) = self.cell else { return is_small || self.steps_left == 0 };
        let is_in_one_cell = line.start / cell == line.end / cell;
        is_small && (is_in_one_cell || line.end - line.start <= cell / 4)
            || self.path.len() > LONGEST_PATH
    }

    /// Whether a piece of this shard may start on this stretch, its end included.
    fn meets(&self, line: &Range<u64>) -> bool {
        self.cell.is_none_or(|cell| {
            let first = line.start / cell;
            let last = line.end / cell;
            let parts = self.shard.parts as u64;
            let own = |round| round * parts + self.place(round);
            (first / parts..=last / parts).any(|round| (first..=last).contains(&own(round)))
        })
    }

    /// Where in a round of dealing this shard's turn comes. Each round starts one shard further on,
    /// lest a period of the tree favour one.
    fn place(&self, round: u64) -> u64 {
        let part = self.shard.part as u64;
        let parts = self.shard.parts as u64;
        (part - 1 + parts - round % parts) % parts
    }

    /// Moves each tie along the path. If the result is false, no solution here is canonical.
    fn break_ties(&mut self, ties: &mut Vec<Tie>) -> bool {
        let Some(group) = self.group else { return true };
        let mut depth = usize::MAX;
        let mut canonical = true;
        while canonical && std::mem::replace(&mut depth, self.path.len()) != depth {
            ties.retain_mut(|tie| {
                let map = group.element(tie.element);
                while let Some(step) = self.path.get(tie.agreed).filter(|_| canonical) {
                    match step.decision {
                        Decision::In(option) if self.query.guide.shows(option) => {
                            let image = map[option as usize];
                            if !self.links.is_chosen(image) {
                                return self.links.is_live(image);
                            }
                        }
                        Decision::Out(option) if self.query.guide.shows(option) => {
                            let image = map[option as usize];
                            canonical = !self.links.is_chosen(image);
                            if self.links.is_live(image) {
                                self.push(Step::forced(Decision::Out(image)));
                            }
                        }
                        _ => {}
                    }
                    tie.agreed += 1;
                }
                true
            });
        }
        canonical
    }

    /// The least of an item's live options that cover the most unmet items.
    fn widest(&self, item: u32) -> u32 {
        let is_unmet = |entry: &&crate::problem::Entry| self.links.need(entry.item) > 0;
        let gain = |option| self.query.model.row(option).iter().filter(is_unmet).count();
        let options = self.links.column(item);
        options.min_by_key(|&option| (std::cmp::Reverse(gain(option)), option)).unwrap_or_default()
    }

    fn push(&mut self, step: Step) -> bool {
        self.path.push(step);
        self.links.apply(step.decision)
    }

    fn retreat(&mut self, depth: usize) {
        self.path.truncate(depth);
        self.links.undo_to(depth);
    }

    fn emit(&mut self, share: f64, start: u64, ties: &[Tie]) -> Option<()> {
        let turn = self.cell.map_or(self.cut, |cell| start / cell);
        let parts = self.shard.parts as u64;
        if turn % parts == self.place(turn / parts) {
            let elements = ties.iter().map(|tie| tie.element).collect();
            let ties = Ties { prefix: if ties.is_empty() { 0 } else { self.path.len() }, elements };
            let mut piece = Cube::new(self.path.clone(), share, ties);
            piece.weight.clone_from(&self.weight);
            self.pieces.push(piece);
        }
        self.cut += 1;
        self.steps_left = self.steps_left.saturating_sub(self.path.len() + ties.len() / 4);
        Some(())
    }
}
