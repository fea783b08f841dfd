//! Proofs of random problems, by each prover. The checker must be on the path.

use std::process::Command;

use super::cases::{Case, Seed};
use super::check;
use crate::engine::Tuning;
use crate::{Engine, Error, Goal, Settings};

#[test]
#[ignore = "it needs VeriPB"]
fn the_checker_confirms_the_answers_of_brute_force() {
    fn property(seed: Seed) {
        let mut case = Case::new(seed);
        let provers = [
            Engine::Auto,
            Engine::Backtracking,
            Engine::Simplex,
            Engine::Learning,
            Engine::Arithmetic,
        ];
        let engine = provers[case.random.below(provers.len())];
        let tuning = Tuning::scrambled(case.random.next());
        let mut settings = Settings { tuning, ..Settings::new().engine(engine) };
        let is_limited = case.random.below(6) == 0;
        if is_limited {
            settings = settings.node_limit(case.random.below(12) as u64);
        }
        let folder = tempfile::tempdir().unwrap();
        let stem = folder.path().join("proof");
        let goals = [(Goal::Count, 0), (Goal::First, 0), (Goal::First, 1), (Goal::First, -1)];
        let (goal, sign) = goals[case.random.below(4)];
        let has_start = case.random.below(3) == 0;
        let solver = case.solver(settings).proof(&stem);
        let solver = match (sign, case.solutions.first().filter(|_| has_start)) {
            (0, _) => solver,
            (1, None) => solver.minimise(),
            (1, Some(start)) => solver.minimise().incumbent(start.clone()),
            _ => solver.maximise(),
        };
        let report = match solver.solve(goal) {
            Err(Error::Invalid { .. })
                if [Engine::Learning, Engine::Arithmetic].contains(&engine) =>
            {
                return;
            }
            report => report.unwrap(),
        };
        assert!(report.is_complete() || is_limited);
        assert_eq!(report.has_proof(), report.is_complete() || sign != 0);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2 * usize::from(report.has_proof()));
        if !report.has_proof() {
            return;
        }
        let least = case.solutions.iter().map(|set| sign * case.draft.cost(set)).min();
        let verdict =
            match least {
                _ if !report.is_complete() => {
                    let bound = sign * report.bound().unwrap();
                    let value = report.value().map(|value| sign * value);
                    assert!(least.is_none_or(
                        |least| bound <= least && value.is_none_or(|value| least <= value)
                    ));
                    format!(
                        "BOUNDS {bound} <= obj <= {}",
                        value.map_or("INF".into(), |value| value.to_string())
                    )
                }
                None => "UNSATISFIABLE".into(),
                Some(_) if sign == 0 => "SATISFIABLE".into(),
                Some(least) => {
                    assert_eq!(report.value(), Some(sign * least));
                    format!("BOUNDS {least} <= obj <= {least}")
                }
            };
        let [formula, proof] = ["opb", "pbp"].map(|ending| stem.with_extension(ending));
        let said = Command::new("veripb").args([&formula, &proof]).output().unwrap();
        let [formula, proof] = [formula, proof].map(|path| std::fs::read_to_string(path).unwrap());
        let is_verified =
            String::from_utf8_lossy(&said.stdout).contains(&format!("s VERIFIED {verdict}\n"));
        assert!(is_verified, "{engine}, {verdict}\n{formula}\n{proof}\n{said:?}");
        if goal == Goal::Count {
            assert_eq!(*report.count().unwrap(), case.solutions.len() as u64);
            assert_eq!(
                proof.lines().filter(|line| line.starts_with("solx ")).count(),
                case.solutions.len()
            );
        }
    }
    check(2000, property as fn(Seed));
}
