//! The edge boundary by costs.
//!
//! Split the edges into *lines*, which are cliques. The boundary is the sum of the members' degrees,
//! less j(j - 1) for each line with j members. So a piece costs its degree, and a line counts its
//! pieces in *steps*: step i is taken if there are more than i, and then costs -2i. The pieces and
//! the steps not taken cover the line's item a fixed number of times.

use std::cmp::Reverse;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{size, sum_of_largest};
use crate::adapter::Sense;
use crate::queens::question::{Choice, Hook, Label, Plan, Query, check_size};
use crate::sort;
use crate::{Error, Node};

/// Cliques that share no edge and cover them all. A board's symmetries keep them.
fn lines(query: &Query) -> Result<Vec<Vec<u32>>, Error> {
    let graph = &query.graph;
    let cliques = query.cliques();
    let edges = graph.edge_count();
    let pairs = |clique: &Vec<u32>| clique.len() as u64 * (clique.len() as u64 - 1) / 2;
    if cliques.iter().map(pairs).sum::<u64>() == edges {
        return Ok(cliques);
    }
    check_size(4 * edges, 4 * edges, 10 * edges)?;
    Ok(graph.edges().map(|(u, v)| vec![u as u32, v as u32]).collect())
}

/// The problem whose cost is the edge boundary, with a hook for the search in one direction.
pub(super) fn encode(query: &Query, sense: Sense) -> Result<Plan, Error> {
    let vertices = query.graph.vertex_count();
    let size = size(query);
    let lines = lines(query)?;
    let steps = |line: &[u32]| line.len().min(size);
    let total: u64 = lines.iter().map(|line| steps(line) as u64).sum();
    let crossings: u64 = lines.iter().map(|line| line.len() as u64).sum();
    let items = 2 * total + lines.len() as u64 + 1;
    let options = vertices as u64 + 2 * total;
    let mut draft = query.draft(items, options, 2 * vertices as u64 + crossings + 5 * total)?;

    let mut pieces: Vec<_> = (0..vertices).map(Piece::on).collect();
    let budget = Label::new("size", 0);
    draft.primary_times([budget], size);
    for (number, line) in lines.iter().enumerate() {
        draft.primary_times([Label::new("line", number)], steps(line));
        for &vertex in line {
            pieces[vertex as usize].lines.push(number as u32);
            pieces[vertex as usize].degree += line.len() as i64 - 1;
        }
    }
    // The most promising pieces go first, so that leaving them out soon tightens the bound.
    pieces.retain(|piece| query.allows(piece.vertex));
    sort::by_key(&mut pieces, |piece| sense.orient(piece.degree.into()));
    for piece in &pieces {
        if let Some(option) = query.place(&mut draft, piece.vertex, 0)? {
            let through = piece.lines.iter().map(|&line| Label::new("line", line as usize));
            option.items([budget]).items(through).cost(piece.degree);
        }
    }
    let mut serial = 0;
    for (number, line) in lines.iter().enumerate() {
        for step in 0..steps(line) {
            // The order items keep a step from being taken unless the one before it is.
            let before = (step > 0).then(|| Label::new("order", serial - 1));
            let after = (step + 1 < steps(line)).then_some(Label::new("order", serial));
            let own = Label::new("step", serial);
            draft.primary([own]).secondary(after);
            let choice = |role| Choice::helper(role).over(line.iter().copied()).tagged(step);
            draft.option(choice("untaken"), [own, Label::new("line", number)]).items(after);
            draft.option(choice("taken"), [own]).items(before).cost(-2 * step as i64);
            serial += 1;
        }
    }

    let mut plan = Plan::new(draft)?;
    plan.first = vec![budget];
    let pieces = Arc::<[Piece]>::from(pieces);
    let lines = lines.len();
    let make = move || -> Hook {
        let mut bound = Bound::new(pieces.clone(), lines, size);
        Box::new(move |node| !bound.best(node, sense).is_some_and(|best| node.admits(best)))
    };
    plan.hook = Some(("best margins", Box::new(make)));
    Ok(plan)
}

struct Piece {
    vertex: usize,
    degree: i64,
    lines: SmallVec<[u32; 4]>,
}

impl Piece {
    fn on(vertex: usize) -> Piece {
        Piece { vertex, degree: 0, lines: SmallVec::new() }
    }

    fn sum(&self, by_line: &[i64]) -> i64 {
        self.lines.iter().map(|&line| by_line[line as usize]).sum()
    }

    fn add(&self, by_line: &mut [i64], amount: i64) {
        for &line in &self.lines {
            by_line[line as usize] += amount;
        }
    }
}

/// A piece's *margin* is what it would add to the boundary of those chosen. The pieces still to
/// come add their margins, less 2 for each edge between two of them.
struct Bound {
    /// By option.
    pieces: Arc<[Piece]>,
    size: usize,
    /// By line: the chosen pieces, and a count of live ones.
    members: Vec<i64>,
    others: Vec<i64>,
    live: Vec<(i64, usize)>,
    gains: Vec<i64>,
}

impl Bound {
    fn new(pieces: Arc<[Piece]>, lines: usize, size: usize) -> Bound {
        let members = vec![0; lines];
        let others = vec![0; lines];
        Bound { pieces, size, members, others, live: Vec::new(), gains: Vec::new() }
    }

    /// No set below the node has a better boundary. `None` if there is no set.
    fn best(&mut self, node: &Node<'_>, sense: Sense) -> Option<i64> {
        let Bound { pieces, members, others, live, gains, .. } = self;
        let mut boundary = 0;
        let mut left = self.size;
        members.fill(0);
        for piece in node.chosen().filter_map(|option| pieces.get(option)) {
            boundary += piece.degree - 2 * piece.sum(members);
            piece.add(members, 1);
            left -= 1;
        }
        let margin = |o: usize| pieces.get(o).map(|p| (p.degree - 2 * p.sum(members), o));
        live.clear();
        live.extend(node.live().filter_map(margin));
        others.fill(0);
        gains.clear();
        if sense == Sense::Least {
            // A piece has an edge to at most all the others that are to come.
            for &(_, option) in live.iter() {
                pieces[option].add(others, 1);
            }
            gains.extend(live.iter().map(|&(margin, option)| {
                let neighbours = pieces[option].sum(others) - pieces[option].lines.len() as i64;
                neighbours.min(left as i64 - 1) - margin
            }));
            return Some(boundary - sum_of_largest(gains, left)?);
        }
        // Group the pieces by their first lines: the i-th of a group loses 2i to those before it.
        live.sort_unstable_by_key(|&(margin, _)| Reverse(margin));
        gains.extend(live.iter().map(|&(margin, option)| {
            let Some(&line) = pieces[option].lines.first() else { return margin };
            others[line as usize] += 1;
            margin - 2 * (others[line as usize] - 1)
        }));
        Some(boundary + sum_of_largest(gains, left)?)
    }
}
