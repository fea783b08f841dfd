//! Graphs in the DIMACS colouring format (`.col`).

use std::io::Read;

use super::ReadError;
use super::error::quote;
use super::input::{Lines, is_comment, natural, words};
use crate::graph::Graph;
use crate::limits;

/// A file may list each edge in both directions.
const MOST_LINES: usize = 2 * limits::EDGES;

/// The `p` line.
#[derive(Clone, Copy)]
struct Header {
    line: usize,
    vertices: usize,
    edges: usize,
}

/// Reads a graph in the DIMACS colouring format (`.col`). The file's vertex 1 is vertex 0.
///
/// ```
/// let path = quadrille::format::read_dimacs("p edge 3 2\ne 1 2\ne 2 3\n".as_bytes())?;
/// assert_eq!(path.edges().collect::<Vec<_>>(), [(0, 1), (1, 2)]);
/// # Ok::<(), quadrille::format::ReadError>(())
/// ```
///
/// # Errors
/// If the text is not such a graph, is cut short or is past the [`limits`], or if reading fails.
pub fn read_dimacs(source: impl Read) -> Result<Graph, ReadError> {
    let (vertices, edges) = read_edges(source)?;
    let edges = edges.into_iter().map(|(u, v)| (u as usize, v as usize));
    Graph::from_edges(vertices, edges).map_err(ReadError::whole)
}

/// Reads the number of vertices, and the edges: distinct pairs `u < v` from 0, in ascending order.
///
/// The header must count either the `e` lines or the distinct edges. A loop is an error.
fn read_edges(mut source: impl Read) -> Result<(usize, Vec<(u32, u32)>), ReadError> {
    let mut lines = Lines::new(&mut source);
    let mut header: Option<Header> = None;
    let mut edges = Vec::new();
    while let Some((line, text)) = lines.next()? {
        let mut words = words(text).take_while(|w| !is_comment(w) && !w.starts_with(['#', '%']));
        let fail = |cause: &str| Err(ReadError::at(line, cause));
        match (words.next(), header) {
            // An `n` line gives a vertex a weight, which is no part of the graph.
            (None | Some("n" | "N"), _) => {}
            (Some(word), _) if word.starts_with(['c', 'C']) => {}
            (Some("p" | "P"), None) => {
                header = Some(read_header(line, words).map_err(|e| ReadError::at(line, e))?);
            }
            (Some("p" | "P"), Some(_)) => return fail("there is a second `p` line"),
            (Some("e" | "E"), None) => return fail("an edge comes before `p edge VERTICES EDGES`"),
            (Some("e" | "E"), Some(_)) if edges.len() == MOST_LINES => return fail(&too_many()),
            (Some("e" | "E"), Some(header)) => {
                edges.push(read_edge(words, header.vertices).map_err(|e| ReadError::at(line, e))?);
            }
            (Some(word), _) => {
                return fail(&format!("a line begins with `c`, `p` or `e`, not {}", quote(word)));
            }
        }
    }
    let header = header.ok_or(ReadError::whole("there is no line `p edge VERTICES EDGES`"))?;
    let listed = edges.len();
    edges.sort_unstable();
    edges.dedup();
    if header.edges != listed && header.edges != edges.len() {
        let advice = if listed < header.edges { "it is cut short, or " } else { "" };
        let cause = format!(
            "the header promises {} edges, but the file lists {listed}: {advice}the header is wrong",
            header.edges
        );
        return Err(ReadError::at(header.line, cause));
    }
    if edges.len() > limits::EDGES {
        return Err(ReadError::at(header.line, too_many()));
    }
    Ok((header.vertices, edges))
}

fn too_many() -> String {
    format!("the graph has more than {} edges, which is the limit", limits::EDGES)
}

fn read_header<'a>(
    line: usize,
    mut words: impl Iterator<Item = &'a str>,
) -> Result<Header, String> {
    let kind = words.next().map(str::to_ascii_lowercase);
    let sizes = (words.next().and_then(natural), words.next().and_then(natural), words.next());
    let (Some("edge" | "edges" | "col"), (Some(vertices), Some(edges), None)) =
        (kind.as_deref(), sizes)
    else {
        return Err("the header should read `p edge VERTICES EDGES`".into());
    };
    if vertices == 0 {
        return Err("a graph needs at least one vertex".into());
    }
    if vertices > limits::VERTICES {
        let limit = limits::VERTICES;
        return Err(format!("the graph has more than {limit} vertices, which is the limit"));
    }
    if edges > MOST_LINES {
        return Err(too_many());
    }
    Ok(Header { line, vertices, edges })
}

fn read_edge<'a>(
    mut words: impl Iterator<Item = &'a str>,
    vertices: usize,
) -> Result<(u32, u32), String> {
    let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
        return Err("an edge should read `e VERTEX VERTEX`".into());
    };
    let vertex = |word| match natural(word) {
        Some(number) if (1..=vertices).contains(&number) => Ok(number as u32 - 1),
        _ => Err(format!("{} is not a vertex: they run from 1 to {vertices}", quote(word))),
    };
    match (vertex(first)?, vertex(second)?) {
        (u, v) if u == v => Err(format!("vertex {} is joined to itself; remove the loop", u + 1)),
        (u, v) => Ok((u.min(v), u.max(v))),
    }
}

#[cfg(test)]
mod tests {
    use super::read_edges;

    #[test]
    fn edges_may_be_listed_once_or_both_ways() {
        for text in [
            "c a path\np edge 4 2\ne 3 2\ne 1 2",
            "p col 4 4\r\ne 1 2\r\ne 2 1\r\n\r\ne 2 3\r\ne 3 2\r\n",
            "\u{FEFF}p edge 4 2\nn 1 9\ne\t1\t2 // first\ne 2 1\n# note\ne 2 3\ne 3 2\n",
        ] {
            assert_eq!(read_edges(text.as_bytes()).unwrap(), (4, vec![(0, 1), (1, 2)]));
        }
    }

    #[test]
    fn mistakes_have_a_line_and_a_cause() {
        for (text, line, cause) in [
            ("c nothing\n", None, "no line `p edge"),
            ("e 1 2\n", Some(1), "before"),
            ("p edge 0 0\n", Some(1), "at least one vertex"),
            ("p cnf 2 1\n", Some(1), "should read"),
            ("p edge 4000000000 1\n", Some(1), "limit"),
            ("p edge 5 99999999999999999999999\n", Some(1), "limit"),
            ("p edge 3 2\ne 1 2\n", Some(1), "cut short"),
            ("p edge 3 1\ne 1 2\ne 1 3\n", Some(1), "lists 2"),
            ("p edge 3 1\np edge 3 1\n", Some(2), "second"),
            ("p edge 3 1\ne 0 1\n", Some(2), "from 1 to 3"),
            ("p edge 3 1\ne 1 4\n", Some(2), "from 1 to 3"),
            ("p edge 3 1\ne 2 2\n", Some(2), "itself"),
            ("p edge 3 1\ne 2\n", Some(2), "should read"),
            ("p edge 3 1\n1 2\n", Some(2), "begins with"),
        ] {
            let error = read_edges(text.as_bytes()).unwrap_err();
            assert!(error.line() == line && error.message().contains(cause), "{text:?}: {error}");
        }
    }
}
