//! The rule by which the race shares out its work. `methods` has each method's strides, and `race/shares` applies them.
//!
//! Each contestant has a *pass*, which is its work times its *stride*, and the one with the least pass
//! goes next. So its share of the work is in inverse proportion to its stride. That is stride scheduling
//! (Waldspurger and Weihl).
//!
//! Each method has an *early* stride for the *span* of work in which it often wins, and a *late* one for after
//! that. A forecast gives a third: an eighth of the early stride, times the square root of the ratio of the work
//! that is left to the work done. The root is taken because forecasts are often wrong by orders of
//! magnitude. A contestant goes by that if it has worked out its cost beforehand. If it only extrapolates from
//! what it has done, it goes by the shorter of that and its usual stride.
//!
//! **The guarantee.** The longest stride is 512 times the shortest. So whatever the forecasts say, no
//! contestant is given a turn once it has done 512 times the work of another that could take one. A contestant
//! that has not begun counts as having done its set-up and one turn, so an easy problem pays for none.
//!
//! Passes go by work and not by clocks, so on one thread every run is the same.

const SHORTEST: f64 = 0.5;

/// How a method fares in one kind of search.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    early: f64,
    late: f64,
    /// The span is this much work, and this many times its set-up.
    span: f64,
    setups: f64,
}

/// How a contestant stands, in units of work.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub setup: f64,
    pub work: f64,
    /// What it expects still to need, or infinity if it cannot say.
    pub needs: f64,
    /// Whether that is only extrapolated from what it has done, and not worked out beforehand.
    pub extrapolates: bool,
}

impl Prospect {
    /// For a method that seldom wins.
    pub const POOR: Prospect = Prospect::lasting(f64::INFINITY);

    pub const fn new(early: f64, span: f64, late: f64) -> Prospect {
        Prospect { early, late, span, setups: 1.0 }
    }

    /// For a method that is as likely to win late as early.
    pub const fn lasting(stride: f64) -> Prospect {
        Prospect::new(stride, f64::INFINITY, stride)
    }

    /// For a method that goes over the whole problem many times before it can win.
    pub const fn with_setups(self, setups: f64) -> Prospect {
        Prospect { setups, ..self }
    }

    /// The same with strides that are so many times as long.
    pub fn times(self, factor: f64) -> Prospect {
        Prospect { early: factor * self.early, late: factor * self.late, ..self }
    }

    pub fn pass(self, standing: Standing, longest: f64) -> f64 {
        let Standing { setup, work, needs, extrapolates } = standing;
        let work = work.max(setup).max(1.0);
        let usual = if work < self.span + self.setups * setup { self.early } else { self.late };
        // Unlike a power, a square root is the same on every machine.
        let foreseen = self.early / 8.0 * (needs / work).sqrt();
        let stride =
            if extrapolates || needs.is_infinite() { foreseen.min(usual) } else { foreseen };
        work * stride.clamp(SHORTEST, SHORTEST * longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn no_forecast_starves_a_contestant() {
        let setup = 10.0;
        let longest = crate::engine::Tuning::default().longest_stride;
        let mut random = Random::new(1);
        for _ in 0..200 {
            let mut prospect =
                || Prospect::new(0.5 + random.below(200) as f64, 1e4, random.below(999) as f64);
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
                assert!(works.iter().all(|work| works[next] <= 512.0 * work.max(setup)));
                works[next] += 10.0 + works[next] / 4.0;
            }
        }
    }
}
