//! Times contestants under criterion, checks that they agree, and keeps their times for the table.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

/// Criterion takes no fewer.
pub const SAMPLES: usize = 10;

/// A name, and a run that returns its answer.
pub type Contestant<'a> = (&'static str, Box<dyn Fn() -> String + 'a>);

pub fn contestant<'a, T: ToString>(name: &'static str, run: impl Fn() -> T + 'a) -> Contestant<'a> {
    (name, Box::new(move || run().to_string()))
}

/// One problem's results.
pub struct Race {
    pub name: String,
    pub answer: String,
    /// The seconds of each contestant's samples, ascending.
    samples: Vec<(&'static str, Vec<f64>)>,
}

impl Race {
    /// Runs the contestants that criterion's filter lets through.
    pub fn run(criterion: &mut Criterion, name: &str, contestants: &[Contestant<'_>]) -> Race {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        let mut agreed = None;
        let mut samples = Vec::new();
        for (contestant, run) in contestants {
            let mut seconds = Vec::new();
            let mut sample = |runs: u64| -> Duration {
                let start = Instant::now();
                for _ in 0..runs {
                    let answer = run();
                    let agreed = agreed.get_or_insert_with(|| answer.clone());
                    assert_eq!(answer, *agreed, "{name}: {contestant} disagrees");
                }
                let elapsed = start.elapsed();
                seconds.push(elapsed.as_secs_f64() / runs as f64);
                elapsed
            };
            group.bench_function(*contestant, |bencher| bencher.iter_custom(&mut sample));
            // The earlier ones were the warm-up.
            seconds.drain(..seconds.len().saturating_sub(SAMPLES));
            seconds.sort_by(f64::total_cmp);
            samples.push((*contestant, seconds));
        }
        Race { name: name.into(), answer: agreed.unwrap_or_default(), samples }
    }

    /// A contestant's median seconds, if it ran.
    pub fn median(&self, contestant: &str) -> Option<f64> {
        median(self.seconds(contestant)?)
    }

    pub fn fastest(&self, contestant: &str) -> Option<f64> {
        self.seconds(contestant)?.first().copied()
    }

    fn seconds(&self, contestant: &str) -> Option<&[f64]> {
        self.samples.iter().find(|(name, _)| *name == contestant).map(|(_, seconds)| &seconds[..])
    }
}

pub fn median(ascending: &[f64]) -> Option<f64> {
    let upper = ascending.get(ascending.len() / 2)?;
    Some((ascending[(ascending.len() - 1) / 2] + upper) / 2.0)
}
