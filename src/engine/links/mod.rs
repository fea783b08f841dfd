//! Dancing links (Knuth's Algorithms X, C and M), in flat arrays and without recursion.
//!
//! Invariant: an option is *live* if it is neither chosen, excluded, nor in conflict with a chosen
//! one. Exactly the entries of live options are linked into their items' columns. Every change is
//! the hiding of an option, and is undone in reverse order, when its links dance back into place.

mod agenda;
mod budget;
mod sanity;
mod search;
mod sums;

use agenda::Agenda;
pub(crate) use search::Ending;
use sums::Sums;

use super::bits::Remains;
use super::live::LiveList;
use super::{Decision, FailureWeights, Guide, Step};
use crate::problem::{Entry, Model, NO_COLOUR};

/// What to do at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branching {
    /// This item has too few options left.
    Dead(u32),
    /// Every solution holds one of the first `degree` options of this item.
    Item { item: u32, degree: u32 },
    /// Nothing calls for this live option: it may be in or out.
    Free(u32),
    /// No item is unmet, and no option is live.
    Leaf,
}

#[derive(Clone, Copy)]
struct Link {
    up: u32,
    down: u32,
}

/// How to undo a decision.
struct Mark {
    decision: Decision,
    hidden: usize,
    /// For an option that was chosen as the first of an item with room for one: the number of
    /// that item's other options. They follow it in `hidden`, in their order.
    siblings: u32,
}

pub(crate) struct Links<'a> {
    model: &'a Model,
    guide: Guide,
    /// Circular columns. Node `e` is entry `e` of the model, and the items' heads follow.
    links: Vec<Link>,
    /// By entry: its option.
    owner: Vec<u32>,
    /// By item: its live options (Knuth's LEN), and the times that the chosen ones hold it.
    size: Vec<u32>,
    used: Vec<u64>,
    /// By item: how many more options it needs. With amounts, that is taken to be at most one.
    need: Vec<u32>,
    /// It is there if the problem has amounts.
    sums: Option<Box<Sums>>,
    /// Items that may have become dead or forced. The first `cleared` were found not to be dead.
    urgent: Vec<u32>,
    cleared: usize,
    /// The number of items that are short of their lower bounds.
    unmet: usize,
    live: LiveList,
    agenda: Agenda,
    chosen: Vec<u32>,
    /// The options that are not live, in the order in which they were hidden.
    hidden: Vec<u32>,
    /// One for each decision that has been applied.
    marks: Vec<Mark>,
    /// The colours that decisions have promised.
    owed: Vec<Entry>,
    /// Links changed since the last node was charged.
    updates: u64,
    handover: search::Handover,
}

impl<'a> Links<'a> {
    pub fn new(model: &'a Model, guide: &Guide) -> Links<'a> {
        let entries = model.entries.len();
        let items = model.items.len();
        let mut links: Vec<_> =
            (0..(entries + items) as u32).map(|node| Link { up: node, down: node }).collect();
        let mut owner = vec![0; entries];
        let mut size = vec![0; items];
        let live = LiveList::new(model, guide);
        for option in model.options().filter(|&option| live.contains(option)) {
            for node in model.span(option) {
                let item = model.entries[node].item as usize;
                let head = entries + item;
                let last = links[entries + item].up;
                links[node] = Link { up: last, down: head as u32 };
                links[last as usize].down = node as u32;
                links[head].up = node as u32;
                owner[node] = option;
                size[item] += 1;
            }
        }
        let sums = model.has_amounts().then(|| Box::new(Sums::new(model, &live)));
        let mut all = Links {
            model,
            guide: guide.clone(),
            links,
            owner,
            size,
            used: vec![0; items],
            need: vec![0; items],
            sums,
            urgent: Vec::new(),
            cleared: 0,
            unmet: 0,
            live,
            agenda: Agenda::new(items),
            chosen: Vec::new(),
            hidden: Vec::new(),
            marks: Vec::new(),
            owed: Vec::new(),
            updates: 0,
            handover: search::Handover::default(),
        };
        for item in 0..items as u32 {
            all.set_used(item, 0);
        }
        all
    }

    /// The number of decisions applied.
    pub fn depth(&self) -> usize {
        self.marks.len()
    }

    pub fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub fn is_live(&self, option: u32) -> bool {
        self.live.contains(option)
    }

    pub fn is_chosen(&self, option: u32) -> bool {
        self.live.is_chosen(option)
    }

    /// The live options, in no set order.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        self.live.iter()
    }

    /// The links that have changed since the last call.
    pub fn take_updates(&mut self) -> u64 {
        std::mem::take(&mut self.updates)
    }

    /// The live options, in ascending order.
    pub fn live_options(&self) -> Vec<u32> {
        let mut options: Vec<u32> = self.live.iter().collect();
        options.sort_unstable();
        options
    }

    /// By item: how many times the chosen options hold it.
    pub fn used(&self) -> &[u64] {
        &self.used
    }

    /// What a table of this node is made from.
    pub(super) fn remains(&self) -> Remains<'_> {
        Remains {
            options: self.live_options(),
            used: &self.used,
            unmet: self.unmet,
            debts: self.debts().collect(),
        }
    }

    /// The promised colours that no chosen option gives yet.
    pub fn debts(&self) -> impl Iterator<Item = Entry> {
        let paid = |debt| self.chosen.iter().any(|&option| self.model.row(option).contains(debt));
        self.owed.iter().filter(move |debt| !paid(debt)).copied()
    }

    /// Applies the steps past those already applied. If the result is false, they clash.
    pub fn follow(&mut self, steps: &[Step]) -> bool {
        steps[self.depth()..].iter().all(|step| self.apply(step.decision))
    }

    /// Chooses each option that an item cannot do without. If the result is false, some item cannot be met.
    pub fn make_forced_moves(&mut self) -> bool {
        loop {
            let option = match self.quick_choice(None) {
                Branching::Dead(_) => return false,
                Branching::Item { item, degree: 1 } => self.column(item).next(),
                _ => None,
            };
            let Some(option) = option else { return true };
            self.apply(Decision::In(option));
        }
    }

    /// Applies a decision, unless it clashes with the earlier ones.
    pub fn apply(&mut self, decision: Decision) -> bool {
        let mut mark = Mark { decision, hidden: self.hidden.len(), siblings: 0 };
        match decision {
            Decision::In(option) if self.is_live(option) => {
                self.hide(option);
                self.choose(option);
            }
            // It is chosen already. Undoing an `Out` that hid nothing does nothing either.
            Decision::In(option) if self.is_chosen(option) => mark.decision = Decision::Out(option),
            Decision::In(_) => return false,
            Decision::Out(option) if self.is_chosen(option) => return false,
            Decision::Out(option) if self.is_live(option) => self.hide(option),
            Decision::Out(_) => {}
            Decision::Gives(entry) => {
                let entries = &self.model.entries;
                self.hide_column(entry.item, |place| entries[place] != entry);
                self.owed.push(entry);
            }
            Decision::Withholds(entry) => {
                if self.chosen.iter().any(|&option| self.model.row(option).contains(&entry)) {
                    return false;
                }
                let entries = &self.model.entries;
                self.hide_column(entry.item, |place| entries[place] == entry);
            }
        }
        self.marks.push(mark);
        true
    }

    /// Undoes decisions until at most `depth` are left.
    pub fn undo_to(&mut self, depth: usize) {
        while self.marks.len() > depth {
            self.urgent.clear();
            self.cleared = 0;
            let Some(Mark { decision, hidden, .. }) = self.marks.pop() else { break };
            match decision {
                Decision::In(option) => self.unchoose(option),
                Decision::Gives(_) => drop(self.owed.pop()),
                Decision::Out(_) | Decision::Withholds(_) => {}
            }
            while self.hidden.len() > hidden {
                self.unhide_last();
            }
        }
        self.handover.retreat(depth);
    }

    /// The first dead item, else the first forced one, else the first with the least branching degree among
    /// those of the least rank. A free option is the least live one, projected options first.
    ///
    /// This is a definition and no heuristic: stored shards were cut by it, so it must not change.
    pub fn least_degree(&mut self) -> Branching {
        self.choice(None)
    }

    /// Picks what to branch on: a dead item, else a forced one, else the best of the first rank.
    fn choice(&mut self, weights: Option<&FailureWeights>) -> Branching {
        let Links { guide, size, need, .. } = self;
        let degree =
            |item: usize| (need[item] > 0).then(|| (size[item] + 1).saturating_sub(need[item]));
        let best = self.agenda.least(&mut self.updates, |item| match degree(item) {
            None => Agenda::NONE,
            Some(degree @ (0 | 1)) => degree.into(),
            Some(degree) => {
                let score = weights.map_or(degree, |l| l.score(item as u32, degree).to_bits());
                u64::from(guide.rank(item as u32) + 1) << 32 | u64::from(score)
            }
        });
        let best = best.and_then(|item| Some((item as u32, degree(item)?)));
        match (best, self.live.first_shown()) {
            (Some((item, 0)), _) => Branching::Dead(item),
            (Some((item, 2..)), Some(free)) if self.guide.rank(item) >= Guide::HIDDEN => {
                Branching::Free(free)
            }
            (Some((item, degree)), _) => Branching::Item { item, degree },
            (None, _) => self.live.iter().next().map_or(Branching::Leaf, Branching::Free),
        }
    }

    /// Like `choice`, but it may name any dead or forced item, and finds those without a search.
    pub fn quick_choice(&mut self, weights: Option<&FailureWeights>) -> Branching {
        self.forced_choice().unwrap_or_else(|| self.choice(weights))
    }

    /// An item that has just been left too few options, or just enough. It looks at no other.
    #[inline]
    pub fn forced_choice(&mut self) -> Option<Branching> {
        let is_dead = |&&item: &&u32| self.size[item as usize] < self.need[item as usize];
        if let Some(&item) = self.urgent[self.cleared..].iter().find(is_dead) {
            return Some(Branching::Dead(item));
        }
        while let Some(item) = self.urgent.pop() {
            self.cleared = self.urgent.len();
            let need = self.need[item as usize];
            if need > 0 && self.size[item as usize] == need {
                return Some(Branching::Item { item, degree: 1 });
            }
        }
        None
    }

    /// The live options of an item, in ascending order.
    pub fn column(&self, item: u32) -> impl Iterator<Item = u32> {
        self.entries(item).map(|(option, _)| option)
    }

    /// The same, each with the place of its entry.
    pub fn entries(&self, item: u32) -> impl Iterator<Item = (u32, usize)> {
        let head = self.head(item);
        let next = move |node: u32| Some(self.links[node as usize].down).filter(|&n| n != head);
        std::iter::successors(next(head), move |&node| next(node))
            .map(|n| (self.owner[n as usize], n as usize))
    }

    /// How many more options an item needs.
    pub fn need(&self, item: u32) -> u32 {
        self.need[item as usize]
    }

    fn head(&self, item: u32) -> u32 {
        self.owner.len() as u32 + item
    }

    /// Applies `In` of the first option of an item with room for one, ready for `choose_sibling`.
    fn choose_first(&mut self, item: u32) {
        let hidden = self.hidden.len();
        let others = self.size[item as usize] - 1;
        self.hide_column(item, |_| true);
        let option = self.hidden[hidden];
        self.choose(option);
        self.marks.push(Mark { decision: Decision::In(option), hidden, siblings: others });
    }

    /// If the last decision chose an option that has siblings, turns it into `Out` and applies `In`
    /// of the next, which it gives with the number of options left. The column stays hidden, so that
    /// going through it takes linear time.
    fn choose_sibling(&mut self) -> Option<(u32, u32)> {
        let Mark { hidden, siblings: others, .. } = self.marks.pop_if(|mark| mark.siblings > 0)?;
        let option = self.hidden[hidden];
        let next = self.hidden[hidden + 1];
        self.urgent.clear();
        self.cleared = 0;
        self.unchoose(option);
        while self.hidden.len() > hidden + 1 + others as usize {
            self.unhide_last();
        }
        self.handover.retreat(self.marks.len());
        self.marks.push(Mark { decision: Decision::Out(option), hidden, siblings: 0 });
        self.choose(next);
        self.marks.push(Mark {
            decision: Decision::In(next),
            hidden: hidden + 1,
            siblings: others - 1,
        });
        Some((next, others))
    }

    /// Chooses an option that has been hidden.
    fn choose(&mut self, option: u32) {
        self.chosen.push(option);
        self.live.set_chosen(option, true);
        let model = self.model;
        for (Entry { item, colour }, amount) in model.terms(option) {
            let used = self.used[item as usize] + amount;
            self.set_used(item, used);
            // A secondary item has `hi = 1`, so it is purified once, by its first colour.
            let Some(room) = model.items[item as usize].hi.checked_sub(used) else { continue };
            if room == 0 {
                let clashes =
                    |place: usize| colour == NO_COLOUR || model.entries[place].colour != colour;
                self.hide_column(item, clashes);
            } else if room < self.largest_amount(item) {
                self.hide_column(item, |place| model.amount(place) > room);
            }
        }
    }

    fn unchoose(&mut self, option: u32) {
        self.chosen.pop();
        self.live.set_chosen(option, false);
        for (Entry { item, .. }, amount) in self.model.terms(option) {
            self.set_used(item, self.used[item as usize] - amount);
        }
    }

    #[inline]
    fn set_used(&mut self, item: u32, used: u64) {
        let most = if self.largest_amount(item) > 1 { 1 } else { u32::MAX };
        let need = self.model.items[item as usize].after(used).need.min(most.into()) as u32;
        self.unmet += usize::from(need > 0);
        self.unmet -= usize::from(self.need[item as usize] > 0);
        self.need[item as usize] = need;
        self.used[item as usize] = used;
        self.agenda.touch(item);
    }

    #[inline]
    fn largest_amount(&self, item: u32) -> u64 {
        self.sums.as_ref().map_or(1, |sums| sums.largest[item as usize])
    }

    /// Hides the live options of an item whose entry for it, by its place, passes the test.
    #[inline]
    fn hide_column(&mut self, item: u32, test: impl Fn(usize) -> bool) {
        let head = self.head(item) as usize;
        let mut node = self.links[head].down as usize;
        while node != head {
            if test(node) {
                self.hide(self.owner[node]);
            }
            // A hidden node keeps its own links.
            node = self.links[node].down as usize;
            self.updates += 1;
        }
    }

    #[inline]
    fn hide(&mut self, option: u32) {
        self.live.remove(option);
        self.hidden.push(option);
        if let Some(sums) = &mut self.sums {
            sums.remove(self.model, option);
        }
        let span = self.model.span(option);
        self.updates += span.len() as u64;
        for (node, entry) in span.clone().zip(&self.model.entries[span]) {
            let Link { up, down } = self.links[node];
            self.links[up as usize].down = down;
            self.links[down as usize].up = up;
            let item = entry.item as usize;
            self.size[item] -= 1;
            if self.size[item] <= self.need[item] {
                self.urgent.push(entry.item);
            }
            self.agenda.touch(entry.item);
        }
    }

    #[inline]
    fn unhide_last(&mut self) {
        let Some(option) = self.hidden.pop() else { return };
        self.live.restore(option);
        if let Some(sums) = &mut self.sums {
            sums.restore(self.model, option);
        }
        let span = self.model.span(option);
        for (node, entry) in span.clone().zip(&self.model.entries[span]) {
            let Link { up, down } = self.links[node];
            self.links[up as usize].down = node as u32;
            self.links[down as usize].up = node as u32;
            self.size[entry.item as usize] += 1;
            self.agenda.touch(entry.item);
        }
    }
}
