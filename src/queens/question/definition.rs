//! Questions as they are defined, for a person to check by eye. These problems are what proofs are about.
//!
//! They use no trick of the encodings that are searched. Items and payloads are the sentences that the
//! formula's comments show.

use std::fmt;

use super::query::{Query, check_size};
use super::terms::Choice;
use crate::adapter::Sense;
use crate::graph::Graph;
use crate::{Bounds, Builder, Error, Problem};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Sentence(String);

pub(crate) struct Meaning {
    pub choice: Choice,
    sentence: Sentence,
}

type Draft = Builder<Sentence, Meaning, usize>;

pub(crate) struct Definition {
    pub problem: Problem<Sentence, Meaning, usize>,
    pub sense: Option<Sense>,
    pub given: Vec<usize>,
    pub forbidden: Vec<usize>,
}

/// What a set of pieces must do.
#[derive(Clone, Copy)]
pub(crate) struct SetRules {
    pub is_independent: bool,
    pub dominates: bool,
    /// Whether a piece does not dominate its own vertex.
    pub is_total: bool,
    pub sense: Sense,
}

/// Option `v` puts a piece on vertex `v`.
pub(crate) fn set(query: &Query, rules: SetRules) -> Result<Definition, Error> {
    let graph = &query.graph;
    check_size(0, 0, if rules.dominates { 2 * graph.edge_count() } else { 0 })?;
    let mut draft = Draft::with_colours();
    for vertex in 0..graph.vertex_count() {
        let sentence = Sentence(format!("a piece on {}", name(graph, vertex)));
        let cost = if query.size.is_none() { query.weight(vertex) } else { 0 };
        draft.option(Meaning { choice: Choice::piece(vertex, 0), sentence }, []).cost(cost);
    }
    if let Some(size) = query.size {
        add(&mut draft, "the number of pieces".into(), size, 0..graph.vertex_count());
    }
    if rules.dominates {
        for vertex in 0..graph.vertex_count() {
            let how = if rules.is_total { "attacked" } else { "attacked or occupied" };
            let near = graph.neighbours(vertex).chain((!rules.is_total).then_some(vertex));
            add(&mut draft, format!("{} is {how}", name(graph, vertex)), 1.., near);
        }
    }
    for clique in if rules.is_independent { cliques(graph) } else { Vec::new() } {
        add(&mut draft, format!("at most one piece on {}", names(graph, &clique)), ..=1, clique);
    }
    let mut problem = draft.build()?;
    // A piece that nothing speaks of must still be free to be placed.
    let idle: Vec<usize> = (0..problem.option_count())
        .filter(|&o| problem.option(o).is_some_and(|all| all.len() == 0))
        .collect();
    if !idle.is_empty() {
        let mut draft = problem.into_builder();
        add(&mut draft, "any number of these".into(), .., idle);
        problem = draft.build()?;
    }
    let sense = query.size.is_none().then_some(rules.sense);
    Ok(Definition {
        problem,
        sense,
        given: query.given.clone(),
        forbidden: query.forbidden().collect(),
    })
}

/// Colours are numbered by first appearance, so that a colouring is one solution. Without a size, each
/// of `colours` costs 1 if it is used.
pub(crate) fn colouring(query: &Query, colours: usize) -> Result<Definition, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    let option = move |vertex: usize, colour: usize| vertex * colours + colour;
    check_size(0, 0, ((vertices + colours) as u64).saturating_mul((vertices * colours) as u64))?;
    let mut draft = Draft::with_colours();
    for vertex in 0..vertices {
        for colour in 0..colours {
            let sentence = Sentence(format!("{} has colour {colour}", name(graph, vertex)));
            draft.option(Meaning { choice: Choice::piece(vertex, colour), sentence }, []);
        }
        let own = (0..colours).map(|colour| option(vertex, colour));
        add(&mut draft, format!("{} has one colour", name(graph, vertex)), 1, own);
    }
    for clique in cliques(graph) {
        // With as many vertices as there are colours, none can be missed.
        let (how, least) = if clique.len() == colours { ("once", 1) } else { ("at most once", 0) };
        for colour in 0..colours {
            let sentence = format!("colour {colour} is {how} on {}", names(graph, &clique));
            add(
                &mut draft,
                sentence,
                least..=1,
                clique.iter().map(|&vertex| option(vertex, colour)),
            );
        }
    }
    for vertex in 0..vertices {
        for colour in 1..colours {
            let earlier = (0..vertex).map(|earlier| option(earlier, colour - 1));
            let others =
                (0..colours).filter(|&other| other != colour).map(|other| option(vertex, other));
            let name = name(graph, vertex);
            let before = colour - 1;
            let sentence =
                format!("colour {before} appears before {name}, or {name} has not colour {colour}");
            add(&mut draft, sentence, 1.., earlier.chain(others));
        }
    }
    if query.size.is_none() {
        for colour in 0..colours {
            let [state, said] = ["whether colour", "it is said whether colour"]
                .map(|start| Sentence(format!("{start} {colour} is used")));
            draft.secondary([state.clone()]).primary([said.clone()]);
            for (is_used, how) in [(0, "not used"), (1, "used")] {
                let sentence = Sentence(format!("colour {colour} is {how}"));
                let choice = Choice::helper("colours").tagged(is_used);
                draft
                    .option(Meaning { choice, sentence }, [said.clone()])
                    .colour(state.clone(), is_used)
                    .cost(is_used as i64);
            }
            for vertex in 0..vertices {
                draft.amend(option(vertex, colour)).colour(state.clone(), 1);
            }
        }
    }
    let sense = query.size.is_none().then_some(Sense::Least);
    Ok(Definition { problem: draft.build()?, sense, given: Vec::new(), forbidden: Vec::new() })
}

/// Option `v` puts a white piece on vertex `v`, and the black ones follow. Black has as many as White,
/// unless its number is given.
pub(crate) fn armies(query: &Query, black: Option<usize>) -> Result<Definition, Error> {
    const ARMIES: [&str; 2] = ["white", "black"];
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    let mut draft = Draft::with_colours();
    for (group, army) in ARMIES.into_iter().enumerate() {
        for vertex in 0..vertices {
            let sentence = Sentence(format!("a {army} piece on {}", name(graph, vertex)));
            let cost = i64::from(group == 0 && query.size.is_none());
            draft.option(Meaning { choice: Choice::piece(vertex, group), sentence }, []).cost(cost);
        }
    }
    for vertex in 0..vertices {
        let (how, least) = if query.is_given(vertex) { ("a", 1) } else { ("at most one", 0) };
        add(
            &mut draft,
            format!("{how} piece on {}", name(graph, vertex)),
            least..=1,
            [vertex, vertices + vertex],
        );
    }
    for clique in cliques(graph).into_iter().filter(|clique| clique.len() > 1) {
        let line = Sentence(format!("at most one army on {}", names(graph, &clique)));
        draft.secondary([line.clone()]);
        for vertex in clique {
            draft.amend(vertex).colour(line.clone(), 0);
            draft.amend(vertices + vertex).colour(line.clone(), 1);
        }
    }
    let sizes = [query.size, black.or(query.size)];
    for (group, size) in sizes.into_iter().enumerate() {
        if let Some(size) = size {
            let army = group * vertices..(group + 1) * vertices;
            add(&mut draft, format!("the number of {} pieces", ARMIES[group]), size, army);
        }
    }
    if sizes[1].is_none() {
        add_equal_sizes(&mut draft, vertices);
    }
    let forbidden = query.forbidden().flat_map(|vertex| [vertex, vertices + vertex]).collect();
    let sense = query.size.is_none().then_some(Sense::Most);
    Ok(Definition { problem: draft.build()?, sense, given: Vec::new(), forbidden })
}

/// One option for each size makes up what both armies lack of the greatest.
fn add_equal_sizes(draft: &mut Draft, vertices: usize) {
    let most = vertices / 2;
    let totals = ["white", "black"]
        .map(|army| format!("the {army} pieces, and what their size lacks of {most}"));
    add(draft, totals[0].clone(), most, 0..vertices);
    add(draft, totals[1].clone(), most, vertices..2 * vertices);
    let one_size = Sentence("the armies have one size".into());
    draft.primary([one_size.clone()]);
    for size in 0..=most {
        let sentence = Sentence(format!("each army has {size} pieces"));
        let mut option =
            draft.option(Meaning { choice: Choice::helper("size"), sentence }, [one_size.clone()]);
        if size < most {
            for total in &totals {
                option = option.amount(Sentence(total.clone()), most - size);
            }
        }
    }
}

/// Says that this many of some options are chosen.
fn add(
    draft: &mut Draft,
    sentence: String,
    times: impl Into<Bounds>,
    options: impl IntoIterator<Item = usize>,
) {
    let item = Sentence(sentence);
    draft.primary_times([item.clone()], times);
    for option in options {
        draft.amend(option).items([item.clone()]);
    }
}

/// Different cliques that hold every edge and every vertex.
fn cliques(graph: &Graph) -> Vec<Vec<usize>> {
    let mut cliques: Vec<Vec<usize>> = Vec::new();
    let mut seen = std::collections::BTreeSet::new();
    for mut clique in graph.cliques() {
        clique.sort_unstable();
        if seen.insert(clique.clone()) {
            cliques.push(clique.into_iter().map(|vertex| vertex as usize).collect());
        }
    }
    let is_lone =
        |&vertex: &usize| graph.degree(vertex) == 0 && !seen.contains(&vec![vertex as u32]);
    cliques.extend((0..graph.vertex_count()).filter(is_lone).map(|vertex| vec![vertex]));
    cliques
}

/// A square's name, or a vertex's number from 1.
fn name(graph: &Graph, vertex: usize) -> String {
    graph
        .board()
        .and_then(|board| board.name(vertex))
        .unwrap_or_else(|| format!("vertex {}", vertex + 1))
}

fn names(graph: &Graph, vertices: &[usize]) -> String {
    vertices.iter().map(|&vertex| name(graph, vertex)).collect::<Vec<_>>().join(", ")
}

impl fmt::Debug for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sentence.fmt(f)
    }
}
