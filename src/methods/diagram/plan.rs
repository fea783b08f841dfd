//! Choosing between a tree and a path.
//!
//! A tree's width is never much above a path's, and may be far below it. But a path has no joins, and
//! passes over more steps, so on grids it is the quicker.

use super::order::Order;
use super::path::PathPlanner;
use super::residual::Residual;
use super::tree::{Growth, Tree, TreePlanner};
use crate::analysis::elimination::Rule;
use crate::random::Random;

/// A tree that costs less than this for each entry is swept sooner than a path is found.
const CHEAP_ENTRY: f64 = 4000.0;

/// No tree is followed further once it costs this much.
const HOPELESS: f64 = 1e16;

/// More trees are tried while one has come within this factor of the path, while planning has taken
/// less than this part of the best cost and less than this much work, and up to this many.
const NEAR: f64 = 64.0;
const PLANNING_PART: f64 = 1.0 / 16.0;
const MOST_WORK: f64 = 5e7;
const MOST_TREES: u64 = 16;

/// The paths that are tried before the best so far is given out as a cost.
const FEW_PATHS: u32 = 2;

enum Trial {
    Tree(Box<TreePlanner>),
    Path(Box<PathPlanner>),
}

pub(super) struct Planner {
    trial: Trial,
    trees_tried: u64,
    /// A tree is taken to cost this many times its guess. If that is infinite, none is tried.
    tree_price: f64,
    tree: Option<Tree>,
    path: Option<(Order, f64)>,
    /// That of the trials before this one.
    earlier_work: u64,
}

impl Planner {
    pub fn new(residual: &Residual, tree_price: f64) -> Planner {
        let trial = if tree_price.is_finite() {
            Trial::Tree(Box::new(TreePlanner::new(residual, Rule::LeastDegree, HOPELESS)))
        } else {
            Trial::Path(Box::new(PathPlanner::new(residual)))
        };
        Planner { trial, trees_tried: 0, tree_price, tree: None, path: None, earlier_work: 0 }
    }

    pub fn work(&self) -> u64 {
        self.earlier_work
            + match &self.trial {
                Trial::Tree(planner) => planner.work(),
                Trial::Path(planner) => planner.work,
            }
    }

    /// The cost of the best order so far, once a tree and a few paths have been tried. Later trials seldom
    /// gain much.
    pub fn cost_so_far(&self) -> Option<f64> {
        match &self.trial {
            Trial::Tree(_) if self.trees_tried == 0 => None,
            Trial::Tree(_) => Some(self.tree_cost().min(self.path_cost())),
            Trial::Path(planner) => {
                (planner.trials >= FEW_PATHS).then(|| self.tree_cost().min(planner.to_beat))
            }
        }
    }

    /// Takes a small step. The result is false once the plan is final.
    pub fn advance(&mut self, residual: &Residual) -> bool {
        match &mut self.trial {
            Trial::Tree(planner) => {
                match planner.advance(residual) {
                    Growth::Running => return true,
                    Growth::Done => self.tree = Some(std::mem::take(&mut planner.tree)),
                    Growth::TooWide => {}
                }
                self.trees_tried += 1;
            }
            Trial::Path(planner) => {
                if planner.advance(residual) {
                    return true;
                }
                self.path = planner.best.take().map(|order| (order, planner.to_beat));
            }
        }
        let Some(next) = self.next_trial(residual) else { return false };
        self.earlier_work = self.work();
        self.trial = next;
        true
    }

    /// The rows to decide, which a tree may have cut into pieces, their order, and whether it was a tree.
    pub fn finish(self, residual: Residual) -> Option<(Residual, Order, bool)> {
        if self.tree_cost() < self.path_cost() {
            let (cut, order) = self.tree?.sweep(&residual);
            return Some((cut, order, true));
        }
        Some((residual, self.path?.0, false))
    }

    fn next_trial(&self, residual: &Residual) -> Option<Trial> {
        if self.trees_tried == 1 && matches!(self.trial, Trial::Tree(_)) {
            let is_cheap = self.tree_cost() <= CHEAP_ENTRY * residual.columns.len() as f64;
            return (!is_cheap).then(|| Trial::Path(Box::new(PathPlanner::new(residual))));
        }
        let to_beat = self.tree.as_ref()?.cost;
        let best = self.tree_cost().min(self.path_cost());
        let is_worth_more = self.tree_cost() < NEAR * best
            && (self.work() as f64) < MOST_WORK.min(PLANNING_PART * best)
            && self.trees_tried < MOST_TREES;
        let rule = Rule::LeastFill(Random::new(self.trees_tried));
        is_worth_more.then(|| Trial::Tree(Box::new(TreePlanner::new(residual, rule, to_beat))))
    }

    fn tree_cost(&self) -> f64 {
        self.tree.as_ref().map_or(f64::INFINITY, |tree| self.tree_price * tree.cost)
    }

    fn path_cost(&self) -> f64 {
        self.path.as_ref().map_or(f64::INFINITY, |&(_, cost)| cost)
    }
}
