//! Splitting a residual problem into independent parts, and naming each part exactly.
//!
//! An item *binds* if it can still be broken: it is short of its lower bound, it has more live
//! options than room, or two of them clash in it. Options that no chain of binding items joins are
//! independent. A part is determined by its options and by what its counted items still allow.

use std::ops::Range;

use crate::engine::{Guide, Links};
use crate::problem::{Model, NO_COLOUR};
use crate::sort;

/// The work of surveying or joining one entry.
const ENTRY_WORK: u64 = 8;

/// The work of hiding an entry in the links and bringing it back.
const HIDE_WORK: u64 = 24;

const NONE: u32 = u32::MAX;

/// Some live options that are independent of all others.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Where they lie in [`Components::options`].
    pub span: Range<usize>,
    /// The best item to branch on, if any needs options, and its branching degree.
    pub branch: Option<(u32, u32)>,
}

/// One item, over the options in hand.
#[derive(Clone, Copy, Default)]
struct ItemState {
    size: u32,
    /// The colour that all of them give, if there is one.
    colour: u32,
    /// How many more it needs and allows.
    need: u32,
    room: u32,
    /// Union-find. It is `NONE` if the item does not bind.
    parent: u32,
    /// At a root: the number of its part.
    part: u32,
}

pub(super) struct Components<'a> {
    model: &'a Model,
    /// The options. Those of a part lie together, and are only permuted while it is counted.
    pub options: Vec<u32>,
    states: Vec<ItemState>,
    /// The items whose states are in use.
    touched: Vec<u32>,
    /// Scratch: (number of part, option).
    sorted: Vec<(u32, u32)>,
    key: Vec<u64>,
    /// Whether a live option says all there is to say about its items.
    plain: bool,
    pub work: u64,
}

impl<'a> Components<'a> {
    pub fn new(model: &'a Model) -> Components<'a> {
        Components {
            model,
            options: Vec::new(),
            states: vec![ItemState::default(); model.items.len()],
            touched: Vec::new(),
            sorted: Vec::new(),
            key: Vec::new(),
            plain: model.items.iter().all(|item| item.hi <= 1),
            work: 0,
        }
    }

    /// Surveys the items of these options, which must be all the live ones of their binding items.
    fn survey(&mut self, links: &Links<'_>, span: Range<usize>) {
        self.touched.drain(..).for_each(|item| self.states[item as usize].size = 0);
        for &option in &self.options[span] {
            let row = self.model.row(option);
            self.work += ENTRY_WORK * row.len() as u64;
            for entry in row {
                let state = &mut self.states[entry.item as usize];
                if state.size == 0 {
                    self.touched.push(entry.item);
                    state.colour = entry.colour;
                }
                state.colour = if state.colour == entry.colour { entry.colour } else { NO_COLOUR };
                state.size += 1;
            }
        }
        for &item in &self.touched {
            let (state, bounds) =
                (&mut self.states[item as usize], self.model.items[item as usize]);
            let left = bounds.after(links.used()[item as usize]);
            state.need = left.need;
            state.room = match state.colour {
                NO_COLOUR => left.room.min(state.size),
                _ => state.size,
            };
            state.parent = if state.need > 0 || state.room < state.size { item } else { NONE };
            state.part = NONE;
        }
        for debt in links.debts() {
            let state = &mut self.states[debt.item as usize];
            (state.need, state.parent) = (1, debt.item);
        }
        self.work += 2 * ENTRY_WORK * self.touched.len() as u64;
    }

    fn root(&mut self, mut item: u32) -> u32 {
        while self.states[item as usize].parent != item {
            let parent = self.states[item as usize].parent;
            let above = self.states[parent as usize].parent;
            self.states[item as usize].parent = above;
            item = above;
        }
        item
    }

    /// Adds the parts of the live options in a span to `parts`, largest first. The result is the
    /// number of options that are in no part, because nothing binds them.
    pub fn split(
        &mut self,
        links: &Links<'_>,
        guide: &Guide,
        span: Range<usize>,
        parts: &mut Vec<Part>,
    ) -> usize {
        let (model, mut live) = (self.model, span.start..span.start);
        for place in span {
            if links.is_live(self.options[place]) {
                self.options.swap(live.end, place);
                live.end += 1;
            } else {
                self.work += HIDE_WORK * model.row(self.options[place]).len() as u64;
            }
        }
        self.survey(links, live.clone());
        self.sorted.clear();
        for place in live.clone() {
            let (option, mut first) = (self.options[place], NONE);
            self.work += ENTRY_WORK * (2 + model.row(option).len() as u64);
            for entry in model.row(option) {
                if self.states[entry.item as usize].parent != NONE {
                    let root = self.root(entry.item);
                    if root != first && first != NONE {
                        self.states[root.max(first) as usize].parent = root.min(first);
                    }
                    first = root.min(first);
                }
            }
            self.sorted.push((first, option));
        }

        let base = parts.len();
        for place in 0..self.touched.len() {
            let item = self.touched[place];
            let ItemState { size, need, parent, .. } = self.states[item as usize];
            if parent != NONE {
                let root = self.root(item) as usize;
                if self.states[root].part == NONE {
                    self.states[root].part = parts.len() as u32;
                    parts.push(Part { span: 0..0, branch: None });
                }
                let best = &mut parts[self.states[root].part as usize].branch;
                let merit = |(item, degree)| (guide.rank(item), degree, item);
                let branch = (item, (size + 1).saturating_sub(need));
                if need > 0 && best.is_none_or(|best| merit(branch) < merit(best)) {
                    *best = Some(branch);
                }
            }
        }
        for place in 0..self.sorted.len() {
            if self.sorted[place].0 != NONE {
                let root = self.root(self.sorted[place].0);
                self.sorted[place].0 = self.states[root as usize].part;
                parts[self.sorted[place].0 as usize].span.end += 1;
            }
        }
        let mut end = live.start;
        for part in &mut parts[base..] {
            (part.span, end) = (end..end, end + part.span.end);
        }
        let mut loose = end..end;
        for &(part, option) in &self.sorted {
            let span = parts.get_mut(part as usize).map_or(&mut loose, |part| &mut part.span);
            self.options[span.end] = option;
            span.end += 1;
        }
        sort::by_key(&mut parts[base..], |part| std::cmp::Reverse(part.span.len()));
        loose.len()
    }

    /// The key of a part whose options are all live. Parts with equal keys have equal counts.
    pub fn key(&mut self, links: &Links<'_>, part: &Part) -> &[u64] {
        let options = &mut self.options[part.span.clone()];
        let (least, most) = options.iter().fold((NONE, 0), |(l, m), &o| (l.min(o), m.max(o)));
        let words = (most - least) as usize / 64 + 1;
        self.work += ENTRY_WORK * options.len() as u64;
        // The first word gives the form and the length of the set of options.
        self.key.clear();
        if words <= options.len() {
            self.key.push(u64::from(least) << 32 | words as u64);
            self.key.resize(1 + words, 0);
            for bit in options.iter().map(|&option| (option - least) as usize) {
                self.key[1 + bit / 64] |= 1 << (bit % 64);
            }
        } else {
            self.key.push(u64::from(NONE) << 32 | options.len() as u64);
            self.key.extend(options.iter().map(|&option| u64::from(option)));
            self.key[1..].sort_unstable();
        }
        if !self.plain || links.debts().next().is_some() {
            self.survey(links, part.span.clone());
            self.touched.sort_unstable();
            for &item in &self.touched {
                let ItemState { size, need, room, parent, .. } = self.states[item as usize];
                let bounds = self.model.items[item as usize];
                if parent != NONE && (bounds.hi > 1 || need > bounds.lo) {
                    let limited = room < size;
                    self.key
                        .push(u64::from(item) << 32 | u64::from(need) << 1 | u64::from(limited));
                    self.key.extend(limited.then_some(u64::from(room)));
                }
            }
        }
        &self.key
    }
}
