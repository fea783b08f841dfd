//! Depth-first counting, with independent parts multiplied and their counts cached.
//!
//! The count of a node is the product of its parts, and the count of a part is the sum of its
//! branches. The largest part of a node is counted last. While only such parts are under way, the
//! path is an ordinary cube, and the run can end without loss: the other parts are known factors
//! of what has been counted, and stay undecided in what has not.

use std::ops::Range;
use std::sync::Arc;

use super::cache::Cache;
use super::parts::{Components, Part};
use crate::Count;
use crate::engine::{Branching, Context, Cube, Decision, Ending, Links, Step};
use crate::problem::Model;

/// The work of a node, and of a visit to the cache, besides what goes with their sizes.
const NODE_WORK: u64 = 128;
const CACHE_WORK: u64 = 256;

/// A node whose parts are being counted.
struct Frame {
    /// The length of the path at the node.
    depth: usize,
    /// Where its waiting parts and its known factors start, on their stacks.
    parts: usize,
    factors: usize,
    /// The part in hand, the sum of its finished branches, and the work done before it.
    part: Part,
    sum: Count,
    work: u64,
    /// The length of the path up to the step of the branch in hand.
    branch: usize,
    /// Whether this node, or one above it, has a part waiting.
    in_product: bool,
}

/// What is to be done next.
enum Next {
    /// Count the live options in this span.
    Count(Range<usize>),
    /// Add this count of a branch to the top frame.
    Add(Count),
}

pub(super) struct Counter<'a> {
    cache: Arc<Cache>,
    components: Components<'a>,
    /// The steps below the cube, all of them applied, and the cube's length.
    path: Vec<Step>,
    floor: usize,
    frames: Vec<Frame>,
    parts: Vec<Part>,
    factors: Vec<Count>,
}

impl<'a> Counter<'a> {
    pub fn new(model: &'a Model, cache: Arc<Cache>) -> Counter<'a> {
        Counter {
            cache,
            components: Components::new(model),
            path: Vec::new(),
            floor: 0,
            frames: Vec::new(),
            parts: Vec::new(),
            factors: Vec::new(),
        }
    }

    /// Counts the cube's current subproblem, which must have been applied.
    pub fn run(
        &mut self,
        links: &mut Links<'_>,
        context: &mut Context<'_, '_>,
        cube: &mut Cube,
    ) -> Ending {
        self.floor = links.depth();
        self.components.options = links.live_options();
        let mut next = Next::Count(0..self.components.options.len());
        let ending = loop {
            context.meter.charge(std::mem::take(&mut self.components.work));
            next = match next {
                Next::Count(span) => {
                    context.meter.patient =
                        self.frames.last().is_some_and(|frame| frame.in_product);
                    if !context.begin_node(NODE_WORK) {
                        context.multiplied += &self.suspend(links, cube);
                        break Ending::Suspended;
                    }
                    self.count(links, context, span)
                }
                Next::Add(count) if self.frames.is_empty() => {
                    context.multiplied += &count;
                    self.retreat(links, 0);
                    break Ending::Done;
                }
                Next::Add(count) => self.add(links, context, &count),
            }
        };
        context.meter.patient = false;
        ending
    }

    fn step(&mut self, links: &mut Links<'_>, step: Step) {
        let applied = links.apply(step.decision);
        debug_assert!(applied, "a live option may be in or out");
        self.path.push(step);
    }

    fn retreat(&mut self, links: &mut Links<'_>, depth: usize) {
        self.path.truncate(depth);
        links.undo_to(self.floor + depth);
    }

    /// Makes a forced move, or else splits the node. Other parts have no dead or forced item, since
    /// they had none when they were split off.
    fn count(
        &mut self,
        links: &mut Links<'_>,
        context: &Context<'_, '_>,
        span: Range<usize>,
    ) -> Next {
        match links.quick_choice(None) {
            Branching::Dead(_) => return Next::Add(Count::ZERO),
            Branching::Item { item, degree: 1 } => {
                let Some(option) = links.column(item).next() else { return Next::Add(Count::ZERO) };
                self.step(links, Step::forced(Decision::In(option)));
                return Next::Count(span);
            }
            _ if links.debts().any(|debt| links.column(debt.item).next().is_none()) => {
                return Next::Add(Count::ZERO);
            }
            _ => {}
        }
        let (parts, factors) = (self.parts.len(), self.factors.len());
        let loose = self.components.split(links, context.guide, span, &mut self.parts);
        if loose > 0 {
            self.factors.push(Count::power_of_two(loose));
        }
        self.next_part(links, context, parts, factors)
    }

    /// Starts on the node's next part that is not in the cache, or else ends the node.
    fn next_part(
        &mut self,
        links: &mut Links<'_>,
        context: &Context<'_, '_>,
        parts: usize,
        factors: usize,
    ) -> Next {
        while !self.factors[factors..].last().is_some_and(Count::is_zero) {
            let Some(part) = self.parts[parts..].last().cloned() else { break };
            self.parts.pop();
            let key = key(&mut self.components, links, context, &part);
            if let Some(count) = key.and_then(|key| self.cache.get(key)) {
                self.factors.push(count);
                continue;
            }
            let (depth, span, work) = (self.path.len(), part.span.clone(), context.meter.work());
            let in_product = !self.parts.is_empty();
            self.step(links, self.first_step(links, &part));
            let (sum, branch) = (Count::ZERO, depth);
            self.frames.push(Frame { depth, parts, factors, part, sum, work, branch, in_product });
            return Next::Count(span);
        }
        self.parts.truncate(parts);
        Next::Add(self.take_product(factors))
    }

    fn first_step(&self, links: &Links<'_>, part: &Part) -> Step {
        let called =
            part.branch.and_then(|(item, degree)| Some((links.column(item).next()?, degree)));
        let least = || self.components.options[part.span.clone()].iter().copied().min();
        let (option, degree) = called.unwrap_or_else(|| (least().unwrap_or_default(), 2));
        Step::first_of(degree, Decision::In(option))
    }

    /// Ends a branch of the top frame, and goes on to the next branch or part.
    fn add(&mut self, links: &mut Links<'_>, context: &Context<'_, '_>, count: &Count) -> Next {
        let Some(mut frame) = self.frames.pop() else { return Next::Add(count.clone()) };
        frame.sum += count;
        let last = self.path[frame.branch];
        if last.open {
            self.retreat(links, frame.branch);
            self.step(links, last.other_branch());
            if let Some((_, degree)) = &mut frame.part.branch {
                *degree -= 1;
                frame.branch += 1;
                self.step(links, self.first_step(links, &frame.part));
            }
            let span = frame.part.span.clone();
            self.frames.push(frame);
            return Next::Count(span);
        }
        self.retreat(links, frame.depth);
        if let Some(key) = key(&mut self.components, links, context, &frame.part) {
            self.cache.put(key, &frame.sum, context.meter.work() - frame.work);
        }
        self.factors.push(frame.sum);
        self.next_part(links, context, frame.parts, frame.factors)
    }

    /// Removes the factors from this place on, and multiplies them in a balanced tree.
    fn take_product(&mut self, from: usize) -> Count {
        while self.factors.len() > from + 1 {
            let mut factors = self.factors.split_off(from).into_iter();
            while let Some(first) = factors.next() {
                self.factors.push(factors.next().into_iter().fold(first, |a, b| a * b));
            }
        }
        self.factors.drain(from..).next().unwrap_or(Count::from(1))
    }

    /// Moves the path to the cube, and gives the number of solutions that the cube has lost.
    fn suspend(&mut self, links: &mut Links<'_>, cube: &mut Cube) -> Count {
        if let Some(first) = self.frames.iter().position(|frame| frame.in_product) {
            let Frame { depth, factors, ref part, .. } = self.frames[first];
            let degree = part.branch.map_or(2, |(_, degree)| degree.max(2));
            let (Decision::In(option) | Decision::Out(option)) = self.path[depth].decision else {
                unreachable!("the counter decides only options")
            };
            self.frames.truncate(first);
            self.factors.truncate(factors);
            self.retreat(links, depth);
            // The unfinished product is lost. If it is all there was, split it so as to advance.
            if depth == 0 {
                self.step(links, Step::first_of(degree, Decision::In(option)));
            }
        }
        let mut counted = Count::ZERO;
        while let Some(frame) = self.frames.pop() {
            counted = (counted + frame.sum) * self.take_product(frame.factors);
        }
        self.parts.clear();
        self.path.drain(..).for_each(|step| cube.push(step));
        counted
    }
}

/// The key of a part, if it is worth caching.
fn key<'k>(
    components: &'k mut Components<'_>,
    links: &Links<'_>,
    context: &Context<'_, '_>,
    part: &Part,
) -> Option<&'k [u64]> {
    (part.span.len() >= context.tuning.least_cached).then(|| {
        components.work += CACHE_WORK;
        components.key(links, part)
    })
}
