//! Following ranks down the tree by exact counts, to subproblems that are easy.

use super::ranking::Ranking;
use crate::Count;
use crate::engine::{Branching, Decision, Links};
use crate::solver::api::Error;
use crate::solver::goals::classes;
use crate::solver::query::Query;
use crate::solver::session::Session;

/// The ranks of some draws, each with its place in their batch.
pub(super) type Ranks = Vec<(Count, usize)>;

pub(super) struct Descent<'d, 'p> {
    pub query: &'d Query<'p>,
    pub ranking: &'d Ranking,
    /// The highest oriented cost of a solution.
    pub limit: i128,
    /// The most solutions of a subproblem that is listed.
    pub listed: u64,
}

/// A subproblem in which some draws fall.
struct Branch {
    /// It is made of this many decisions of the path, and then this one.
    depth: usize,
    decision: Option<Decision>,
    /// The options before this place in the ranking are decided.
    place: usize,
    total: Count,
    ranks: Ranks,
    /// The bits of the last total above it for which layers were tried.
    tried: usize,
}

impl Descent<'_, '_> {
    /// Puts the solution of each rank in its place, unless the session is stopped.
    pub fn pick(
        &self,
        session: &mut Session,
        total: Count,
        ranks: Ranks,
        batch: &mut [Vec<u32>],
    ) -> Result<(), Error> {
        let &Descent { query, ranking, limit, listed } = self;
        let (mut links, mut path) = (Links::new(query.model, &query.guide), Vec::new());
        query.givens.iter().for_each(|&given| _ = links.apply(given));
        let (floor, tried) = (links.depth(), bits(&total));
        let mut branches = vec![Branch { depth: 0, decision: None, place: 0, total, ranks, tried }];
        while let Some(Branch { depth, decision, place, total, ranks, mut tried }) = branches.pop()
        {
            if ranks.is_empty() || session.account.check().is_some() {
                continue;
            }
            path.truncate(depth);
            links.undo_to(floor + depth);
            path.extend(decision.filter(|&decision| links.apply(decision)));
            force(&mut links, &mut path);
            let query = query.narrowed(path.iter().copied());
            let place = (place..ranking.options.len()).find(|&p| links.is_live(ranking.options[p]));
            let Some(place) = place.filter(|_| total > listed) else {
                let list = ranking.list(&query, session, limit)?;
                fill(session, ranks, batch, &|rank, options| list.unrank(rank, options));
                continue;
            };
            if 4 * bits(&total) <= 3 * tried {
                tried = bits(&total);
                if let Some((diagram, _)) = ranking.diagram(&query, session, limit) {
                    fill(session, ranks, batch, &|rank, options| diagram.unrank(rank, options));
                    continue;
                }
            }
            let decision = Decision::In(ranking.options[place]);
            let Some(with) = count(&query.narrowed([decision]), session, limit)? else { break };
            let (mut inside, mut outside) = (Vec::new(), Vec::new());
            for (rank, place) in ranks {
                match rank.checked_sub(&with) {
                    None => inside.push((rank, place)),
                    Some(rank) => outside.push((rank, place)),
                }
            }
            let (depth, without) = (path.len(), total.checked_sub(&with).unwrap_or_default());
            let sides = [(decision.opposite(), without, outside), (decision, with, inside)];
            branches.extend(sides.map(|(decision, total, ranks)| Branch {
                depth,
                decision: Some(decision),
                place: place + 1,
                total,
                ranks,
                tried,
            }));
        }
        Ok(())
    }
}

/// The count, unless the session is stopped.
pub(super) fn count(
    query: &Query<'_>,
    session: &mut Session,
    limit: i128,
) -> Result<Option<Count>, Error> {
    let report = classes::count(query, session, limit, false)?;
    Ok(report.count.filter(|_| report.stop.is_none()))
}

fn fill(
    session: &mut Session,
    ranks: Ranks,
    batch: &mut [Vec<u32>],
    unrank: &dyn Fn(&Count, &mut Vec<u32>),
) {
    for (rank, place) in ranks.into_iter().take_while(|_| session.account.check().is_none()) {
        unrank(&rank, &mut batch[place]);
    }
}

/// Makes the forced moves. They change no rank, since every solution has them.
fn force(links: &mut Links<'_>, path: &mut Vec<Decision>) {
    while let Branching::Item { item, degree: 1 } = links.least_degree() {
        let Some(forced) = links.column(item).next().map(Decision::In) else { return };
        links.apply(forced);
        path.push(forced);
    }
}

fn bits(count: &Count) -> usize {
    let limbs = count.limbs();
    64 * limbs.len() - limbs.last().map_or(0, |top| top.leading_zeros() as usize)
}
