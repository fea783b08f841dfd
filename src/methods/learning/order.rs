//! The variables by *activity*: how much they took part in recent conflicts (Moskewicz and others).

use crate::random::Random;

const ABSENT: u32 = u32::MAX;

pub(super) struct Order {
    activities: Vec<f64>,
    increment: f64,
    /// A binary heap, and by variable its place there.
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Order {
    pub fn new(variables: usize, random: &mut Random) -> Order {
        let mut order = Order {
            activities: Vec::new(),
            increment: 1.0,
            heap: Vec::new(),
            places: vec![ABSENT; variables],
        };
        for variable in 0..variables as u32 {
            order.activities.push(random.fraction() / 1024.0);
            order.insert(variable);
        }
        order
    }

    #[inline]
    pub fn activity(&self, variable: u32) -> f64 {
        self.activities[variable as usize]
    }

    #[inline]
    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.raise(variable, self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, variable: u32) {
        self.activities[variable as usize] += self.increment;
        let place = self.places[variable as usize];
        if place != ABSENT {
            self.raise(variable, place as usize);
        }
    }

    /// Lets all activities fade by a factor.
    pub fn decay(&mut self, factor: f64) {
        self.increment /= factor;
        if self.increment > 1e100 {
            for activity in &mut self.activities {
                *activity *= 1e-100;
            }
            self.increment *= 1e-100;
        }
    }

    pub fn most_active(&self) -> Option<u32> {
        self.heap.first().copied()
    }

    /// Takes out the most active. There must be one.
    pub fn pop(&mut self) {
        let top = self.heap.swap_remove(0);
        self.places[top as usize] = ABSENT;
        if let Some(last) = self.most_active() {
            self.lower(last);
        }
    }

    fn raise(&mut self, variable: u32, mut place: usize) {
        while place > 0 {
            let above = (place - 1) / 2;
            if self.activity(self.heap[above]) >= self.activity(variable) {
                break;
            }
            self.put(self.heap[above], place);
            place = above;
        }
        self.put(variable, place);
    }

    /// Lets a variable sink from the top.
    fn lower(&mut self, variable: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let below = 2 * place + 1 + usize::from(self.activity(right) > self.activity(left));
            if self.activity(self.heap[below]) <= self.activity(variable) {
                break;
            }
            self.put(self.heap[below], place);
            place = below;
        }
        self.put(variable, place);
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
