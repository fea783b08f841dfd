//! Following ranks down the tree by exact counts, to cubes whose graphs are small.

use super::{Batch, Ranks, count, swept};
use crate::Count;
use crate::engine::{Branching, Decision, Links};
use crate::solver::api::Error;
use crate::solver::goals::alike::Alike;
use crate::solver::goals::graph;
use crate::solver::query::Query;
use crate::solver::session::Session;

pub(super) struct Descent<'d, 'p> {
    pub query: &'d Query<'p>,
    /// The highest oriented cost of a solution.
    pub limit: i128,
    /// The most solutions of a cube that is listed.
    pub listed: u64,
}

/// A cube in which some draws fall.
struct Branch {
    /// It is made of this many decisions of the path, and then this one.
    depth: usize,
    decision: Option<Decision>,
    total: Count,
    ranks: Ranks,
    /// The bits of the last total above it for which a sweep was tried.
    tried: usize,
    /// Whether symmetry was found in the cube above it.
    may_be_symmetric: bool,
}

impl Descent<'_, '_> {
    /// Puts the solution of each rank in its place, unless the session is stopped.
    pub fn pick(
        &self,
        session: &mut Session,
        total: Count,
        ranks: Ranks,
        batch: &mut Batch,
    ) -> Result<(), Error> {
        let mut links = Links::new(self.query.model, &self.query.guide);
        links.follow(self.query.root().steps());
        let floor = links.depth();
        let mut path = Vec::new();
        let tried = total.bits();
        let root = Branch { depth: 0, decision: None, total, ranks, tried, may_be_symmetric: true };
        let mut branches = vec![root];
        while session.account.check().is_none()
            && let Some(mut branch) = branches.pop()
        {
            path.truncate(branch.depth);
            links.undo_to(floor + branch.depth);
            if let Some(decision) = branch.decision {
                links.apply(decision);
                path.push(decision);
            }
            let decisions = next_decisions(&mut links, &mut path, self.query);
            let cube = self.query.narrowed(path.iter().copied());
            let mut small = None;
            if branch.total <= self.listed {
                small = graph::by_list(&cube, session, self.limit, usize::MAX)?;
            } else if 4 * branch.total.bits() <= 3 * branch.tried {
                branch.tried = branch.total.bits();
                small = swept(&cube, session, self.limit);
            }
            let Some(graph) = small else {
                branch.depth = path.len();
                self.split(session, (&cube, &links), &decisions, branch, &mut branches)?;
                continue;
            };
            for (rank, place) in branch.ranks {
                if session.account.check().is_none() {
                    graph.counts.unrank(&graph.dag, rank, &mut batch[place]);
                }
            }
        }
        Ok(())
    }

    /// Shares the draws of a cube out among decisions that partition its solutions.
    fn split(
        &self,
        session: &mut Session,
        (cube, links): (&Query<'_>, &Links<'_>),
        decisions: &[Decision],
        parent: Branch,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Error> {
        let alike = parent.may_be_symmetric.then(|| Alike::find(cube, session, links));
        let alike = alike.flatten();
        let standing_for = |decision| match (decision, &alike) {
            (Decision::In(option), Some(alike)) => {
                Decision::In(alike.representatives[option as usize])
            }
            _ => decision,
        };
        // The count of each decision that stands for others, and the solutions not yet shared out.
        let mut known: Vec<(Decision, Count)> = Vec::new();
        let mut rest = parent.total;
        let mut ranks = parent.ranks;
        for (place, &decision) in decisions.iter().enumerate() {
            let same = standing_for(decision);
            let later = &decisions[place..];
            let total = if later.iter().all(|&other| standing_for(other) == same) {
                rest.divided_by(&(later.len() as u64).into())
            } else if let Some((_, total)) = known.iter().find(|(other, _)| *other == same) {
                total.clone()
            } else {
                let Some(total) = count(&cube.narrowed([decision]), session, self.limit)? else {
                    break;
                };
                known.push((same, total.clone()));
                total
            };
            rest = rest.checked_sub(&total).unwrap_or_default();
            let mut inside = Ranks::new();
            for (rank, place) in std::mem::take(&mut ranks) {
                match rank.checked_sub(&total) {
                    None => inside.push((rank, place)),
                    Some(rank) => ranks.push((rank, place)),
                }
            }
            if !inside.is_empty() {
                branches.push(Branch {
                    depth: parent.depth,
                    decision: Some(decision),
                    total,
                    ranks: inside,
                    tried: parent.tried,
                    may_be_symmetric: alike.is_some(),
                });
            }
            if ranks.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

/// Makes the forced moves, and gives decisions of which each solution obeys just one.
fn next_decisions(
    links: &mut Links<'_>,
    path: &mut Vec<Decision>,
    query: &Query<'_>,
) -> Vec<Decision> {
    loop {
        let (item, degree) = match links.least_degree() {
            Branching::Item { item, degree } => (item, degree),
            Branching::Free(option) => return vec![Decision::In(option), Decision::Out(option)],
            Branching::Dead(_) | Branching::Leaf => return Vec::new(),
        };
        let options: Vec<Decision> = links.column(item).map(Decision::In).collect();
        let room = query.model.items[item as usize].after(links.used()[item as usize]).room;
        match degree {
            1 => {
                links.apply(options[0]);
                path.push(options[0]);
            }
            _ if room == 1 => return options,
            _ => return vec![options[0], options[0].opposite()],
        }
    }
}
