//! Peaceable armies: white and black pieces, none of which attacks the other colour.

mod ainley;
mod construct;
mod cut;
mod lines;
mod pieces;
#[cfg(test)]
mod tests;
mod vertices;

use cut::Cut;
pub(super) use pieces::Second;

#[cfg(feature = "proof")]
use super::question::definition;
use super::question::{
    Choice, Groups, Kind, Known, Levels, Plan, Purpose, Query, Question, Relabelling, Rules, gather,
};
use crate::Error;
use crate::adapter::{Ladder, Sense, Session};
use crate::graph::{Graph, GraphError, Picture, Piece};

/// Peaceable armies: white and black pieces, none of which attacks the other colour.
///
/// The armies are equal, unless [`black`](Armies::black) fixes Black's. The size, and the value, is
/// that of White's; without a size it is made as large as possible. A placement has two groups,
/// White's and then Black's. A given square holds a piece of either colour.
///
/// ```
/// use quadrille::graph::Board;
/// use quadrille::queens::Armies;
///
/// let armies = Armies::new(Board::square(8)?);
/// assert_eq!(armies.optimum()?, Some(9));
/// assert_eq!(armies.up_to_symmetry().count()?, 71);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[doc(alias = "peaceable")]
pub type Armies = Question<ArmiesKind>;

/// The [`Kind`] of [`Armies`].
#[derive(Clone, Debug)]
pub struct ArmiesKind {
    black: Option<usize>,
}

impl Kind for ArmiesKind {}

impl Armies {
    /// Asks for the largest equal armies on a board or a graph.
    pub fn new(graph: impl Into<Graph>) -> Armies {
        Question::of(graph.into(), ArmiesKind { black: None })
    }

    /// Gives Black exactly this many pieces, whatever White has.
    ///
    /// Swapping the colours then counts as a symmetry only if the size is set to the same number.
    pub fn black(self, pieces: usize) -> Armies {
        self.amend(|kind| kind.black = Some(pieces))
    }
}

impl ArmiesKind {
    /// Cuts two armies down to the sizes asked for, or else to the best that they can give.
    fn trim(&self, query: &Query, mut armies: Groups) -> Groups {
        let most = self.black.map_or(armies[1].len(), |_| usize::MAX).min(armies[0].len());
        let white = query.size.unwrap_or(most);
        armies[0].truncate(white);
        armies[1].truncate(self.black.unwrap_or(white));
        armies
    }
}

impl Rules for ArmiesKind {
    fn subject(&self) -> String {
        self.black.map_or("armies".into(), |black| format!("armies black={black}"))
    }

    fn version(&self) -> u32 {
        2
    }

    fn relabelling(&self, query: &Query) -> Relabelling {
        let are_equal = self.black.is_none() || self.black == query.size;
        if are_equal { Relabelling::Swap } else { Relabelling::None }
    }

    fn levels(&self, query: &Query) -> Result<Levels, Error> {
        if let Some(size) = query.size {
            return Ok(Levels::Fixed(size));
        }
        let room = query.allowed().count();
        let (bound, why) = match (self.black, query.graph.board().map(|board| board.piece())) {
            (Some(black), _) => (room.saturating_sub(black), None),
            // With r of the m rows and c of the n columns, WB <= r(m - r) c(n - c) <= (mn / 4)^2.
            (None, Some(Piece::Queen | Piece::Rook)) => {
                let why =
                    "armies that share no row or column fill at most a quarter of the board each";
                (query.graph.vertex_count() / 4, Some(why.into()))
            }
            (None, _) => (room / 2, None),
        };
        // Small armies may have too few pieces for the given squares, where larger ones do not.
        let climbs = query.given.is_empty();
        Ok(Levels::Ladder(Ladder::new(Sense::Most, bound, 0).climbing(climbs).because(why)))
    }

    fn encode(&self, query: &Query, white: usize, purpose: Purpose) -> Result<Plan, Error> {
        let black = self.black.unwrap_or(white);
        let mut plan = encode(query, [white, black], Second::Pieces, purpose)?;
        if self.relabelling(query) == Relabelling::Swap {
            plan.swaps.push(|choice| match choice.role {
                vertices::EMPTY => choice.clone(),
                _ => choice.clone().tagged(1 - choice.tag as usize),
            });
        }
        Ok(plan)
    }

    fn construct(&self, query: &Query, _: &mut Session) -> Result<Option<Known>, Error> {
        let known = construct::best(query, self.black);
        Ok(known.map(|known| Known { groups: self.trim(query, known.groups), ..known }))
    }

    fn decode(&self, query: &Query, choices: &[&Choice]) -> Groups {
        match lines::decode(query.graph.vertex_count(), choices) {
            Some(armies) => self.trim(query, armies),
            None => gather(choices, 2),
        }
    }

    #[cfg(feature = "proof")]
    fn define(&self, query: &Query, _: usize) -> Result<definition::Definition, Error> {
        definition::armies(query, self.black)
    }

    #[cfg(feature = "proof")]
    fn least_groups(&self) -> usize {
        2
    }

    fn score(&self, query: &Query, groups: &[Vec<usize>]) -> Option<i64> {
        let [white, black] = groups else { return None };
        let valid = query.size.is_none_or(|size| size == white.len())
            && black.len() == self.black.unwrap_or(white.len())
            && are_at_peace(&query.graph, white, black);
        valid.then_some(white.len() as i64)
    }

    fn picture(&self, graph: &Graph, groups: &[Vec<usize>]) -> Result<Picture, GraphError> {
        Picture::armies(graph, &groups[0], &groups[1])
    }
}

/// The best encoding of two armies for a purpose.
pub(super) fn encode(
    query: &Query,
    sizes: [usize; 2],
    second: Second,
    purpose: Purpose,
) -> Result<Plan, Error> {
    let bounded = query.graph.board().filter(|&board| Cut::fits(board));
    match (purpose, bounded) {
        (Purpose::Exists, Some(board)) if query.is_free() => lines::encode(query, board, sizes),
        (Purpose::Export, _) => pieces::encode(query, sizes, second, None),
        _ if second == Second::Pieces && vertices::suits(&query.graph) => {
            vertices::encode(query, sizes)
        }
        _ => pieces::encode(query, sizes, second, bounded),
    }
}

/// The first army of a solution of [`encode`], which has this many pieces.
pub(super) fn first_army(query: &Query, size: usize, choices: &[&Choice]) -> Groups {
    let armies = lines::decode(query.graph.vertex_count(), choices);
    let mut armies = armies.unwrap_or_else(|| gather(choices, 1));
    armies.truncate(1);
    armies[0].truncate(size);
    armies
}

/// Whether no edge joins two sorted sets of vertices.
fn are_at_peace(graph: &Graph, white: &[usize], black: &[usize]) -> bool {
    if white.len().saturating_mul(black.len()) <= 64 * graph.vertex_count() {
        return white.iter().all(|&w| black.iter().all(|&b| !graph.is_adjacent(w, b)));
    }
    // Large armies have too many pairs.
    let meets = |army: &[usize], line: &[u32]| {
        line.iter().any(|&vertex| army.binary_search(&(vertex as usize)).is_ok())
    };
    graph.cliques().iter().all(|line| !(meets(white, line) && meets(black, line)))
}
