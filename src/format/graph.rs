//! Graphs in the DIMACS colouring format (`.col`) and in PACE's (`.gr`).

use std::io::Read;

use super::error::quote;
use super::input::{Lines, bare_words, cost, natural, ordinal};
use super::loaded::Warnings;
use super::{ReadError, ReadWarning};
use crate::graph::Graph;
use crate::limits;

/// A file may list each edge in both directions.
const MOST_LINES: usize = 2 * limits::EDGES;

const HEADERS: &str = "`p edge VERTICES EDGES` or `p ds VERTICES EDGES`";

/// What the `p` line says.
#[derive(Clone, Copy, PartialEq)]
struct Header {
    /// Whether an edge has no `e` before it.
    is_pace: bool,
    vertices: usize,
    edges: usize,
}

/// Reads a [graph](crate::format#graphs) in the DIMACS colouring format (`.col`) or in PACE's
/// (`.gr`), with its vertex weights, and warnings of the loops that it leaves out. The file's vertex 1 is vertex 0.
///
/// ```
/// let (path, warnings) = quadrille::format::read_graph("p ds 3 3\n1 2\n2 2\n2 3\n".as_bytes())?;
/// assert_eq!(path.edges().collect::<Vec<_>>(), [(0, 1), (1, 2)]);
/// assert_eq!(warnings[0].to_string(), "line 3: the loop at vertex 2 is left out");
/// # Ok::<(), quadrille::format::ReadError>(())
/// ```
///
/// # Errors
/// If the text is not such a graph, is cut short or is past the [`limits`], or if reading fails.
#[doc(alias = "pace")]
pub fn read_graph(mut source: impl Read) -> Result<(Graph, Vec<ReadWarning>), ReadError> {
    read(Lines::new(&mut source)?, true)
}

/// Reads a graph as [`read_graph`] does, and skips the lines that give weights.
///
/// # Errors
/// Those of [`read_graph`].
pub fn read_unweighted_graph(
    mut source: impl Read,
) -> Result<(Graph, Vec<ReadWarning>), ReadError> {
    read(Lines::new(&mut source)?, false)
}

fn read(mut lines: Lines<'_>, is_weighted: bool) -> Result<(Graph, Vec<ReadWarning>), ReadError> {
    let mut header: Option<(usize, Header)> = None;
    let mut edges = Vec::new();
    let mut weights = Vec::new();
    let mut warnings = Warnings::default();
    while let Some((line, text)) = lines.next()? {
        let words = bare_words(text);
        let at = |cause: String| ReadError::at(line, cause);
        match (words.clone().next(), header) {
            (None, _) => {}
            (Some(word), _) if word.starts_with(['c', 'C']) => {}
            (Some("n" | "N"), _) if !is_weighted => {}
            (Some("p" | "P"), _) => {
                let this = read_header(words.skip(1)).map_err(at)?;
                let (first, known) = *header.get_or_insert((line, this));
                if known != this {
                    return Err(at(format!("this second `p` line differs from line {first}")));
                }
            }
            (Some(word), None) => {
                return Err(at(format!("{} comes before the header, {HEADERS}", quote(word))));
            }
            (Some("n" | "N"), Some((_, Header { vertices, .. }))) => {
                weights.resize(vertices, None);
                read_weight(words.skip(1), &mut weights)
                    .map_err(|cause| at(format!("{cause}; --unweighted skips the weights")))?;
            }
            _ if edges.len() == MOST_LINES => return Err(at(too_many())),
            (Some(word), Some((_, Header { is_pace, vertices, .. }))) => {
                let is_tagged = matches!(word, "e" | "E");
                if !is_tagged && !is_pace {
                    let word = quote(word);
                    return Err(at(format!("a line begins with `c`, `p`, `n` or `e`, not {word}")));
                }
                let (u, v) = read_edge(words.skip(is_tagged.into()), vertices).map_err(at)?;
                if u == v {
                    warnings.add(line, format_args!("the loop at vertex {} is left out", u + 1));
                }
                edges.push((u, v));
            }
        }
    }
    let (line, header) = header.ok_or(ReadError::whole(format!("there is no line {HEADERS}")))?;
    simplify(&mut edges, header.edges).map_err(|cause| ReadError::at(line, cause))?;
    let edges = edges.into_iter().map(|(u, v)| (u as usize, v as usize));
    let mut graph = Graph::from_edges(header.vertices, edges).map_err(ReadError::whole)?;
    if !weights.is_empty() {
        let weights = weights.into_iter().map(|weight| weight.unwrap_or(1));
        graph = graph.with_weights(weights).map_err(ReadError::whole)?;
    }
    Ok((graph, warnings.finish()))
}

fn read_weight<'a>(
    mut words: impl Iterator<Item = &'a str>,
    weights: &mut [Option<i64>],
) -> Result<(), String> {
    let (Some(vertex), Some(weight), None) = (words.next(), words.next(), words.next()) else {
        return Err("a weight should read `n VERTEX WEIGHT`".into());
    };
    let vertex = ordinal(vertex, "vertex", weights.len())? as usize;
    let weight = cost(weight)?;
    match weights[vertex].replace(weight) {
        Some(earlier) if earlier != weight => {
            Err(format!("vertex {} already has the weight {earlier}", vertex + 1))
        }
        _ => Ok(()),
    }
}

/// Drops repeats and loops. The header may count the edges with or without either.
fn simplify(edges: &mut Vec<(u32, u32)>, promised: usize) -> Result<(), String> {
    let listed = edges.len();
    let loops = edges.iter().filter(|(u, v)| u == v).count();
    edges.sort_unstable();
    edges.dedup();
    let distinct = edges.len();
    edges.retain(|(u, v)| u != v);
    if ![listed, listed - loops, distinct, edges.len()].contains(&promised) {
        let advice = if listed < promised { "it is cut short, or " } else { "" };
        return Err(format!(
            "the header promises {promised} edges, but the file lists {listed}: {advice}the header \
             is wrong"
        ));
    }
    if edges.len() > limits::EDGES { Err(too_many()) } else { Ok(()) }
}

fn too_many() -> String {
    format!("the graph has more than {} edges, which is the limit", limits::EDGES)
}

fn read_header<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Header, String> {
    let is_pace = match words.next().map(str::to_ascii_lowercase).as_deref() {
        Some("edge" | "edges" | "col") => Some(false),
        // Dominating set, treewidth, treedepth, twin-width and cluster editing.
        Some("ds" | "tw" | "td" | "tdp" | "tww" | "cep") => Some(true),
        _ => None,
    };
    let sizes = (words.next().and_then(natural), words.next().and_then(natural), words.next());
    let (Some(is_pace), (Some(vertices), Some(edges), None)) = (is_pace, sizes) else {
        return Err(format!("the header should read {HEADERS}"));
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
    Ok(Header { is_pace, vertices, edges })
}

fn read_edge<'a>(
    mut words: impl Iterator<Item = &'a str>,
    vertices: usize,
) -> Result<(u32, u32), String> {
    let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
        return Err("an edge should be two vertices, and no more".into());
    };
    let u = ordinal(first, "vertex", vertices)?;
    let v = ordinal(second, "vertex", vertices)?;
    Ok((u.min(v), u.max(v)))
}
