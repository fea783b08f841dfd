//! A set of small numbers that can be changed in constant time, and listed.

const ABSENT: u32 = u32::MAX;

pub(crate) struct SparseSet {
    members: Vec<u32>,
    /// By number: its place among the members.
    places: Vec<u32>,
}

impl SparseSet {
    /// An empty set of numbers below a bound.
    pub fn new(bound: usize) -> SparseSet {
        SparseSet { members: Vec::new(), places: vec![ABSENT; bound] }
    }

    /// In no set order.
    #[inline]
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Puts a number in, or out.
    #[inline]
    pub fn put(&mut self, number: u32, is_in: bool) {
        let place = self.places[number as usize];
        if is_in && place == ABSENT {
            self.places[number as usize] = self.members.len() as u32;
            self.members.push(number);
        } else if !is_in && place != ABSENT {
            self.members.swap_remove(place as usize);
            if let Some(&moved) = self.members.get(place as usize) {
                self.places[moved as usize] = place;
            }
            self.places[number as usize] = ABSENT;
        }
    }
}
