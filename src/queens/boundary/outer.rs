//! The outer boundary by costs: domination in which a vertex may be skipped.
//!
//! Each vertex is covered by a piece on it or next to it, or else by its skip, which carries the
//! cost. A skip and a piece disagree on the colour of any line that they share, so a set of pieces
//! has exactly one set of skips.

use std::sync::Arc;

use super::{outside, size, sum_of_largest};
use crate::Error;
use crate::graph::Graph;
use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Hook, HookMaker, Label, Plan, Purpose, Query, check_size};

/// On a larger graph there is no hook, whose table is quadratic.
const HOOKED_VERTICES: usize = 4096;

/// The problem whose cost, with the plan's offset, is the outer boundary. Its hook serves the
/// search for the greatest.
pub(super) fn encode(query: &Query, purpose: Purpose) -> Result<Plan, Error> {
    let mut plan = with_skips(query, -1)?;
    plan.offset = outside(query) as i64;
    if purpose != Purpose::Export && query.graph.vertex_count() <= HOOKED_VERTICES {
        let reach = Arc::new(Reach::new(&query.graph, query.allowed(), size(query)));
        plan.hook = Some(("largest gains", Box::new(move || hook(reach.clone()))));
    }
    Ok(plan)
}

/// The same as [`with_skips`], with a hook for the search that spares the most.
pub(super) fn sparing(query: &Query, cost: i64) -> Result<Plan, Error> {
    let plan = with_skips(query, cost)?;
    let outside = outside(query) as i64;
    let reach = Arc::new(Reach::new(&query.graph, query.allowed(), size(query)));
    let hook: HookMaker = Box::new(move || sparing_hook(reach.clone(), cost));
    let first = vec![Label::new("size", 0)];
    Ok(Plan {
        hook: Some(("least gains", hook)),
        first,
        offset: if cost < 0 { outside } else { 0 },
        ..plan
    })
}

/// A piece that would leave too few vertices unattacked is ruled out.
fn sparing_hook(reach: Arc<Reach>, cost: i64) -> Hook {
    let mut covered = vec![0u64; reach.words];
    Box::new(move |node| {
        covered.fill(0);
        for set in node.chosen().filter_map(|option| reach.of(option)) {
            for (covered, set) in covered.iter_mut().zip(set) {
                *covered |= set;
            }
        }
        let admits = |set: &[u64]| {
            let held: u32 =
                set.iter().zip(&covered).map(|(set, old)| (set | old).count_ones()).sum();
            node.admits(cost * (reach.vertices as i64 - i64::from(held)))
        };
        for o in node.live().filter(|&o| reach.of(o).is_some_and(|set| !admits(set))) {
            node.rule_out(o);
        }
        !admits(&covered)
    })
}

/// The problem in which each unattacked vertex has this cost. The options are the pieces, in
/// order, and then the skips.
pub(super) fn with_skips(query: &Query, cost: i64) -> Result<Plan, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    let covers = 2 * graph.edge_count() + 5 * vertices as u64;
    check_size(0, 0, covers)?;
    let lines = Cliques::new(graph, query.cliques());
    let items = (2 * vertices + lines.len() + 1) as u64;
    let mut draft = query.draft(items, 2 * vertices as u64, covers + 2 * lines.entries())?;

    let budget = Label::new("size", 0);
    let cover = |vertex| Label::new("vertex", vertex);
    let lone = |vertex: usize| {
        lines.through(vertex).next().is_none().then_some(Label::new("lone", vertex))
    };
    draft.primary_times([budget], size(query)).primary_times((0..vertices).map(cover), 1..);
    draft.secondary(Label::range("line", lines.len()).chain((0..vertices).filter_map(lone)));
    let paint =
        |vertex: usize, colour| lines.through(vertex).map(move |l| (Label::new("line", l), colour));
    for vertex in 0..vertices {
        if let Some(piece) = query.place(&mut draft, vertex, 0)? {
            let covered = graph.closed_neighbours(vertex).map(cover);
            piece.items([budget]).items(covered.chain(lone(vertex))).colours(paint(vertex, 0));
        }
    }
    for vertex in 0..vertices {
        let skip = draft.option(Choice::helper("skip").at(vertex), [cover(vertex)]);
        skip.items(lone(vertex)).colours(paint(vertex, 1)).cost(cost);
    }
    Plan::new(draft)
}

/// What each piece covers.
struct Reach {
    vertices: usize,
    size: usize,
    words: usize,
    /// By option: a set of vertices, in this many words.
    sets: Vec<u64>,
}

impl Reach {
    fn new(graph: &Graph, pieces: impl Iterator<Item = usize>, size: usize) -> Reach {
        let vertices = graph.vertex_count();
        let mut sets = Vec::new();
        let words = vertices.div_ceil(64);
        for piece in pieces {
            let start = sets.len();
            sets.resize(start + words, 0);
            for v in graph.closed_neighbours(piece) {
                sets[start + v / 64] |= 1 << (v % 64);
            }
        }
        Reach { vertices, size, words, sets }
    }

    /// What an option covers, if it is a piece.
    fn of(&self, option: usize) -> Option<&[u64]> {
        self.sets.get(option * self.words..(option + 1) * self.words)
    }
}

/// The r pieces still to come cover no more than the r largest gains, and no skipped vertex.
fn hook(reach: Arc<Reach>) -> Hook {
    let mut covered = vec![0u64; reach.words];
    let mut gains = Vec::new();
    Box::new(move |node| {
        covered.fill(0);
        let mut placed = 0;
        for set in node.chosen().filter_map(|option| reach.of(option)) {
            for (covered, set) in covered.iter_mut().zip(set) {
                *covered |= set;
            }
            placed += 1;
        }
        let gain = |set: &[u64]| -> i64 {
            set.iter().zip(&covered).map(|(set, old)| i64::from((set & !old).count_ones())).sum()
        };
        gains.clear();
        gains.extend(node.live().filter_map(|option| reach.of(option)).map(gain));
        let Some(gained) = sum_of_largest(&mut gains, reach.size - placed) else { return true };
        let covered: i64 = covered.iter().map(|word| i64::from(word.count_ones())).sum();
        let skipped = (node.chosen().len() - placed) as i64;
        !node.admits(-skipped.max(reach.vertices as i64 - covered - gained))
    })
}
