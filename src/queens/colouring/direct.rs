//! Colouring by an option for each vertex and colour.
//!
//! A clique has each colour at most once. If it lacks only one colour or none, those items are
//! primary, and options say which colour it misses.
//!
//! Names of colours are fixed in two steps. The vertices of one clique take the first colours. The
//! *spare* colours must first appear in order: along the other vertices, a chain of secondary items
//! says by its colours whether a spare colour has been seen yet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::queens::cliques::Cliques;
use crate::queens::question::{Choice, Group, Hook, Label, Plan, Purpose, Query};
use crate::{Error, Node};

const NO: u32 = 0;
const YES: u32 = 1;

pub(super) fn encode(query: &Query, colours: usize, purpose: Purpose) -> Result<Plan, Error> {
    let graph = &query.graph;
    let vertices = query.graph.vertex_count();
    let cliques = Cliques::new(graph, query.cliques());
    let mut fixed = graph.large_clique();
    if purpose == Purpose::All {
        // A central line constrains the most, and has the most symmetry.
        let degrees = |clique: &&Vec<u32>| -> usize {
            clique.iter().map(|&vertex| graph.degree(vertex as usize)).sum()
        };
        let rivals = cliques.members.iter().rev().filter(|clique| clique.len() == fixed.len());
        fixed = rivals.max_by_key(degrees).cloned().unwrap_or(fixed);
    }
    let rest = closest_first(query, &fixed)?;
    // The last spare colour has no successor to wait for it.
    let chained = fixed.len()..colours.saturating_sub(1).max(fixed.len());
    // A whole chain is needed only to count. A short one saves most of the search, and cannot
    // force a colouring that is nearly finished to be undone.
    let links =
        if purpose == Purpose::Exists { rest.len().min(2 * chained.len()) } else { rest.len() };

    let cells = vertices as u64 * colours as u64;
    let steps = links as u64 * chained.len() as u64;
    let entries = cliques.entries() * colours as u64 + cells + 9 * steps;
    let items = cliques.len() as u64 * colours as u64 + 2 * steps;
    let mut draft = query.draft(items, cells + 2 * steps, entries)?;
    let has = |clique: usize, colour: usize| Label::new("has", clique * colours + colour);
    let step = |link: usize, colour: usize| Label::new("step", link * colours + colour);
    // Whether the colour is on this link or an earlier one.
    let seen = |link: usize, colour: usize| Label::new("seen", link * colours + colour);

    draft.primary(Label::range("vertex", vertices));
    let mut short = Vec::new();
    for (number, clique) in cliques.members.iter().enumerate() {
        let items = (0..colours).map(|colour| has(number, colour));
        match colours.checked_sub(clique.len()) {
            Some(0) => draft.primary(items),
            Some(1) if clique.len() > 2 => {
                short.push(number);
                draft.primary(items).primary([Label::new("misses", number)])
            }
            _ => draft.secondary(items),
        };
    }
    for link in 0..links {
        query.heed()?;
        draft.primary(chained.clone().map(|colour| step(link, colour)));
        draft.secondary(chained.clone().map(|colour| seen(link, colour)));
    }

    // Spare colours appear in order, so all are used if the last is.
    let last = (query.exact && colours > fixed.len()).then_some(Label::new("last", 0));
    draft.primary_times(last, 1..);

    let items = |vertex: usize, colour: usize| {
        let cliques = cliques.through(vertex).map(move |clique| has(clique, colour));
        [Label::new("vertex", vertex)]
            .into_iter()
            .chain(cliques)
            .chain(last.filter(|_| colour + 1 == colours))
    };
    for (colour, vertex) in fixed.iter().map(|&vertex| vertex as usize).enumerate().take(colours) {
        draft.option(Choice::piece(vertex, colour), items(vertex, colour));
    }
    for (link, &vertex) in rest.iter().enumerate() {
        query.heed()?;
        for colour in 0..colours.min(fixed.len() + link + 1) {
            let mut option = draft.option(Choice::piece(vertex, colour), items(vertex, colour));
            if link < links && chained.contains(&colour) {
                option = option.items([step(link, colour)]).colour(seen(link, colour), YES);
            }
            if link < links && colour > fixed.len() {
                option.colour(seen(link - 1, colour - 1), YES);
            }
        }
    }
    // Where a vertex does not take a colour, the chain hands on what it knows.
    for (link, colour) in (0..links).flat_map(|link| chained.clone().map(move |c| (link, c))) {
        query.heed()?;
        for state in NO..=if link == 0 { NO } else { YES } {
            let links = link.saturating_sub(1)..=link;
            draft
                .option(Choice::helper("pass"), [step(link, colour)])
                .colours(links.map(|link| (seen(link, colour), state)));
        }
    }
    for (clique, colour) in short.into_iter().flat_map(|c| (0..colours).map(move |k| (c, k))) {
        query.heed()?;
        let miss = Choice::helper("miss").over(cliques.members[clique].iter().copied());
        draft.option(miss.tagged(colour), [Label::new("misses", clique), has(clique, colour)]);
    }

    let mut plan = Plan { symmetric: false, ..Plan::new(draft)? };
    let is_unchained = (fixed.len()..=fixed.len() + 1).contains(&colours);
    if purpose == Purpose::All && is_unchained && query.group.is_none() {
        plan.symmetric = true;
        plan.anchors = fixed;
    }
    let is_moved = |group: &Arc<Group>| graph.board().is_some() || !group.generators.is_empty();
    if let Some(group) = query.group.clone().filter(|g| is_moved(g) && purpose == Purpose::All) {
        let choices = plan.problem.payloads().iter();
        let pieces: Vec<_> = choices.map(|choice| choice.vertex().zip(choice.group())).collect();
        let make = move || least_of_class(group.clone(), (vertices, colours), pieces.clone());
        plan.hook = Some(("least colouring of its class", Box::new(make)));
    }
    Ok(plan)
}

/// The vertices outside a clique, each being one with the most neighbours before it.
fn closest_first(query: &Query, clique: &[u32]) -> Result<Vec<usize>, Error> {
    let graph = &query.graph;
    // `None` once a vertex is in the order.
    let mut before = vec![Some(0); graph.vertex_count()];
    let mut queue: BinaryHeap<_> = (0..before.len()).map(|v| (0, Reverse(v))).collect();
    queue.extend(clique.iter().map(|&v| (u32::MAX, Reverse(v as usize))));
    let mut order = Vec::new();
    while let Some((_, Reverse(vertex))) = queue.pop() {
        if before[vertex].take().is_some() {
            query.heed()?;
            order.push(vertex);
            for v in graph.neighbours(vertex) {
                if let Some(count) = &mut before[v] {
                    *count += 1;
                    queue.push((*count, Reverse(v)));
                }
            }
        }
    }
    Ok(order.split_off(clique.len()))
}

/// Fixing names breaks the graph's symmetry, so the solver cannot be given the group. This hook
/// rejects a finished colouring if an image of it is less, colours being numbered as they appear.
fn least_of_class(
    group: Arc<Group>,
    (vertices, colours): (usize, usize),
    pieces: Vec<Option<(usize, usize)>>,
) -> Hook {
    let mut colour_of = vec![0; vertices];
    let mut own_names = vec![0; colours];
    let mut image_names = vec![0; colours];
    Box::new(move |node: &Node<'_>| {
        let chosen = node.chosen().filter_map(|option| pieces[option]);
        if chosen.map(|(vertex, colour)| colour_of[vertex] = colour).count() < colour_of.len() {
            return false;
        }
        group.any(|map| {
            let image = (0..colour_of.len()).map(|vertex| colour_of[map(vertex)]);
            renamed(image, &mut image_names).lt(renamed(colour_of.iter().copied(), &mut own_names))
        })
    })
}

/// Colours, numbered from 1 in order of appearance. `names` is scratch space, by colour.
fn renamed(
    colours: impl Iterator<Item = usize>,
    names: &mut [usize],
) -> impl Iterator<Item = usize> {
    names.fill(0);
    let mut used = 0;
    colours.map(move |colour| {
        if names[colour] == 0 {
            used += 1;
            names[colour] = used;
        }
        names[colour]
    })
}
