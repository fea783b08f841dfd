//! The three ways to branch on an item under a group of symmetries of the residual problem.
//!
//! | rule | for | branches |
//! | --- | --- | --- |
//! | by options | a count, if the group fixes the item and it takes just one option | one option of each orbit, weighted by the orbit's size |
//! | by subsets | any other count | for each orbit in turn, one of each class of the subsets in which a solution may first meet it, weighted by the class's size |
//! | orbital | one solution | for each orbit in turn, one option of it, with the earlier orbits out (Ostrowski, Linderoth, Rossi and Smriglio) |
//!
//! Where the subsets are too many, a subgroup serves: first the one that fixes the item.

use std::cmp::Reverse;

use foldhash::{HashSet, HashSetExt};

use crate::analysis::symmetry::{Graph, Group, detect, orbits};
use crate::engine::{Branching, Decision, Guide, Links};
use crate::problem::Model;
use crate::sort;
use crate::work::WorkBudget;

/// The most subsets of one orbit, and the most branches by subsets of one node.
const MOST_SUBSETS: usize = 1 << 14;
const MOST_BRANCHES: usize = 1 << 10;

/// The work of a vertex under a generator, and of an entry that is hidden and brought back.
const ORBIT_WORK: usize = 8;
const HIDE_WORK: usize = 8;

/// A guess at the chance that an option is chosen, if no item calls for it.
const FREE_CHANCE: f64 = 0.25;

/// Once the orbits that are left have less than this share of a node, they stay together.
const LEAST_SHARE: f64 = 1.0 / 256.0;

pub(super) struct Branch {
    pub decisions: Vec<Decision>,
    pub weight: u64,
    /// A guess at its part of the node, without its weight.
    pub share: f64,
    /// The order of the group that it is known to have.
    pub order: f64,
}

/// A subproblem, which has been applied to the links, and its graph.
pub(super) struct Node<'a, 'p, 'f> {
    pub model: &'a Model,
    pub guide: &'a Guide,
    pub links: &'a mut Links<'p>,
    pub graph: &'a Graph,
    pub budget: &'a mut WorkBudget<'f>,
    /// It does not try to branch by the subsets of more orbits than this.
    pub most_orbits: usize,
}

/// The orbits of the vertices under a group.
struct Orbits {
    /// By vertex: the least of its orbit. By that one: the whole orbit.
    least: Vec<u32>,
    members: Vec<Vec<u32>>,
}

impl Orbits {
    fn of(&self, vertex: u32) -> &[u32] {
        &self.members[self.least[vertex as usize] as usize]
    }
}

/// An orbit of options, and how many of them hold the item in hand.
struct Orbit {
    vertices: Vec<u32>,
    options: Vec<u32>,
    held: usize,
}

impl Node<'_, '_, '_> {
    /// The branches, which are the node itself if the group is of no use.
    pub fn branches(&mut self, mut group: Group, is_single: bool) -> Option<Vec<Branch>> {
        let whole = || vec![Branch { decisions: Vec::new(), weight: 1, share: 1.0, order: 1.0 }];
        if group.is_trivial() {
            return Some(whole());
        }
        let order = group.order().to_f64();
        let all = self.orbits(&group)?;
        let Some(item) = self.choose_item(&all) else { return Some(whole()) };
        if is_single {
            return Some(self.orbital(item, &self.meeting(item, &all), order));
        }
        let vertex = item.and_then(|item| self.graph.of_item(item));
        let takes_one = item.is_some_and(|item| self.takes_one(item));
        let mut is_fixed = vertex.is_none_or(|vertex| all.of(vertex).len() == 1);
        while !group.is_trivial() {
            let orbits = self.orbits(&group)?;
            let meeting = self.meeting(item, &orbits);
            if takes_one && is_fixed {
                return Some(self.by_options(&meeting, &all, order));
            } else if meeting.iter().all(|orbit| orbit.vertices.len() == 1) {
                break;
            }
            let depth = self.links.depth();
            let has_hope = meeting.len() <= self.most_orbits;
            let branches =
                has_hope.then(|| self.by_subsets(item, &meeting, &group, order)).flatten();
            self.links.undo_to(depth);
            self.budget.spend(0)?;
            match branches {
                Some(branches) => return Some(branches),
                None if is_fixed => group.descend(),
                None => (group, is_fixed) = (detect(self.graph, vertex, self.budget), true),
            }
        }
        self.budget.spend(0).map(|()| whole())
    }

    fn orbits(&mut self, group: &Group) -> Option<Orbits> {
        self.budget.spend(ORBIT_WORK * self.graph.vertices() * (group.generators.len() + 8))?;
        let least = orbits(self.graph.vertices(), &group.generators);
        let mut members = vec![Vec::new(); least.len()];
        for (vertex, &least) in (0..).zip(&least) {
            members[least as usize].push(vertex);
        }
        Some(Orbits { least, members })
    }

    fn takes_one(&self, item: u32) -> bool {
        self.model.items[item as usize].after(self.links.used()[item as usize]).room == 1
    }

    /// The unmet item with the fewest orbits among its options, most of which the group must move.
    /// It is `Some(None)` if no item calls for the projected options, so that any may be branched on.
    fn choose_item(&self, orbits: &Orbits) -> Option<Option<u32>> {
        let graph = self.graph;
        let mut seen = HashSet::new();
        let is_unmet =
            |&item: &u32| self.links.need(item) > 0 && self.guide.rank(item) < Guide::HIDDEN;
        let mut unmet = (0..self.model.items.len() as u32).filter(is_unmet).peekable();
        if unmet.peek().is_none() {
            return Some(None);
        }
        let merit = |item: u32| {
            let vertex = graph.of_item(item)?;
            let rank = self.guide.rank(item);
            if !seen.insert((orbits.least[vertex as usize], rank)) {
                return None;
            }
            let options = graph.holders(vertex);
            let moved = options.iter().filter(|&&option| orbits.of(option).len() > 1).count();
            let degree: HashSet<u32> =
                options.iter().map(|&option| orbits.least[option as usize]).collect();
            let reach: usize = options.iter().map(|&option| self.reach(option)).sum();
            let merit = (rank, degree.len(), options.len(), Reverse(reach), item);
            (2 * moved >= options.len()).then_some(merit)
        };
        unmet.filter_map(merit).min().map(|(.., item)| Some(item))
    }

    /// About how many options the option of a vertex rules out.
    fn reach(&self, vertex: u32) -> usize {
        self.graph.neighbours(vertex).iter().map(|&item| self.graph.neighbours(item).len()).sum()
    }

    /// The orbits of an item's options, or with no item, those of the projected options that move.
    /// The large ones come first, so that the symmetric branches have most options out.
    fn meeting(&self, item: Option<u32>, orbits: &Orbits) -> Vec<Orbit> {
        let graph = self.graph;
        let is_free = |&v: &u32| orbits.of(v).len() > 1 && self.guide.shows(graph.twins(v)[0]);
        let mut vertices: Vec<u32> = match item.and_then(|item| graph.of_item(item)) {
            Some(item) => graph.holders(item),
            None => (0..graph.options() as u32).filter(is_free).collect(),
        };
        for vertex in &mut vertices {
            *vertex = orbits.least[*vertex as usize];
        }
        sort::by_key(&mut vertices, |&v| (Reverse(orbits.of(v).len()), Reverse(self.reach(v)), v));
        let orbit = |run: &[u32]| Orbit {
            vertices: orbits.of(run[0]).to_vec(),
            options: orbits.of(run[0]).iter().flat_map(|&v| graph.twins(v)).copied().collect(),
            held: run.len() * graph.twins(run[0]).len(),
        };
        vertices.chunk_by(|a, b| a == b).map(orbit).collect()
    }

    /// The chance of each option of an item that has this many left.
    fn chance(&self, item: Option<u32>, left: usize) -> f64 {
        item.map_or(FREE_CHANCE, |item| (f64::from(self.links.need(item)) / left as f64).min(1.0))
    }

    /// `all` are the orbits under the whole group, whose order is given.
    fn by_options(&self, meeting: &[Orbit], all: &Orbits, order: f64) -> Vec<Branch> {
        let degree: usize = meeting.iter().map(|orbit| orbit.held).sum();
        let branch = |orbit: &Orbit| Branch {
            decisions: vec![Decision::In(orbit.options[0])],
            weight: orbit.options.len() as u64,
            share: 1.0 / degree as f64,
            order: order / all.of(orbit.vertices[0]).len() as f64,
        };
        meeting.iter().map(branch).collect()
    }

    fn orbital(&self, item: Option<u32>, meeting: &[Orbit], order: f64) -> Vec<Branch> {
        let mut left: usize = meeting.iter().map(|orbit| orbit.held).sum();
        let mut branches = Vec::new();
        let mut out = Vec::new();
        let mut share = 1.0;
        for orbit in meeting {
            if share < LEAST_SHARE || branches.len() >= MOST_BRANCHES {
                break;
            }
            let chance = self.chance(item, left);
            let order = order / orbit.vertices.len() as f64;
            let decisions = [&out[..], &[Decision::In(orbit.options[0])]].concat();
            branches.push(Branch { decisions, weight: 1, share: share * chance, order });
            out.extend(orbit.options.iter().map(|&option| Decision::Out(option)));
            // The item's own options exclude each other. Those of its images are taken to be apart.
            let own = (1.0 - chance * orbit.held as f64).max(power(1.0 - chance, orbit.held) / 4.0);
            share *= power(own, orbit.options.len() / orbit.held);
            left -= orbit.held;
        }
        let rest = Branch { decisions: out, weight: 1, share, order: 1.0 };
        if item.is_none() || left > 0 {
            branches.push(rest);
        }
        branches
    }

    /// It leaves options out in the links. The result is `None` if the subsets are too many, or if
    /// the budget runs out.
    fn by_subsets(
        &mut self,
        item: Option<u32>,
        meeting: &[Orbit],
        group: &Group,
        order: f64,
    ) -> Option<Vec<Branch>> {
        let mut left: usize = meeting.iter().map(|orbit| orbit.held).sum();
        let mut branches = Vec::new();
        let mut out = Vec::new();
        let mut share = 1.0;
        for orbit in meeting {
            if share < LEAST_SHARE {
                break;
            }
            left -= orbit.held;
            let odds = self.chance(item, left + 1).min(1.0);
            let classes =
                self.classes(orbit, group, MOST_BRANCHES.saturating_sub(branches.len()))?;
            let likelihood = |subset: u64| power(odds, subset.count_ones() as usize);
            let total: f64 =
                classes.iter().map(|&(subset, size)| likelihood(subset) * size as f64).sum();
            for &(subset, weight) in classes.iter().filter(|class| class.0 != 0) {
                let decisions = out.iter().copied().chain(decisions(orbit, subset)).collect();
                let share = share * likelihood(subset) / total.max(f64::MIN_POSITIVE);
                branches.push(Branch { decisions, weight, share, order: order / weight as f64 });
            }
            if classes.first().is_none_or(|class| class.0 != 0) {
                return Some(branches);
            }
            share /= total;
            for decision in decisions(orbit, 0) {
                self.links.apply(decision);
                out.push(decision);
            }
        }
        branches.push(Branch { decisions: out, weight: 1, share, order: 1.0 });
        Some(branches)
    }

    /// One subset of each class in which a solution may meet an orbit, with the class's size. They go
    /// by size, so the empty one is first if it is there.
    fn classes(&mut self, orbit: &Orbit, group: &Group, most: usize) -> Option<Vec<(u64, u64)>> {
        if orbit.options.len() > u64::BITS as usize {
            return None;
        }
        let twins = orbit.options.len() / orbit.vertices.len();
        let on_places = |map: &Vec<u32>| -> Vec<usize> {
            let place = |&v: &u32| orbit.vertices.partition_point(|&w| w < map[v as usize]);
            orbit
                .vertices
                .iter()
                .map(place)
                .flat_map(|place| place * twins..(place + 1) * twins)
                .collect()
        };
        let maps: Vec<_> = group.generators.iter().map(on_places).collect();
        let mut classes = vec![(0, 1)];
        let mut viable = Vec::new();
        let mut seen = HashSet::new();
        let depth = self.links.depth();
        self.links.take_updates();
        for next in 0.. {
            let Some(&(subset, size)) = classes.get(next) else { break };
            for place in ones(subset) {
                self.links.apply(Decision::In(orbit.options[place]));
            }
            for place in (0..orbit.options.len()).filter(|&p| self.links.is_live(orbit.options[p]))
            {
                let mut stack = vec![subset | 1 << place];
                let before = seen.len();
                while let Some(subset) = stack.pop() {
                    if seen.insert(subset) {
                        stack.extend(
                            maps.iter().map(|map| ones(subset).map(|p| 1 << map[p]).sum::<u64>()),
                        );
                    }
                    if seen.len() > MOST_SUBSETS || classes.len() > most {
                        return None;
                    }
                }
                let size = seen.len() - before;
                self.budget.spend(8 * ORBIT_WORK * size * maps.len())?;
                if size > 0 {
                    classes.push((subset | 1 << place, size as u64));
                }
            }
            for decision in decisions(orbit, subset) {
                self.links.apply(decision);
            }
            let is_dead = matches!(self.links.least_degree(), Branching::Dead(_));
            if !is_dead {
                viable.push((subset, size));
            }
            self.links.undo_to(depth);
            self.budget.spend(HIDE_WORK * self.links.take_updates() as usize)?;
        }
        Some(viable)
    }
}

/// The decisions by which a solution meets an orbit in just this subset.
fn decisions(orbit: &Orbit, subset: u64) -> impl Iterator<Item = Decision> {
    let decide = move |(place, &option): (usize, &u32)| match subset >> place & 1 {
        1 => Decision::In(option),
        _ => Decision::Out(option),
    };
    orbit.options.iter().enumerate().map(decide)
}

fn ones(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Unlike `powi`, it rounds in the same way on every machine.
fn power(base: f64, exponent: usize) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * base)
}
