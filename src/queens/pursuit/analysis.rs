//! Retrograde analysis: the length of the game from every position, found backwards from its ends.
//!
//! The rules treat both sides alike, so a state is the square of the side to move and that of the
//! other. The side to move wins exactly when an odd number of plies remain.

use std::collections::VecDeque;

use crate::graph::Board;

const DRAW: u32 = u32::MAX;

/// The value of every state.
#[derive(Clone)]
pub(super) struct Table {
    squares: usize,
    /// At `other * squares + mover`, so that the states before a move lie together: the plies that
    /// remain under best play, or `DRAW`.
    plies: Vec<u32>,
}

impl Table {
    /// Settles the states in order of their plies. A state is won as soon as one move leads to a
    /// lost one, and lost once its last move has led to a won one. What is never settled is drawn.
    pub fn new(board: Board) -> Table {
        let squares = board.squares();
        // The squares that a piece on each square neither attacks nor occupies.
        let safe: Vec<Vec<bool>> = (0..squares)
            .map(|piece| (0..squares).map(|v| v != piece && !board.attacks(piece, v)).collect())
            .collect();
        let rays: Vec<Vec<Vec<u16>>> = (0..squares)
            .map(|from| {
                let ray = |step| board.ray(from, step).map(|square| square as u16).collect();
                board.steps().map(ray).collect()
            })
            .collect();
        let mut plies = vec![DRAW; squares * squares];
        // How many moves are not yet known to lose. A move counts once for each direction that
        // makes it, and is taken back as often.
        let mut hopes = vec![0u16; squares * squares];
        let mut settled = VecDeque::new();
        for (other, safe) in safe.iter().enumerate() {
            for mover in (0..squares).filter(|&mover| mover != other) {
                let state = other * squares + mover;
                let reach = |ray: &Vec<u16>| ray.iter().take_while(|&&v| safe[v as usize]).count();
                hopes[state] = rays[mover].iter().map(reach).sum::<usize>() as u16;
                if hopes[state] == 0 {
                    plies[state] = 0;
                    settled.push_back(state as u32);
                }
            }
        }
        while let Some(state) = settled.pop_front() {
            let arrival = state as usize / squares;
            let waiter = state as usize % squares;
            let remaining = plies[state as usize];
            let safe = &safe[waiter];
            if !safe[arrival] {
                continue;
            }
            // Take back the move to `arrival`. Only the square that it left may be attacked.
            for ray in &rays[arrival] {
                for origin in ray.iter().map(|&v| v as usize).take_while(|&origin| origin != waiter)
                {
                    let earlier = waiter * squares + origin;
                    if plies[earlier] == DRAW {
                        hopes[earlier] -= 1;
                        if remaining.is_multiple_of(2) || hopes[earlier] == 0 {
                            plies[earlier] = remaining + 1;
                            settled.push_back(earlier as u32);
                        }
                    }
                    if !safe[origin] {
                        break;
                    }
                }
            }
        }
        Table { squares, plies }
    }

    /// The plies that remain under best play, or `None` in a draw.
    pub fn plies(&self, mover: usize, other: usize) -> Option<usize> {
        let plies = self.plies[other * self.squares + mover];
        (plies != DRAW).then_some(plies as usize)
    }
}
