//! Going through the sets in order of rank, or through those within a cost.

use super::{Dag, Detours, LEAF, NO_OPTION};

/// A place among the sets of a graph. Each call must be given the same graph.
pub(crate) struct Walk {
    /// With the most that a set's detours may add up to.
    within: Option<(Detours, i128)>,
    has_begun: bool,
    choices: Vec<Choice>,
    /// Lists of the nodes that are still to be entered: a node, and the place of the rest of its list.
    /// Place 0 is the empty list.
    lists: Vec<(u32, usize)>,
    options: Vec<u32>,
}

/// A node of the set in hand, and how things stood before it.
#[derive(Clone, Copy)]
struct Choice {
    node: u32,
    /// The first of its edges that has not been tried.
    next_edge: usize,
    rest: usize,
    lists: usize,
    options: usize,
    spare: i128,
}

impl Walk {
    pub fn new() -> Walk {
        Walk {
            within: None,
            has_begun: false,
            choices: Vec::new(),
            lists: vec![(LEAF, 0)],
            options: Vec::new(),
        }
    }

    /// A walk through the sets that cost no more than a ceiling.
    pub fn within(detours: Detours, ceiling: i128) -> Walk {
        let spare = ceiling.saturating_sub(detours.least);
        Walk { has_begun: spare < 0, within: Some((detours, spare)), ..Walk::new() }
    }

    /// The options of the next set.
    pub fn next(&mut self, dag: &Dag) -> Option<&[u32]> {
        if !self.has_begun {
            self.has_begun = true;
            if dag.root() == LEAF {
                return Some(&[]);
            }
            let spare = self.within.as_ref().map_or(0, |&(_, spare)| spare);
            self.enter(dag, dag.root(), 0, spare);
        }
        // A node that is entered has an edge without a detour, so no way down is a dead end.
        loop {
            let choice = self.choices.pop()?;
            let Some((edge, spare)) = self.next_edge(dag, &choice) else { continue };
            self.choices.push(Choice { next_edge: edge + 1, ..choice });
            self.lists.truncate(choice.lists);
            self.options.truncate(choice.options);
            let edge = dag.edges[edge];
            if edge.option != NO_OPTION {
                self.options.push(edge.option);
            }
            let mut list = choice.rest;
            for child in [edge.children[1], edge.children[0]] {
                if child != LEAF {
                    self.lists.push((child, list));
                    list = self.lists.len() - 1;
                }
            }
            if list == 0 {
                return Some(&self.options);
            }
            let (node, rest) = self.lists[list];
            self.enter(dag, node, rest, spare);
        }
    }

    fn enter(&mut self, dag: &Dag, node: u32, rest: usize, spare: i128) {
        self.choices.push(Choice {
            node,
            next_edge: dag.span(node).start,
            rest,
            lists: self.lists.len(),
            options: self.options.len(),
            spare,
        });
    }

    /// The next edge that a choice can afford, and what is then spare.
    fn next_edge(&self, dag: &Dag, choice: &Choice) -> Option<(usize, i128)> {
        for edge in choice.next_edge..dag.span(choice.node).end {
            let detour = self.within.as_ref().map_or(0, |(detours, _)| detours.of(edge));
            if detour <= choice.spare {
                return Some((edge, choice.spare - detour));
            }
        }
        None
    }
}
