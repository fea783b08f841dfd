//! Uniform random samples of the solutions.

use std::ops::ControlFlow;

use super::goals::Task;
use super::query::Query;
use super::{Error, Job, Report, Settings};
use crate::random::Random;

impl Query<'_> {
    /// Draws `n` of the solutions whose oriented cost is at most `limit`.
    pub fn sample(
        &self,
        job: &mut Job<'_>,
        n: usize,
        limit: i128,
    ) -> Result<Report<Vec<u32>>, Error> {
        let count = |job: &mut Job<'_>| self.within(job, Task::Count { witness: false }, limit);
        let counted = job.attempt(u64::MAX, count)?;
        let Some(total) = counted.count.filter(|total| counted.stop.is_none() && !total.is_zero())
        else {
            return Ok(Report { stop: counted.stop, ..Report::default() });
        };
        // The ranks to pick, each with its place in the sample. The least is last.
        let mut random = Random::new(job.watch.settings.seed);
        let mut ranks: Vec<_> = (0..n).map(|place| (random.below_count(&total), place)).collect();
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        let (mut solutions, mut seen) = (vec![Vec::new(); n], 0);
        let mut pick = |options: &[u32]| {
            while let Some((_, place)) = ranks.pop_if(|(rank, _)| *rank == seen) {
                solutions[place] = options.to_vec();
            }
            seen += 1;
            if ranks.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        // Ranks mean something only in the order of one thread, in one run.
        let settings =
            Settings { threads: Some(1), checkpoint: None, ..job.watch.settings.clone() };
        job.aside(&settings, |job| self.within(job, Task::Visit(&mut pick), limit))?.stop();
        if !ranks.is_empty() {
            return Ok(Report { stop: job.stop(), ..Report::default() });
        }
        Ok(Report { solutions, ..Report::default() })
    }
}
