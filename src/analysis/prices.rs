//! What prices prove. Every bound on costs, and every refutation by fractions, is checked here.
//!
//! Give each item `i` any price `y(i)`, and let an option's *reduced cost* be its cost less the prices
//! of its items, each times its amount. A set of options that holds `i` exactly `t(i)` times costs the sum of `y(i) t(i)` plus
//! its reduced costs. So no solution costs less than
//!
//! ```text
//! sum of min(y(i) lo(i), y(i) hi(i))  +  reduced costs of the chosen  +  negative ones of the live
//! ```
//!
//! and one that goes against the sign of a live option's reduced cost is costlier by that much. With
//! every cost taken as 0, a positive bound shows that there is no solution (Farkas). This is true of
//! any prices, so how they are found affects speed alone.

/// That sum, in the fixed point of the prices.
#[derive(Clone, Copy, Default)]
pub(crate) struct PriceBound(pub i128);

impl PriceBound {
    /// Adds an item that is held from `lo` to `hi` times.
    #[inline]
    pub fn add_item<T: Into<i128>>(&mut self, price: i128, lo: T, hi: T) {
        self.0 += price * if price > 0 { lo.into() } else { hi.into() };
    }

    #[inline]
    pub fn add_chosen(&mut self, reduced_cost: i128) {
        self.0 += reduced_cost;
    }

    #[inline]
    pub fn add_live(&mut self, reduced_cost: i128) {
        self.0 += reduced_cost.min(0);
    }

    /// The bound on the solutions that take a live option of positive reduced cost, or do without
    /// one of negative.
    #[inline]
    pub fn against(self, reduced_cost: i128) -> i128 {
        self.0.saturating_add(reduced_cost.abs())
    }
}
