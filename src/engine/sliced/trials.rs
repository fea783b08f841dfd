//! Learning where to branch, and whether that pays.
//!
//! Items that often run out of options are likely to do so again, and to branch on them sooner makes
//! some trees three times smaller and others half as large again. So now and then a subtree is
//! searched a second time by the other rule, and the rule that has lately cost less is kept.

/// Trials take one part in this many of the work at first, and less while they change nothing.
const FIRST_PART: u64 = 4;
const LAST_PART: u64 = 64;

/// No trial is made before this much work, in which the first failures are seen.
const WARM_UP: u64 = 1 << 21;

pub(super) struct Trials {
    /// By item: at how many sampled nodes it could not be met. It is empty until one is sampled.
    failures: Vec<u32>,
    /// Whether branching degrees are weighed by failures.
    pub weighs: bool,
    /// Fading sums of the work of the trials' subtrees, by the rule in use and by the other.
    scores: [u64; 2],
    /// The work still to be done before the next trial, and the part that trials take.
    wait: u64,
    part: u64,
}

impl Default for Trials {
    fn default() -> Trials {
        Trials {
            failures: Vec::new(),
            weighs: false,
            scores: [0; 2],
            wait: WARM_UP,
            part: FIRST_PART,
        }
    }
}

impl Trials {
    /// By item, if the rule goes by them.
    pub fn failures(&self, weighs: bool) -> Option<&[u32]> {
        (weighs && !self.failures.is_empty()).then_some(&self.failures)
    }

    pub fn blame(&mut self, items: usize, failures: impl Iterator<Item = (u32, u32)>) {
        self.failures.resize(items, 1);
        for (item, count) in failures {
            let total = &mut self.failures[item as usize];
            *total = total.saturating_add(count);
        }
    }

    /// Notes the work of a subtree, and says whether to search it again by the other rule.
    pub fn wants_trial(&mut self, work: u64, spacing: u64) -> bool {
        let due = spacing * self.wait == 0;
        self.wait = self.wait.saturating_sub(work);
        due
    }

    /// Notes what a subtree cost by the rule in use, and by the other.
    pub fn judge(&mut self, work: [u64; 2]) {
        self.scores = [0, 1].map(|rule| self.scores[rule] / 4 * 3 + work[rule]);
        self.wait = self.part * work[1];
        self.part = (2 * self.part).min(LAST_PART);
        if self.scores[1] < self.scores[0] / 16 * 15 {
            self.weighs = !self.weighs;
            self.scores.reverse();
        }
    }
}
