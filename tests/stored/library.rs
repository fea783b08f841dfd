//! The saved questions that only the library can ask. Their files name them by a hash, so neither
//! the problem nor any word's meaning may change.

use std::ops::ControlFlow;

use quadrille::graph::Board;
use quadrille::queens::Domination;
use quadrille::{Builder, Error, Goal, Node, Problem, Report, Settings, Uniqueness};
use serde_json::{Value, json};

const PAIRS: usize = 8;
const SLOTS: usize = 2 * PAIRS;
const INCUMBENT: [usize; PAIRS] = [2, 25, 28, 47, 56, 63, 76, 77];

/// Langford pairs. The items are the slots and then the pairs, and a payload is a pair's two slots.
fn langford() -> Problem<usize, (usize, usize)> {
    let mut builder = Builder::new();
    builder.primary(0..SLOTS + PAIRS);
    for pair in 0..PAIRS {
        for (left, right) in (0..).zip(pair + 2..SLOTS) {
            let cost = (left.min(SLOTS - 1 - right) + 1) * (pair + 3) % 7;
            builder.option((left, right), [SLOTS + pair, left, right]).cost(cost as i64);
        }
    }
    builder.build().unwrap()
}

/// Answers the question that the words describe, in the lines that `--json` would print.
pub fn ask(words: &str, settings: Settings) -> Vec<Value> {
    let problem = langford();
    let mirror = |&(left, right): &(usize, usize)| (SLOTS - 1 - right, SLOTS - 1 - left);
    let mirror = problem.symmetry().map_payloads(mirror).build().unwrap();
    let is_dear = |node: &Node| node.chosen().any(|option| problem.cost(option) == Some(6));
    let (narrowing, goal) = words.rsplit_once(' ').unwrap_or(("", words));
    let mut solver = problem.solver().with(settings.clone());
    for word in narrowing.split_whitespace() {
        solver = match word {
            "symmetry" => solver.symmetry(&mirror),
            "classes" => solver.symmetry(&mirror).up_to_symmetry(),
            "projection" => solver.project([SLOTS, SLOTS + 1]),
            "hook" => solver.prune("no sixes", move || is_dear),
            "givens" => solver.given([3]).forbid([20, 41]),
            "order" => solver.branch_first([SLOTS + 7]).branch_last([0, 1]),
            "min" => solver.minimise(),
            "max" => solver.maximise(),
            "incumbent" => solver.incumbent(INCUMBENT),
            _ => panic!("{word} is no word of a question"),
        };
    }
    let solve = |goal| {
        let report = solver.solve(goal).unwrap();
        let values: Vec<_> = report.solutions().iter().map(|found| found.cost() as i64).collect();
        assert!(report.solutions().iter().all(|found| problem.check(found.options()).is_ok()));
        let mut answer = answer(&report);
        answer["values"] = json!(values);
        answer
    };
    let mut lines = Vec::new();
    let last = match goal {
        "first" => solve(Goal::First),
        "count" => solve(Goal::Count),
        "best" => solve(Goal::Best(5)),
        "sample" => solve(Goal::Sample(3)),
        "all" => answer(
            &solver
                .visit(|found| {
                    lines.push(json!({ "solution": found.options() }));
                    ControlFlow::Continue(())
                })
                .unwrap(),
        ),
        "uniqueness" => whole(solver.uniqueness(), |found| match found {
            Uniqueness::None => json!({ "uniqueness": "none" }),
            Uniqueness::One(_) => json!({ "uniqueness": "one" }),
            Uniqueness::Several(..) => json!({ "uniqueness": "several" }),
        }),
        "backbone" => whole(solver.backbone(), |backbone| {
            let backbone = backbone.unwrap();
            json!({ "always": backbone.always(), "never": backbone.never() })
        }),
        "within" => {
            let queens = Domination::new(Board::square(7).unwrap()).within(0..21);
            answer(&queens.with(settings).solve(Goal::Count).unwrap())
        }
        _ => panic!("{goal} is no goal"),
    };
    lines.push(last);
    lines
}

fn answer<S>(report: &Report<S>) -> Value {
    json!({
        "status": if report.is_complete() { "complete" } else { "stopped" },
        "value": report.value(),
        "count": report.count().map(ToString::to_string),
        "nodes": report.nodes(),
    })
}

/// The answer of a call that has a report only if it was stopped.
fn whole<T>(result: Result<T, Error>, fields: impl FnOnce(T) -> Value) -> Value {
    match result {
        Err(Error::Stopped { report, .. }) => answer(&report),
        result => {
            let mut answer = fields(result.unwrap());
            answer["status"] = json!("complete");
            answer
        }
    }
}
