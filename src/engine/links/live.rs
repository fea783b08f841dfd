//! The live options, as dancing links of their own.

use crate::engine::Guide;
use crate::problem::Model;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Live,
    Hidden,
    Chosen,
}

/// A circular list, with the projected options first. Node `o` is option `o`, and the last node
/// is the head.
pub(in crate::engine) struct LiveList {
    previous: Vec<u32>,
    next: Vec<u32>,
    states: Vec<State>,
    /// By option: whether it is projected.
    shown: bitvec::vec::BitVec,
    length: usize,
}

impl LiveList {
    pub(super) fn new(model: &Model, guide: &Guide) -> LiveList {
        let head = model.option_count();
        let mut list = LiveList {
            previous: vec![head as u32; head + 1],
            next: vec![head as u32; head + 1],
            states: vec![State::Hidden; head],
            shown: model.options().map(|option| guide.shows(option)).collect(),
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

    pub(super) fn len(&self) -> usize {
        self.length
    }

    pub fn contains(&self, option: u32) -> bool {
        self.states.get(option as usize) == Some(&State::Live)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let head = self.states.len() as u32;
        let next = move |node: u32| Some(self.next[node as usize]).filter(|&next| next != head);
        std::iter::successors(next(head), move |&node| next(node))
    }

    pub(super) fn first_shown(&self) -> Option<u32> {
        self.iter().next().filter(|&option| self.shown[option as usize])
    }

    pub(super) fn is_chosen(&self, option: u32) -> bool {
        self.states[option as usize] == State::Chosen
    }

    /// Marks an option that has been removed.
    pub(super) fn set_chosen(&mut self, option: u32, chosen: bool) {
        self.states[option as usize] = if chosen { State::Chosen } else { State::Hidden };
    }

    #[inline]
    pub(super) fn remove(&mut self, option: u32) {
        let (previous, next) = (self.previous[option as usize], self.next[option as usize]);
        self.next[previous as usize] = next;
        self.previous[next as usize] = previous;
        self.states[option as usize] = State::Hidden;
        self.length -= 1;
    }

    /// Puts back the option that was removed last.
    #[inline]
    pub(super) fn restore(&mut self, option: u32) {
        let (previous, next) = (self.previous[option as usize], self.next[option as usize]);
        self.next[previous as usize] = option;
        self.previous[next as usize] = option;
        self.states[option as usize] = State::Live;
        self.length += 1;
    }
}
