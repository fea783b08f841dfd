//! Finding the automorphisms of a graph, by individualisation and refinement (McKay).
//!
//! A *first path* singles out one vertex after another, the *base*, until each has a cell of its own.
//! Then, from the deepest level up, each other vertex of a base point's cell is tried in its place.
//! A path that leaves the same traces suggests a permutation, which is checked edge by edge. So every
//! generator is sound, and when the budget runs out, those found so far make a subgroup.

use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use super::graph::Graph;
use super::group::{Group, Link, add_orbit};
use super::partition::Partition;
use crate::work::WorkBudget;

/// The work of setting up a vertex, of checking an edge, and of a step round an orbit.
const VERTEX_WORK: usize = 64;
const CHECK_WORK: usize = 4;
const ORBIT_WORK: usize = 16;

/// One choice of the first path.
struct Level {
    cell: u32,
    base: u32,
    /// The partition before the choice, and the trace after it.
    mark: usize,
    trace: Range<usize>,
}

/// One choice of another path.
struct Attempt {
    vertex: u32,
    mark: usize,
    /// The vertices that are left to try instead. They are listed once the first has failed.
    others: Option<Vec<u32>>,
}

struct Search<'g> {
    graph: &'g Graph,
    partition: Partition<'g>,
    levels: Vec<Level>,
    trace: Vec<u64>,
    /// The row at the end of the first path.
    first: Vec<u32>,
    group: Group,
}

/// The automorphisms that fix the `pinned` vertex, or a subgroup of them if the budget runs out.
pub(crate) fn detect(graph: &Graph, pinned: Option<u32>, budget: &mut WorkBudget<'_>) -> Group {
    let mut partition = Partition::new(graph, &[]);
    if let Some(vertex) = pinned {
        partition.single_out(vertex);
    }
    keeping(graph, partition, budget)
}

/// The same for those that keep each cell of a partition.
pub(super) fn keeping<'g>(
    graph: &'g Graph,
    partition: Partition<'g>,
    budget: &mut WorkBudget<'_>,
) -> Group {
    let mut search = Search {
        graph,
        partition,
        levels: Vec::new(),
        trace: Vec::new(),
        first: Vec::new(),
        group: Group::default(),
    };
    let is_whole = search.first_path(budget).and_then(|()| search.climb(budget)).is_some();
    Group { is_whole, ..search.group }
}

impl Search<'_> {
    fn first_path(&mut self, budget: &mut WorkBudget<'_>) -> Option<()> {
        let Search { graph, partition, levels, trace, .. } = self;
        budget.spend(VERTEX_WORK * graph.vertices())?;
        partition.refine(|_| true, budget)?;
        while let Some(cell) = partition.target() {
            budget.spend(CHECK_WORK * (graph.vertices() - graph.options()))?;
            let base = partition.cell(cell)[0];
            let mark = partition.mark();
            let start = trace.len();
            partition.single_out(base);
            let record = |step| {
                trace.push(step);
                true
            };
            partition.refine(record, budget)?;
            levels.push(Level { cell, base, mark, trace: start..trace.len() });
        }
        self.first.clone_from(&partition.row);
        Some(())
    }

    /// Finds the orbit of each base point under the automorphisms that fix those before it.
    fn climb(&mut self, budget: &mut WorkBudget<'_>) -> Option<()> {
        for depth in (0..self.levels.len()).rev() {
            let Level { cell, base, mark, .. } = self.levels[depth];
            self.partition.undo_to(mark);
            let mut orbit = HashSet::from_iter([base]);
            let mut failed = HashSet::new();
            for vertex in self.partition.cell(cell).to_vec() {
                if orbit.contains(&vertex) || failed.contains(&vertex) {
                    continue;
                }
                let found = self.map_to(depth, vertex, budget)?;
                self.partition.undo_to(mark);
                let Group { generators, links, .. } = &mut self.group;
                let Some(generator) = found else {
                    add_orbit(&mut failed, vertex, generators);
                    continue;
                };
                generators.push(generator);
                orbit.clear();
                add_orbit(&mut orbit, base, generators);
                links.pop_if(|link| link.base == base);
                links.push(Link { base, orbit: orbit.len() as u32, generators: generators.len() });
                budget.spend(ORBIT_WORK * orbit.len() * generators.len())?;
                budget.hold(size_of::<u32>() * generators.len() * self.first.len())?;
            }
        }
        Some(())
    }

    /// An automorphism that fixes the base points above this depth and takes its own to `vertex`. The result
    /// is `None` if the budget ran out, and `Some(None)` if there is none.
    fn map_to(
        &mut self,
        depth: usize,
        vertex: u32,
        budget: &mut WorkBudget,
    ) -> Option<Option<Vec<u32>>> {
        let mut path =
            vec![Attempt { vertex, mark: self.partition.mark(), others: Some(Vec::new()) }];
        while let Some(last) = path.last() {
            let level = &self.levels[depth + path.len() - 1];
            let mut steps = self.trace[level.trace.clone()].iter();
            self.partition.single_out(last.vertex);
            if self.partition.refine(|step| steps.next() == Some(&step), budget)?
                && steps.len() == 0
            {
                if let Some(&Level { cell, base, .. }) = self.levels.get(depth + path.len()) {
                    let stays = self.partition.cell_of(base) == cell;
                    let vertex = if stays { base } else { self.partition.cell(cell)[0] };
                    path.push(Attempt { vertex, mark: self.partition.mark(), others: None });
                    continue;
                }
                budget.spend(CHECK_WORK * (self.graph.size() + 2 * self.first.len()))?;
                let mut map = vec![0; self.first.len()];
                for (&v, &w) in self.first.iter().zip(&self.partition.row) {
                    map[v as usize] = w;
                }
                if is_automorphism(self.graph, &map) {
                    return Some(Some(map));
                }
            }
            while let Some(Attempt { vertex, mark, others }) = path.pop() {
                self.partition.undo_to(mark);
                let mut others = others.or_else(|| self.others(vertex, &path, budget))?;
                if let Some(vertex) = others.pop() {
                    path.push(Attempt { vertex, mark, others: Some(others) });
                    break;
                }
            }
        }
        Some(None)
    }

    /// The rest of a failed vertex's cell, less those that a known automorphism shows to be alike.
    fn others(
        &self,
        failed: u32,
        path: &[Attempt],
        budget: &mut WorkBudget<'_>,
    ) -> Option<Vec<u32>> {
        let fixes = |map: &&Vec<u32>| path.iter().all(|at| map[at.vertex as usize] == at.vertex);
        let generators: Vec<_> = self.group.generators.iter().filter(fixes).collect();
        let cell = self.partition.cell(self.partition.cell_of(failed));
        let mut seen = HashSet::new();
        budget.spend(ORBIT_WORK * (cell.len() + path.len()) * (self.group.generators.len() + 1))?;
        add_orbit(&mut seen, failed, &generators);
        let is_new = |&vertex: &u32| {
            let before = seen.len();
            add_orbit(&mut seen, vertex, &generators);
            seen.len() > before
        };
        Some(cell.iter().copied().filter(is_new).collect())
    }
}

/// Whether a permutation keeps every class and every edge.
fn is_automorphism(graph: &Graph, map: &[u32]) -> bool {
    let mut marks = vec![u32::MAX; map.len()];
    (0..).zip(map).filter(|&(vertex, &image)| vertex != image).all(|(vertex, &image)| {
        let ours = graph.neighbours(vertex);
        let theirs = graph.neighbours(image);
        for &other in theirs {
            marks[other as usize] = vertex;
        }
        graph.classes[vertex as usize] == graph.classes[image as usize]
            && ours.len() == theirs.len()
            && ours.iter().all(|&other| marks[map[other as usize] as usize] == vertex)
    })
}
