//! Large-neighbourhood search (Shaw): good solutions early, and no proof.
//!
//! Each round takes some related options out of the best solution, and gives what that leaves open to
//! an exact search. The number taken out grows while such searches finish, and shrinks when they do
//! not. Without a solution to start from, it makes one greedily.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::engine::Engine;
use super::goal::Goal;
use super::method::{Method, Slice, Status};
use super::task::Task;
use crate::analysis::{Lists, Part};
use crate::engine::linear::{Run, Solved, Terms, Tree};
use crate::engine::{
    Backtracker, Best, Branching, Budget, Cube, Decision, Guide, Halt, Links, Setup, Sink, Spent,
};
use crate::problem::{Entry, Model, NO_COLOUR, Sense};
use crate::random::Random;

/// The work, for each entry, of setting up.
pub(crate) const ENTRY_WORK: u64 = 100;

/// The work of a round's search at first. It doubles whenever this many rounds in a row gain nothing.
const ROUND_WORK: u64 = 1 << 23;
const STALE_ROUNDS: u32 = 64;

/// The factor by which the number of freed options changes after a round.
const GROWTH: f64 = 1.06;

/// The most options that are compared for how few others are in their way. More make tighter neighbourhoods.
const RIVALS: usize = 32;

struct Neighbourhoods<'p> {
    setup: Setup<'p>,
    model: &'p Model,
    sense: Sense,
    columns: Lists,
    random: Random,
    /// By option: whether the givens let it be chosen, or hold it. They are empty before the first run.
    is_allowed: Vec<bool>,
    is_given: Vec<bool>,
    /// The solution in hand, which is as good as the best, and its oriented cost.
    current: Option<(Vec<u32>, i128)>,
    size: f64,
    round_work: u64,
    stale: u32,
    memory: usize,
}

pub(crate) fn serves(task: &Task<'_>) -> bool {
    task.goal == Goal::Best(1) && task.pruners.is_empty()
}

pub(crate) fn start<'p>(task: &Task<'p>) -> Box<dyn Method + 'p> {
    let model = task.setup.model;
    Box::new(Neighbourhoods {
        setup: task.setup.clone(),
        model,
        sense: task.setup.sense.unwrap_or(Sense::Least),
        columns: Lists::columns(model),
        random: task.random(Engine::Neighbourhood),
        is_allowed: Vec::new(),
        is_given: Vec::new(),
        current: None,
        size: 6.0,
        round_work: ROUND_WORK,
        stale: 0,
        memory: task.memory,
    })
}

impl Method for Neighbourhoods<'_> {
    fn run(&mut self, cube: &mut Cube, budget: Budget, sink: &mut dyn Sink) -> Slice {
        let mut slice = Slice::of(0, Status::Running(None));
        let entries = self.model.entries.len() as u64;
        if self.is_allowed.is_empty() {
            let mut links = Links::new(self.model, &Guide::default());
            if !links.follow(cube.steps()) || self.model.option_count() == 0 {
                return Slice::of(0, Status::GaveUp);
            }
            self.is_allowed = self.model.options().map(|option| links.is_live(option)).collect();
            self.is_given = self.model.options().map(|option| links.is_chosen(option)).collect();
            if let Some(found) = self.greedy(&mut links, sink) {
                self.accept(found, sink);
            }
            slice.work += ENTRY_WORK * entries;
        }
        while slice.work < budget.work && slice.nodes < budget.nodes && sink.poll() != Halt::Now {
            if self.current.as_ref().is_none_or(|&(_, cost)| cost - 1 > sink.cost_limit()) {
                self.adopt(sink.best());
            }
            let Some((solution, cost)) = self.current.clone() else {
                return Slice { work: budget.work, ..slice };
            };
            let (work, nodes) = self.improve(&solution, budget.nodes - slice.nodes, sink);
            slice.work = slice.work + work + 8 * entries;
            slice.nodes += nodes;
            self.stale += 1;
            if self.current.as_ref().is_some_and(|current| current.1 < cost) {
                self.stale = 0;
            } else if self.stale >= STALE_ROUNDS {
                self.stale = 0;
                self.round_work = (2 * self.round_work).min(ROUND_WORK << 6);
            }
        }
        slice
    }

    fn threads(&self) -> usize {
        if self.current.is_some() { crate::limits::THREADS.min(64) } else { 1 }
    }
}

impl Neighbourhoods<'_> {
    fn cost(&self, options: &[u32]) -> i128 {
        self.sense.orient(self.model.total_cost(options))
    }

    /// Goes on from a solution that another method found, if that lies in the cube.
    fn adopt(&mut self, solution: Option<Vec<u32>>) {
        let Some(solution) = solution else { return };
        let given = self.is_given.iter().filter(|&&is_given| is_given).count();
        let free = solution.iter().filter(|&&option| self.is_allowed[option as usize]).count();
        let held = solution.iter().filter(|&&option| self.is_given[option as usize]).count();
        if held == given && held + free == solution.len() {
            let cost = self.cost(&solution);
            self.current = Some((solution, cost));
        }
    }

    fn accept(&mut self, solution: Vec<u32>, sink: &mut dyn Sink) {
        let cost = self.cost(&solution);
        if self.model.is_solution(&solution) {
            if cost <= sink.cost_limit() {
                sink.found(&solution);
            }
            self.current = Some((solution, cost));
        }
    }

    /// Takes the option that meets the most need for its cost, again and again (Chvátal).
    fn greedy(&self, links: &mut Links<'_>, sink: &mut dyn Sink) -> Option<Vec<u32>> {
        let key = |links: &Links<'_>, option: u32| {
            let row = self.model.row(option);
            let cost = self.cost(&[option]) as f64;
            let met = row.iter().filter(|entry| links.need(entry.item) > 0).count();
            let rate = cost / if cost < 0.0 { row.len() } else { met } as f64;
            let bits = rate.to_bits() as i64;
            (met > 0 || cost < 0.0).then_some(Reverse((bits ^ (bits >> 63 & i64::MAX), option)))
        };
        let mut queue: BinaryHeap<_> =
            links.live().filter_map(|option| key(links, option)).collect();
        for turn in 1u64.. {
            if turn.is_multiple_of(256) && sink.poll() == Halt::Now {
                return None;
            }
            let option = match links.forced_choice() {
                Some(Branching::Dead(_)) => return None,
                Some(Branching::Item { item, .. }) => links.column(item).next()?,
                _ => {
                    let Some(old @ Reverse((_, option))) = queue.pop() else { break };
                    let new = key(links, option).filter(|_| links.is_live(option));
                    if new != Some(old) {
                        queue.extend(new);
                        continue;
                    }
                    option
                }
            };
            links.apply(Decision::In(option));
        }
        Some(links.chosen().to_vec())
    }

    /// Searches one neighbourhood of a solution, and gives the work and the nodes.
    fn improve(&mut self, solution: &[u32], nodes: u64, sink: &mut dyn Sink) -> (u64, u64) {
        let model = self.model;
        let sense = Some(self.sense);
        let (kept, freed) = self.divide(solution);
        let mut used = vec![0; model.items.len()];
        let mut colours = vec![0; model.items.len()];
        for (Entry { item, colour }, amount) in kept.iter().flat_map(|&option| model.terms(option))
        {
            used[item as usize] += amount;
            colours[item as usize] = colour;
        }
        let fits = |(Entry { item, colour }, amount): (Entry, u64)| {
            used[item as usize] + amount <= model.items[item as usize].hi
                || colour != NO_COLOUR && colour == colours[item as usize]
        };
        let is_needy =
            |entry: &Entry| used[entry.item as usize] < model.items[entry.item as usize].lo;
        let mut is_allowed = self.is_allowed.clone();
        for &option in &kept {
            is_allowed[option as usize] = false;
        }
        let is_useful = |&option: &u32| {
            let row = model.row(option);
            is_allowed[option as usize]
                && model.terms(option).all(fits)
                && (row.iter().any(is_needy) || self.cost(&[option]) < 0)
        };
        let mut live: Vec<u32> = model.options().filter(is_useful).collect();
        self.random.shuffle(&mut live);
        let part = Part::residual(model, &live, &used);

        // A solution that is only as good is taken too, to cross plateaus.
        let limit = self.cost(&freed);
        let mut best = Best { outer: sink, model: &part.model, sense, limit, options: None };
        let spent = self.search(&part.model, Budget { work: self.round_work, nodes }, &mut best);
        self.size = if spent.finished { self.size * GROWTH } else { self.size / GROWTH };
        self.size = self.size.min(solution.len() as f64).max(2.0);
        if let Some(options) = best.options {
            self.accept(kept.into_iter().chain(part.lift(&options)).collect(), sink);
        }
        (spent.work + 100 * part.model.entries.len() as u64, spent.nodes)
    }

    /// Backtracking bounds costs poorly where there are amounts, so those go to the simplex method.
    fn search(&self, model: &Model, budget: Budget, sink: &mut dyn Sink) -> Spent {
        let guide = Guide::default();
        let cube = &mut Cube::of([]);
        if !model.has_amounts() {
            let setup = Setup { model, guide, compiled: Arc::default(), ..self.setup.clone() };
            return Backtracker::new(setup, None).run(cube, budget, sink);
        }
        let sense = Some(self.sense);
        let least_credit = self.setup.tuning.least_credit;
        let terms = Terms {
            sense,
            is_single: true,
            least_credit,
            memory: self.memory,
            solved: Solved::default(),
        };
        let mut run = Run::new(sink, budget);
        let finished =
            Tree::new(terms, 0).run((model, &mut Links::new(model, &guide)), cube, &mut run);
        run.spent(finished)
    }

    /// The options of a solution that are kept, and those that are freed: the ones in the way of some
    /// option that could take the place of an earlier one.
    fn divide(&mut self, solution: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let Neighbourhoods { model, columns, random, .. } = self;
        let mut held = Lists::new();
        for &option in solution {
            held.push(model.row(option).iter().map(|e| e.item));
        }
        let holders = held.transposed(model.items.len());
        let mut is_freed = vec![false; solution.len()];
        let mut freed = Vec::<u32>::new();
        let size = (self.size as usize).min(solution.len());
        let rivals = 1 + random.below(RIVALS);
        let mut misses = 0;
        let mut blockers = Vec::new();
        for _ in 0..32 * size {
            let mut next = vec![random.below(solution.len()) as u32];
            let mut least = usize::MAX;
            for _ in 0..if freed.is_empty() || misses > 8 { 0 } else { rivals } {
                let place = pick(random, &freed);
                let item = pick(random, &held[place]);
                let holders =
                    model.row(pick(random, &columns[item])).iter().map(|e| &holders[e.item]);
                blockers.clear();
                blockers.extend(holders.filter(|all| !all.is_empty()).map(|all| pick(random, all)));
                blockers.retain(|&place| !is_freed[place as usize]);
                blockers.sort_unstable();
                blockers.dedup();
                if (1..least).contains(&blockers.len()) {
                    least = blockers.len();
                    random.shuffle(&mut blockers);
                    next = blockers[..least.min(4)].to_vec();
                } else if least == usize::MAX {
                    next.clear();
                }
            }
            misses += 1;
            for place in next {
                let is_given = self.is_given[solution[place as usize] as usize];
                if freed.len() < size
                    && !is_given
                    && !std::mem::replace(&mut is_freed[place as usize], true)
                {
                    freed.push(place);
                    misses = 0;
                }
            }
            if freed.len() >= size {
                break;
            }
        }
        let kept = solution.iter().zip(&is_freed).filter(|pair| !pair.1).map(|pair| *pair.0);
        (kept.collect(), freed.iter().map(|&place| solution[place as usize]).collect())
    }
}

fn pick<T: Copy>(random: &mut Random, list: &[T]) -> T {
    list[random.below(list.len())]
}
