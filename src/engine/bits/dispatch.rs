//! Entering the code that was compiled for a table's kind and shape, and for this processor.

use super::descent::{Descent, Flow};
use super::shape::{Fixed, Flexible, Kind, fixed_shapes};
use super::table::{Residual, Table};
use super::view::View;
use crate::bitset;
use crate::engine::simd::{Bytewise, Instructions, Portable};

impl Descent<'_, '_, '_> {
    /// Searches a node.
    pub fn start(&mut self, table: &Table, node: Residual<'_>) -> Flow {
        match Instructions::best(self.context.tuning.portable) {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(simd) => self.enter(simd, table, node),
            Instructions::Portable => self.enter(Portable, table, node),
        }
    }

    /// Searches a node in a table of its own, of some kind, which has only the columns in `keep`.
    #[inline(never)]
    pub fn shrink<X: Bytewise>(
        &mut self,
        simd: X,
        (table, kind): (&Table, Kind),
        node: Residual<'_>,
        keep: &[u64],
    ) -> Flow {
        let mut shrunk = self.memory.spares.pop().unwrap_or_default();
        let layout = self.layout((table, kind), bitset::size(node.live), bitset::size(keep));
        self.context.meter.charge(layout.work);
        shrunk.refill(simd, table, layout, node, keep);
        let flow = self.enter(simd, &shrunk.table, shrunk.root());
        self.memory.spares.push(shrunk);
        flow
    }

    fn enter<X: Bytewise>(&mut self, simd: X, table: &Table, node: Residual<'_>) -> Flow {
        macro_rules! start {
            (Scan, $view:expr) => {
                $view.start_scan(self, node)
            };
            (Exact, $view:expr) => {
                $view.start::<false>(self, node)
            };
            (Covering, $view:expr) => {
                $view.start_covering(self, node)
            };
            (General, $view:expr) => {
                $view.start::<true>(self, node)
            };
        }
        macro_rules! by_shape {
            ($kind:tt, $(($words:literal, $blocks:literal)),*) => {
                if X::UNROLLS {
                    match (table.size.words, table.size.blocks) {
                        $(($words, $blocks) => return start!($kind, View::<Fixed<$words, $blocks>, X>::new(table, simd)),)*
                        _ => {}
                    }
                }
            };
        }
        macro_rules! by_kind {
            ($kind:tt) => {{
                fixed_shapes!($kind, by_shape, $kind);
                start!($kind, View::<Flexible, X>::new(table, simd))
            }};
        }
        match self.kind(table) {
            Kind::Scan => by_kind!(Scan),
            Kind::Exact => by_kind!(Exact),
            Kind::Covering => by_kind!(Covering),
            Kind::General => by_kind!(General),
        }
    }
}
