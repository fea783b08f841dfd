//! A listed group: the part that respects a question, and the one canonical solution of each class.
//!
//! The splitter's tree puts all sets of options in order. Of two sets, the earlier is the one that
//! takes the "in" branch where their paths part. If they reach the same piece, it is the one that
//! holds the least option on which they differ. A solution is *canonical* if none of its images is
//! earlier. Under a projection, only the projected options are looked at.

use std::sync::Arc;

use crate::Symmetry;
use crate::engine::{Cube, Decision, Guide, Ties};
use crate::work::WorkBudget;

pub(in crate::solver) struct Group {
    /// The user's whole group. Elements are named by their places in it.
    elements: Arc<[Vec<u32>]>,
    /// Those that respect the question, other than the identity.
    members: Vec<u32>,
    /// By element: its inverse, if it is a member.
    inverses: Vec<u32>,
}

impl Group {
    /// The elements that map the sorted `givens` and the projection to themselves. The result is `None`
    /// if the identity alone does, or if the budget runs out.
    pub fn new(
        symmetry: &Symmetry,
        givens: &[Decision],
        guide: &Guide,
        budget: &mut WorkBudget,
    ) -> Option<Group> {
        let elements = symmetry.elements.clone();
        let mut members = Vec::new();
        let mut inverses = vec![0; elements.len()];
        let mut inverse = elements[0].clone();
        for (element, map) in elements.iter().enumerate().skip(1) {
            budget.spend(8 * map.len() + 1000)?;
            if respects(map, givens, guide) {
                for (option, &image) in (0..).zip(map) {
                    inverse[image as usize] = option;
                }
                members.push(element as u32);
                inverses[element] = elements.binary_search(&inverse).ok()? as u32;
            }
        }
        (!members.is_empty()).then_some(Group { elements, members, inverses })
    }

    pub fn order(&self) -> usize {
        self.members.len() + 1
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn element(&self, element: u32) -> &[u32] {
        &self.elements[element as usize]
    }

    /// One member of each set of those that are conjugate to it or to its inverse, with their number.
    /// They all fix equally many solutions. The result is `None` if the budget runs out.
    pub fn conjugacy_classes(&self, budget: &mut WorkBudget) -> Option<Vec<(u32, usize)>> {
        let mut is_seen = vec![false; self.elements.len()];
        let mut classes = Vec::new();
        for &member in &self.members {
            if is_seen[member as usize] {
                continue;
            }
            let mut alike = 0;
            for &by in [0].iter().chain(&self.members) {
                let forth = self.element(by);
                let back = self.element(self.inverses[by as usize]);
                budget.spend(8 * forth.len() + 200)?;
                let image = |&option: &u32| forth[self.element(member)[option as usize] as usize];
                let conjugate: Vec<u32> = back.iter().map(image).collect();
                let place = self.elements.partition_point(|element| *element < conjugate);
                for place in [place, self.inverses[place] as usize] {
                    alike += usize::from(!std::mem::replace(&mut is_seen[place], true));
                }
            }
            classes.push((member, alike));
        }
        Some(classes)
    }

    /// The least image of some options, ascending. It is the same for all the sets of a class.
    pub fn least_image(&self, options: &[u32]) -> Vec<u32> {
        let image = |element: u32| {
            let map = self.element(element);
            let mut image: Vec<u32> = options.iter().map(|&option| map[option as usize]).collect();
            image.sort_unstable();
            image
        };
        self.members.iter().map(|&member| image(member)).fold(image(0), Vec::min)
    }
}

fn respects(map: &[u32], givens: &[Decision], guide: &Guide) -> bool {
    let image = |given| match given {
        Decision::In(option) => Decision::In(map[option as usize]),
        Decision::Out(option) => Decision::Out(map[option as usize]),
        other => other,
    };
    givens.iter().all(|&given| givens.binary_search(&image(given)).is_ok())
        && (0..).zip(map).all(|(option, &image)| guide.shows(option) == guide.shows(image))
}

/// Decides, for one thread, which solutions are canonical.
pub(in crate::solver) struct Judge {
    group: Arc<Group>,
    guide: Guide,
    ties: Ties,
    /// By option: its turn in the comparison. The options of `path` come first, in that order.
    turns: Vec<u32>,
    path: Vec<u32>,
    // Scratch space: the projected options of a solution, as a list and as a set.
    shown: Vec<u32>,
    is_shown: Vec<bool>,
    image: Vec<u32>,
    /// The members that fix the solution, and the first element to give each of its images.
    stabiliser: Vec<u32>,
    firsts: Vec<u32>,
    /// The work of its comparisons, until somebody takes it.
    pub work: u64,
}

/// The work of looking at a solution, and that for each of its options of comparing it with an image.
const SOLUTION_WORK: u64 = 64;
const OPTION_WORK: u64 = 6;

/// The turn of option 0, when it is not on the path.
const OFF_PATH: u32 = 1 << 31;

impl Judge {
    pub fn new(group: Arc<Group>, guide: Guide) -> Judge {
        let options = group.element(0).len();
        Judge {
            group,
            guide,
            ties: Ties::default(),
            turns: (OFF_PATH..).take(options).collect(),
            path: Vec::new(),
            shown: Vec::new(),
            is_shown: vec![false; options],
            image: Vec::new(),
            stabiliser: Vec::new(),
            firsts: Vec::new(),
            work: 0,
        }
    }

    pub fn order(&self) -> usize {
        self.group.order()
    }

    /// Whether some solutions of the present piece may not be canonical, or have smaller classes.
    pub fn has_ties(&self) -> bool {
        !self.ties.elements.is_empty()
    }

    /// Turns to the piece that this cube is a part of.
    pub fn begin(&mut self, cube: &Cube) {
        self.ties = cube.ties.clone();
        for option in self.path.drain(..) {
            self.turns[option as usize] = OFF_PATH + option;
        }
        for decision in cube.decisions().take(self.ties.prefix) {
            if let Decision::In(option) | Decision::Out(option) = decision
                && self.turns[option as usize] >= OFF_PATH
            {
                self.turns[option as usize] = self.path.len() as u32;
                self.path.push(option);
            }
        }
    }

    /// The size of a solution's class, or `None` if the solution is not canonical.
    pub fn class_size(&mut self, options: &[u32]) -> Option<usize> {
        self.stabiliser.clear();
        if !self.has_ties() {
            return Some(self.order());
        }
        self.mark(options);
        self.work += SOLUTION_WORK;
        let Judge { group, turns, shown, is_shown, .. } = self;
        for &element in self.ties.elements.iter() {
            self.work += OPTION_WORK * shown.len() as u64;
            // The image holds `o` exactly if the solution holds `forth[o]`.
            let forth = group.element(element);
            let back = group.inverses[element as usize];
            let back = group.element(back);
            let mut gained = u32::MAX;
            let mut lost = u32::MAX;
            for &option in shown.iter() {
                let before = back[option as usize];
                let after = forth[option as usize];
                if !is_shown[before as usize] {
                    gained = gained.min(turns[before as usize]);
                }
                if !is_shown[after as usize] {
                    lost = lost.min(turns[option as usize]);
                }
            }
            if gained < lost {
                return None;
            } else if gained == lost {
                self.stabiliser.push(element);
            }
        }
        Some(self.order() / (self.stabiliser.len() + 1))
    }

    /// Shows each other solution in the class of the one that `class_size` has just accepted.
    pub fn other_images(&mut self, options: &[u32], mut show: impl FnMut(&[u32])) {
        self.mark(options);
        let Judge { group, shown, is_shown, image, stabiliser, firsts, .. } = self;
        firsts.clear();
        firsts.push(0);
        for &member in group.members() {
            let map = group.element(member);
            // Two elements give the same image if one, and then the other's inverse, fixes it.
            let repeats = |&first: &u32| {
                let back = group.element(group.inverses[first as usize]);
                shown.iter().all(|&o| is_shown[back[map[o as usize] as usize] as usize])
            };
            if stabiliser.is_empty() || !firsts.iter().any(repeats) {
                firsts.push(member);
                image.clear();
                image.extend(options.iter().map(|&option| map[option as usize]));
                show(image);
            }
        }
    }

    fn mark(&mut self, options: &[u32]) {
        for option in self.shown.drain(..) {
            self.is_shown[option as usize] = false;
        }
        self.shown.extend(options.iter().filter(|&&option| self.guide.shows(option)));
        for &option in &self.shown {
            self.is_shown[option as usize] = true;
        }
    }
}
