//! The search of an exact table with at most 64 columns.
//!
//! So few columns are unmet in most nodes that it is cheapest to count the options of each afresh.
//! A node is then no more than its live options and one word.

use super::descent::{Descent, Flow};
use super::forecast::Forecast;
use super::policy::{Advice, Outline};
use super::shape::{Buffer, Shape};
use super::table::Residual;
use super::view::View;
use crate::bitset;
use crate::engine::simd::{Block, Bytewise};

struct ScanNode<S: Shape> {
    live: S::Set,
    unmet: u64,
    /// The fewest options of an unmet column, times 64, plus the first column that has them.
    best: usize,
}

impl<S: Shape, X: Bytewise> View<'_, S, X> {
    #[inline(never)]
    pub fn start_scan(self, descent: &mut Descent<'_, '_, '_>, node: Residual<'_>) -> Flow {
        let unmet = self.simd.call(
            #[inline(always)]
            |simd: X, need: &Block, ()| simd.places_from(*need, 1),
            self.simd,
            &node.need[0],
            (),
        );
        let mut node = ScanNode { live: S::Set::of(node.live), unmet, best: 0 };
        if self.force_apart(descent, &mut node) {
            self.descend(descent, &mut node)
        } else {
            Flow::Done
        }
    }

    /// The fewest options of an unmet column, times 64, plus the first column that has them. If some
    /// column has none, it may be any such column. If none is unmet, it is `usize::MAX`.
    #[inline(always)]
    fn best_column(self, live: &[u64], unmet: u64) -> usize {
        let words = self.words();
        let members = &self.table.members[..64 * words];
        let mut best = usize::MAX;
        let mut columns = unmet;
        while columns != 0 && (words <= 4 || best >= 64) {
            let column = columns.trailing_zeros() as usize;
            let held = &members[column * words..][..words];
            let size =
                if words <= 4 { bitset::common(live, held) } else { self.simd.common(live, held) };
            best = best.min(64 * size + column);
            columns &= columns - 1;
        }
        best
    }

    #[inline(always)]
    fn step(self, descent: &mut Descent<'_, '_, '_>, node: &mut ScanNode<S>, option: usize) {
        self.restrict(&mut node.live, option);
        node.unmet &= !self.table.holds[option];
        descent.memory.chosen.push(self.table.options[option]);
    }

    #[inline(always)]
    fn best_options(self, node: &ScanNode<S>) -> S::Set {
        let mut options = S::Set::of(&node.live);
        bitset::intersect(&mut options, self.members(node.best % 64));
        options
    }

    /// Makes all forced moves. If the result is false, some column has no option.
    #[inline(always)]
    fn force(self, descent: &mut Descent<'_, '_, '_>, node: &mut ScanNode<S>) -> bool {
        loop {
            node.best = self.best_column(&node.live, node.unmet);
            if node.best / 64 != 1 {
                return node.best >= 64;
            }
            self.step(descent, node, bitset::first(&self.best_options(node)));
            descent.charge_move(self.node_work());
        }
    }

    #[inline(always)]
    fn force_apart(self, descent: &mut Descent<'_, '_, '_>, node: &mut ScanNode<S>) -> bool {
        self.simd.call(
            #[inline(always)]
            |view: Self, descent, node| view.force(descent, node),
            self,
            descent,
            node,
        )
    }

    #[inline(always)]
    fn child(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &ScanNode<S>,
        child: &mut ScanNode<S>,
        option: usize,
    ) {
        child.live.copy_from_slice(&node.live);
        child.unmet = node.unmet;
        self.step(descent, child, option);
    }

    /// Searches a node that has no forced move.
    #[inline(always)]
    fn descend(self, descent: &mut Descent<'_, '_, '_>, node: &mut ScanNode<S>) -> Flow {
        if node.unmet == 0 {
            return descent.report();
        }
        let live = bitset::size(&node.live);
        if live == node.best / 64 && !descent.context.listing {
            // Every live option covers every column.
            descent.count_unvisited(live);
            return Flow::Done;
        }
        self.simd.call(
            #[inline(always)]
            |(view, live): (Self, usize),
             descent: &mut Descent<'_, '_, '_>,
             node: &mut ScanNode<S>| {
                if descent.is_too_deep() {
                    return Flow::Stopped;
                }
                let class = Forecast::class(live);
                let before = descent.effort();
                if descent.is_checked() {
                    descent.check(view.table, &node.live, &[], &[]);
                }
                let outline = Outline {
                    class,
                    options: live,
                    columns: node.unmet.count_ones() as usize,
                    owes: false,
                };
                let flow = if descent.expects_little(class) {
                    None
                } else {
                    view.take_advice_on_scan(descent, node, outline)
                };
                let flow = match flow {
                    Some(flow) => flow,
                    None => view.fan_out(descent, node),
                };
                descent.record(class, before, flow);
                flow
            },
            (self, live),
            descent,
            node,
        )
    }

    /// Does what the policy advises. It is `None` if that is to branch.
    #[inline(never)]
    fn take_advice_on_scan(
        self,
        descent: &mut Descent<'_, '_, '_>,
        node: &mut ScanNode<S>,
        outline: Outline,
    ) -> Option<Flow> {
        match descent.advise(self.table, &mut node.live, outline) {
            Advice::Branch => None,
            Advice::Shrink => {
                let residual = Residual { live: &node.live, need: &[], room: &[] };
                Some(descent.shrink(
                    self.simd,
                    (self.table, descent.kind(self.table)),
                    residual,
                    &[node.unmet],
                ))
            }
            Advice::Propagate if self.force_apart(descent, node) => {
                Some(self.descend(descent, node))
            }
            Advice::Propagate => Some(Flow::Done),
            Advice::Searched(flow) => Some(flow),
        }
    }

    #[inline(always)]
    fn fan_out(self, descent: &mut Descent<'_, '_, '_>, node: &ScanNode<S>) -> Flow {
        let mut child = ScanNode { live: self.no_options(), ..*node };
        let chosen = descent.memory.chosen.len();
        let mut untried = self.best_options(node);
        descent.levels -= 1;
        for left in (1..node.best / 64 + 1).rev() {
            let option = bitset::pop(&mut untried);
            let mut flow = Flow::Stopped;
            if descent.context.begin_node(self.node_work()) {
                self.child(descent, node, &mut child, option);
                flow = if self.force(descent, &mut child) {
                    self.descend(descent, &mut child)
                } else {
                    Flow::Done
                };
                descent.memory.chosen.truncate(chosen);
            }
            if flow != Flow::Done {
                let mut tried = self.best_options(node);
                bitset::subtract(&mut tried, &untried);
                bitset::remove(&mut tried, option);
                descent.unwind(self.table, &tried, Some(option), left, 1);
                return flow;
            }
        }
        descent.levels += 1;
        Flow::Done
    }
}
