//! Colourings that come from a pattern, from a greedy rule, or from a search among symmetric ones.

use super::{ColouringKind, symmetric, tidy};
use crate::Error;
use crate::adapter::Session;
use crate::graph::{Board, Piece};
use crate::queens::periodic::{period, periodic_colour};
use crate::queens::question::{Groups, Known, Query, Rules};

/// The colouring with the fewest colours among those that are tried.
pub(super) fn best(query: &Query, session: &mut Session) -> Result<Known, Error> {
    let graph = &query.graph;
    let any_size = Query::new(graph.clone(), None);
    let enough = query.size.unwrap_or(0).max(graph.large_clique().len());
    let patterned = graph.board().map(pattern);
    let mut best =
        patterned.filter(|known| ColouringKind.score(&any_size, &known.groups).is_some());
    if let Some(known) = best.take_if(|known| known.groups.len() <= enough) {
        return Ok(known);
    }
    let mut colours = vec![0; graph.vertex_count()];
    for (vertex, colour) in graph.greedy_colours() {
        if let Err(stopped) = query.heed() {
            return best.ok_or(stopped);
        }
        colours[vertex] = colour;
    }
    let greedy = known(by_colour(colours), "a greedy construction");
    let best = best.filter(|known| known.groups.len() <= greedy.groups.len()).unwrap_or(greedy);
    if best.groups.len() <= enough || query.size.is_some_and(|size| size != enough) {
        return Ok(best);
    }
    let found = match query.techniques.colouring_search {
        Some(search) => search(graph, session),
        None => symmetric::search(query),
    };
    Ok(match found {
        Ok(Some(groups)) => known(groups, "a search among symmetric colourings"),
        // The session will notice the stop, and report this colouring.
        Ok(None) | Err(Error::Stopped { .. }) => best,
        Err(error) => return Err(error),
    })
}

fn known(groups: Groups, source: &str) -> Known {
    Known { groups: tidy(groups), note: format!("the colouring comes from {source}") }
}

fn by_colour(colours: Vec<usize>) -> Groups {
    let mut groups = vec![Vec::new(); colours.iter().max().map_or(0, |most| most + 1)];
    for (vertex, colour) in colours.into_iter().enumerate() {
        groups[colour].push(vertex);
    }
    groups
}

/// A colouring that is proper on a flat board, and on some that wrap.
fn pattern(board: Board) -> Known {
    let colours = (0..board.squares()).map(|v| periodic_colour(board, v)).collect();
    let source = match board.piece() {
        Piece::Queen => {
            format!("the cyclic construction, 2 * row + column modulo {}", period(board))
        }
        _ => "a periodic construction".into(),
    };
    known(by_colour(colours), &source)
}
