//! Whose turn it is. This is the whole rule of the race.
//!
//! Each contestant has a *pass*, which is its work times its *stride*, and the one with the least pass
//! goes next. So its share of the work is in inverse proportion to its stride. That is stride scheduling
//! (Waldspurger and Weihl). The stride is the method's own, times a *doubt*:
//!
//! - with a forecast, the fourth root of the total work that it expects, over the work that it has done;
//! - without one, 1 within the *span* of work in which the method often wins, and [`OVERDUE`] after that.
//!
//! The root is taken because forecasts are often wrong by orders of magnitude.
//!
//! **The guarantee.** A stride lies between 1 and the longest, which is 128. So whatever the forecasts say, no
//! contestant is given a turn once it has done 128 times the work of another that could take one. A contestant
//! that has not begun counts as having done its set-up, so an easy problem pays for none.
//!
//! Passes go by work and not by clocks, so on one thread every run is the same.

/// The doubt of a contestant that has outrun its span, and cannot say what it needs.
const OVERDUE: f64 = 8.0;

/// A span is longer by this many times a method's set-up, so that it grows with the problem.
const SPAN_SETUPS: f64 = 8.0;

/// How a method fares in one kind of search.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    /// Its stride while there is no doubt of it: at least 1.
    pub stride: f64,
    pub span: f64,
}

/// How a contestant stands, in units of work.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub setup: f64,
    pub work: f64,
    /// What it expects still to need, or infinity if it cannot say.
    pub needs: f64,
    /// Whether that is extrapolated from the start of a tree, and so worth nothing within the span.
    pub extrapolates: bool,
}

impl Prospect {
    /// For a method that seldom wins.
    pub const POOR: Prospect = Prospect::lasting(f64::INFINITY);

    pub const fn new(stride: f64, span: f64) -> Prospect {
        Prospect { stride, span }
    }

    /// For a method that is as likely to win late as early.
    pub const fn lasting(stride: f64) -> Prospect {
        Prospect { stride, span: f64::INFINITY }
    }

    pub fn pass(
        self,
        Standing { setup, work, needs, extrapolates }: Standing,
        longest: f64,
    ) -> f64 {
        let work = work.max(setup).max(1.0);
        let is_early = work < self.span + SPAN_SETUPS * setup;
        let has_forecast = needs.is_finite() && !(is_early && extrapolates);
        let doubt = match (has_forecast, is_early) {
            // Unlike a power, a square root is the same on every machine.
            (true, _) => (1.0 + needs / work).sqrt().sqrt(),
            (false, true) => 1.0,
            (false, false) => OVERDUE,
        };
        work * (self.stride * doubt).min(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn no_forecast_starves_a_contestant() {
        let (setup, longest) = (10.0, crate::engine::Tuning::default().longest_stride);
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut prospect = || Prospect::new(1.0 + random.below(200) as f64, 1e4);
            let prospects = [prospect(), prospect(), prospect(), prospect()];
            let mut works = [0.0f64; 4];
            for _ in 0..500 {
                let mut passes = [0.0; 4];
                for (place, work) in works.into_iter().enumerate() {
                    let needs = [0.0, 1e3, 1e30, f64::INFINITY][place.min(random.below(9))];
                    let standing = Standing { setup, work, needs, extrapolates: place % 2 == 0 };
                    passes[place] = prospects[place].pass(standing, longest);
                }
                let next = (0..4).min_by(|&a, &b| passes[a].total_cmp(&passes[b])).unwrap();
                assert!(works.iter().all(|work| works[next] <= 128.0 * work.max(setup)));
                works[next] += 10.0 + works[next] / 4.0;
            }
        }
    }
}
