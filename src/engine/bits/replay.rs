//! Finding the node that a cube's steps lead to from the root of a table.
//!
//! A step costs one pass over a set, so it is cheap to enter many short cubes.

use super::table::{Residual, Table, UNLIMITED};
use crate::bitset::{self, Ones};
use crate::engine::cube::{Decision, Step};
use crate::engine::simd::{Block, byte, byte_mut};
use crate::problem::Model;

pub(super) enum Refusal {
    /// The steps contradict each other.
    Clash,
    /// The table has no column for a colour that a step decides.
    NoColumn,
}

#[derive(Default)]
pub(super) struct Replay {
    /// The options that are live at the root of the table. It is empty until they are asked for.
    root: Vec<u64>,
    live: Vec<u64>,
    need: Vec<Block>,
    room: Vec<Block>,
}

impl Replay {
    /// The options that are live at the root, which must be that of the same table every time.
    pub fn root(&mut self, table: &Table) -> &mut [u64] {
        if self.root.is_empty() {
            self.root.resize(table.size.words, 0);
            bitset::fill(&mut self.root, table.options.len());
        }
        &mut self.root
    }

    /// The options that the steps choose are added to `chosen`.
    pub fn follow(
        &mut self,
        model: &Model,
        table: &Table,
        steps: &[Step],
        chosen: &mut Vec<u32>,
    ) -> Result<Residual<'_>, Refusal> {
        let words = table.size.words;
        self.root(table);
        self.live.clone_from(&self.root);
        self.need.clone_from(&table.need);
        self.room.clone_from(&table.room);
        for step in steps {
            match step.decision {
                decision @ (Decision::In(option) | Decision::Out(option)) => {
                    let is_in = decision == Decision::In(option);
                    match table.place(option).filter(|&place| bitset::has(&self.live, place)) {
                        Some(place) if is_in => {
                            self.take(table, place);
                            chosen.push(option);
                        }
                        Some(place) => bitset::remove(&mut self.live, place),
                        None if chosen.contains(&option) == is_in => {}
                        None => return Err(Refusal::Clash),
                    }
                }
                decision @ (Decision::Gives(entry) | Decision::Withholds(entry)) => {
                    let column = table.columns.iter().position(|&column| column == entry);
                    let column = column.ok_or(Refusal::NoColumn)?;
                    let given = chosen.iter().any(|&option| model.row(option).contains(&entry));
                    if decision == Decision::Gives(entry) {
                        bitset::subtract(&mut self.live, &table.clashes[column * words..]);
                        *byte_mut(&mut self.need, column) = u8::from(!given);
                    } else if given {
                        return Err(Refusal::Clash);
                    } else {
                        bitset::subtract(&mut self.live, table.members(column));
                    }
                }
            }
        }
        Ok(Residual { live: &self.live, need: &self.need, room: &self.room })
    }

    fn take(&mut self, table: &Table, place: usize) {
        let blocks = table.size.blocks;
        table.restrict(&mut self.live, place);
        for column in Ones::new(&table.holds[place * blocks..][..blocks]) {
            *byte_mut(&mut self.need, column) = byte(&self.need, column).saturating_sub(1);
            let room = byte_mut(&mut self.room, column);
            if *room != UNLIMITED && bitset::has(&table.shared, column) {
                *room -= 1;
                if *room == 0 {
                    bitset::subtract(&mut self.live, table.members(column));
                }
            }
        }
    }
}
