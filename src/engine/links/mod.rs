//! Dancing links (Knuth's Algorithms X, C and M), in flat arrays and without recursion.
//!
//! Invariant: an option is *live* if it is neither chosen, excluded, nor in conflict with a chosen
//! one. Exactly the entries of live options are linked into their items' columns. Every change is
//! the hiding of an option, and is undone in reverse order, when its links dance back into place.

mod agenda;
mod sanity;
mod search;

use agenda::Agenda;
pub(crate) use search::Ending;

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
    /// By item: its live options (Knuth's LEN), and its chosen ones.
    size: Vec<u32>,
    used: Vec<u32>,
    /// By item: how many more options it needs.
    need: Vec<u32>,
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
        let (entries, items) = (model.entries.len(), model.items.len());
        let mut links: Vec<_> =
            (0..(entries + items) as u32).map(|node| Link { up: node, down: node }).collect();
        let (mut owner, mut size) = (vec![0; entries], vec![0; items]);
        let live = LiveList::new(model, guide);
        for option in model.options().filter(|&option| live.contains(option)) {
            for node in model.span(option) {
                let item = model.entries[node].item as usize;
                let (head, last) = (entries + item, links[entries + item].up);
                links[node] = Link { up: last, down: head as u32 };
                links[last as usize].down = node as u32;
                links[head].up = node as u32;
                owner[node] = option;
                size[item] += 1;
            }
        }
        Links {
            model,
            guide: guide.clone(),
            links,
            owner,
            size,
            used: vec![0; items],
            need: model.items.iter().map(|item| item.lo).collect(),
            urgent: Vec::new(),
            cleared: 0,
            unmet: model.items.iter().filter(|item| item.lo > 0).count(),
            live,
            agenda: Agenda::new(items),
            chosen: Vec::new(),
            hidden: Vec::new(),
            marks: Vec::new(),
            owed: Vec::new(),
            updates: 0,
            handover: search::Handover::default(),
        }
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

    /// By item: how many chosen options hold it.
    pub fn used(&self) -> &[u32] {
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
                self.hide_column(entry.item, |colour| colour != entry.colour);
                self.owed.push(entry);
            }
            Decision::Withholds(entry) => {
                if self.chosen.iter().any(|&option| self.model.row(option).contains(&entry)) {
                    return false;
                }
                self.hide_column(entry.item, |colour| colour == entry.colour);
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
        let is_dead = |&&item: &&u32| self.size[item as usize] < self.need[item as usize];
        if let Some(&item) = self.urgent[self.cleared..].iter().find(is_dead) {
            return Branching::Dead(item);
        }
        while let Some(item) = self.urgent.pop() {
            self.cleared = self.urgent.len();
            let need = self.need[item as usize];
            if need > 0 && self.size[item as usize] == need {
                return Branching::Item { item, degree: 1 };
            }
        }
        self.choice(weights)
    }

    /// The live options of an item, in ascending order.
    pub fn column(&self, item: u32) -> impl Iterator<Item = u32> {
        let head = self.head(item);
        let next = move |node: u32| Some(self.links[node as usize].down).filter(|&n| n != head);
        std::iter::successors(next(head), move |&node| next(node)).map(|n| self.owner[n as usize])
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
        let (hidden, others) = (self.hidden.len(), self.size[item as usize] - 1);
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
        let (option, next) = (self.hidden[hidden], self.hidden[hidden + 1]);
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
        for &Entry { item, colour } in self.model.row(option) {
            let bounds = self.model.items[item as usize];
            self.used[item as usize] += 1;
            let used = self.used[item as usize];
            self.need[item as usize] = bounds.after(used).need;
            self.unmet -= usize::from(used == bounds.lo);
            self.agenda.touch(item);
            // A secondary item has `hi = 1`, so it is purified once, by its first colour.
            if used == bounds.hi {
                self.hide_column(item, |other| colour == NO_COLOUR || other != colour);
            }
        }
    }

    fn unchoose(&mut self, option: u32) {
        self.chosen.pop();
        self.live.set_chosen(option, false);
        for entry in self.model.row(option) {
            let item = entry.item as usize;
            self.unmet += usize::from(self.used[item] == self.model.items[item].lo);
            self.used[item] -= 1;
            self.agenda.touch(entry.item);
            self.need[item] = self.model.items[item].after(self.used[item]).need;
        }
    }

    /// Hides the live options of an item whose colour for it passes the test.
    #[inline]
    fn hide_column(&mut self, item: u32, test: impl Fn(u32) -> bool) {
        let head = self.head(item) as usize;
        let mut node = self.links[head].down as usize;
        while node != head {
            if test(self.model.entries[node].colour) {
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
