//! The search loop of dancing links. Its stack is the cube itself.

use super::{Branching, Links};
use crate::engine::bits::Table;
use crate::engine::context::{Context, NODE_WORK};
use crate::engine::node::Live;
use crate::engine::{Cube, Decision, Step};

/// The work of unlinking a node and linking it again.
const UPDATE_WORK: u64 = 16;

/// How a run on the current subproblem ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It has been searched, and the cube is as it was.
    Done,
    /// The run is over, and the cube holds what remains.
    Suspended,
    /// The cube holds what remains, and this many of its first steps deserve a table of their own.
    Handover(usize),
}

/// When to hand over to the bitset kernel: once the subtree of a node that fits a table has cost
/// as much as the table would. So at worst half of the work is wasted, either way.
#[derive(Default)]
pub(super) struct Handover {
    /// The depth of the shallowest node on the path that fits, and the work it may still take.
    fit: Option<(usize, u64)>,
    /// The number of tables that could not be built. Each doubles the wait for the next.
    refusals: u32,
    /// The number of subtrees in a row that outgrew their credit. Each halves the next one's.
    streak: u32,
}

impl Handover {
    pub fn retreat(&mut self, depth: usize) {
        if let Some((_, credit)) = self.fit.take_if(|&mut (fit, _)| fit > depth) {
            self.streak = if credit == 0 { self.streak + 1 } else { 0 };
        }
    }
}

impl Links<'_> {
    /// Notes that the last hand-over led to no table.
    pub(in crate::engine) fn refuse_handover(&mut self) {
        self.handover = Handover { fit: None, refusals: self.handover.refusals + 1, streak: 0 };
    }

    /// Notes that the last hand-over led to a table.
    pub(in crate::engine) fn accept_handover(&mut self) {
        self.handover.refusals /= 2;
    }

    /// Notes that the weights of the items have changed.
    pub(in crate::engine) fn reweigh(&mut self) {
        self.agenda.touch_all();
    }

    /// Searches the cube's current subproblem. What has been applied must be a prefix of it.
    pub(in crate::engine) fn run(
        &mut self,
        context: &mut Context<'_, '_>,
        cube: &mut Cube,
        hand_over: bool,
    ) -> Ending {
        let floor = cube.len();
        // While a projected solution is being completed: the depth at which it was decided.
        let mut completing = None;
        let ending = loop {
            if !context.begin_node(NODE_WORK) {
                break Ending::Suspended;
            }
            let choice = self.follow(cube.steps()).then(|| self.examine(context, cube)).flatten();
            if cfg!(debug_assertions) && choice.is_some() && context.meter.nodes.is_power_of_two() {
                self.check();
            }
            let work = UPDATE_WORK * std::mem::take(&mut self.updates);
            context.meter.charge(work);
            let decided = self.guide.projects() && self.live.first_shown().is_none();
            if choice.is_some() && completing.is_none() && decided {
                completing = Some(cube.len());
                context.meter.completing = true;
            }
            match choice {
                Some(Branching::Leaf) if self.debts().next().is_none() => {
                    if !context.report(&self.chosen) {
                        break Ending::Suspended;
                    }
                    cube.truncate(completing.unwrap_or(cube.len()));
                }
                None | Some(Branching::Leaf | Branching::Dead(_)) => {}
                Some(choice) => {
                    if hand_over
                        && completing.is_none()
                        && let Some(depth) = self.outgrown(context, work)
                    {
                        break Ending::Handover(depth);
                    }
                    if self.descend(context, cube, choice) {
                        continue;
                    }
                }
            }
            let more = cube.backtrack(floor);
            if completing.take_if(|&mut depth| !more || cube.len() <= depth).is_some() {
                context.meter.completing = false;
            }
            if !more {
                break Ending::Done;
            }
            self.undo_to(cube.len());
            match (self.depth() == cube.len()).then(|| self.choose_sibling()).flatten() {
                Some((option, degree)) => cube.push(Step::first_of(degree, Decision::In(option))),
                None => self.undo_to(cube.len() - 1),
            }
        };
        // A search for a completion cannot be split, or it would find several.
        cube.truncate(completing.unwrap_or(cube.len()));
        context.meter.completing = false;
        self.undo_to(cube.len());
        ending
    }

    /// The choice at this node, or `None` if it is dead or pruned.
    fn examine(&mut self, context: &mut Context<'_, '_>, cube: &mut Cube) -> Option<Branching> {
        let choice = match self.settle_sums(cube) {
            Ok(()) => self.quick_choice(context.weights.as_deref()),
            Err(item) => Branching::Dead(item),
        };
        if let Branching::Dead(item) = choice {
            if let Some(weights) = &mut context.weights {
                weights.blame(item, 1);
                self.agenda.touch(item);
            }
            return None;
        }
        if choice == Branching::Leaf && context.is_too_costly(&self.chosen) {
            return None;
        }
        let forced = matches!(choice, Branching::Item { degree: 1, .. });
        (forced || !context.hook_prunes(&self.chosen, Live::Links(&self.live))).then_some(choice)
    }

    /// Pushes the next steps. If the result is false, the node is too costly.
    fn descend(
        &mut self,
        context: &mut Context<'_, '_>,
        cube: &mut Cube,
        choice: Branching,
    ) -> bool {
        let branches = !matches!(choice, Branching::Item { degree: 1, .. });
        if branches && context.cost_prunes(&self.chosen, Live::Links(&self.live)) {
            return false;
        }
        if branches && !context.dropped.is_empty() {
            for &o in &context.dropped {
                cube.push(Step::forced(Decision::Out(o)));
            }
            return true;
        }
        let (option, degree) = match choice {
            Branching::Item { item, degree } => {
                (context.next_option(self.column(item), degree as usize, |option| option), degree)
            }
            Branching::Free(option) => (Some(option), 2),
            Branching::Dead(_) | Branching::Leaf => (None, 0),
        };
        let Some(option) = option else { return false };
        cube.push(Step::first_of(degree, Decision::In(option)));
        // A search that orders its options, or learns, chooses afresh after each.
        if let Branching::Item { item, degree: 2.. } = choice
            && self.model.items[item as usize].after(self.used[item as usize]).room == 1
            && context.bound.is_none()
            && context.weights.is_none()
        {
            self.choose_first(item);
        }
        true
    }

    /// Charges a node's work to the shallowest node that fits a table, and gives its depth if a
    /// table would by now have paid.
    fn outgrown(&mut self, context: &Context<'_, '_>, work: u64) -> Option<usize> {
        let options = self.live.len();
        let Handover { fit, refusals, streak } = &mut self.handover;
        if fit.is_none() && options <= context.tuning.table_options {
            let entries = options * self.model.entries.len().div_ceil(self.model.option_count());
            if Table::suits(options, self.unmet, entries, context.tuning) {
                let cost = Table::build_work(options, self.unmet, entries, context.tuning)
                    >> (*streak).min(3);
                let depth = self.marks.len();
                *fit = Some((depth, (cost + 2 * depth as u64 + 1) << (*refusals).min(16)));
            }
        }
        let (depth, credit) = fit.as_mut()?;
        *credit = credit.saturating_sub(work + NODE_WORK);
        (*credit == 0).then_some(*depth)
    }
}
