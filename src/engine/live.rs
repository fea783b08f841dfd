//! The live options, as dancing links of their own.

use super::guide::Guide;
use crate::problem::Model;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Live,
    Hidden,
    Chosen,
}

/// A circular list, with the projected options first. Node `o` is option `o`, and the last node
/// is the head.
pub(super) struct LiveList {
    previous: Vec<u32>,
    next: Vec<u32>,
    states: Vec<State>,
    guide: Guide,
    length: usize,
}

/// The options of the list that follow a node.
pub(super) struct Listed<'a> {
    next: &'a [u32],
    node: usize,
}

impl Iterator for Listed<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let next = self.next[self.node];
        if next as usize + 1 == self.next.len() {
            return None;
        }
        self.node = next as usize;
        Some(next)
    }
}

impl LiveList {
    pub fn new(model: &Model, guide: &Guide) -> LiveList {
        let head = model.option_count();
        let mut list = LiveList {
            previous: vec![head as u32; head + 1],
            next: vec![head as u32; head + 1],
            states: vec![State::Hidden; head],
            guide: guide.clone(),
            length: 0,
        };
        for shown in [true, false] {
            for option in model.options() {
                if guide.shows(option) == shown && model.is_usable(option) {
                    list.previous[option as usize] = list.previous[head];
                    list.restore(option);
                }
            }
        }
        list
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn contains(&self, option: u32) -> bool {
        self.states.get(option as usize) == Some(&State::Live)
    }

    pub fn iter(&self) -> Listed<'_> {
        Listed { next: &self.next, node: self.states.len() }
    }

    pub fn first_shown(&self) -> Option<u32> {
        self.iter().next().filter(|&option| self.guide.shows(option))
    }

    pub fn is_chosen(&self, option: u32) -> bool {
        self.states[option as usize] == State::Chosen
    }

    /// Marks an option that has been removed.
    pub fn set_chosen(&mut self, option: u32, chosen: bool) {
        self.states[option as usize] = if chosen { State::Chosen } else { State::Hidden };
    }

    #[inline]
    pub fn remove(&mut self, option: u32) {
        let previous = self.previous[option as usize];
        let next = self.next[option as usize];
        self.next[previous as usize] = next;
        self.previous[next as usize] = previous;
        self.states[option as usize] = State::Hidden;
        self.length -= 1;
    }

    /// Puts back the option that was removed last.
    #[inline]
    pub fn restore(&mut self, option: u32) {
        let previous = self.previous[option as usize];
        let next = self.next[option as usize];
        self.next[previous as usize] = option;
        self.previous[next as usize] = option;
        self.states[option as usize] = State::Live;
        self.length += 1;
    }
}
