//! Small problems drawn from a fuzzer's bytes, and their solutions by brute force.

use arbitrary::{Result, Unstructured};
use quadrille::{Bounds, Builder, Problem, Symmetry};

/// Items and colours are numbers.
pub type Numbered = Problem<usize, (), usize>;

/// Brute force gives up on a problem after this many sets of options.
const MOST_SETS: usize = 3000;

/// An option. Each item has its colour or, if it is primary, its amount.
#[derive(Clone, Debug)]
pub struct Row {
    pub entries: Vec<(usize, Option<usize>)>,
    pub cost: i64,
}

/// The makings of a problem.
#[derive(Clone, Debug)]
pub struct Case {
    /// An item without bounds is secondary.
    pub items: Vec<Option<Bounds>>,
    pub rows: Vec<Row>,
    /// The items come in `period` equal blocks, and the rows in runs of `period`. Moving each item
    /// to the next block takes each row to the next of its run.
    pub period: usize,
}

impl Case {
    pub fn draw(bytes: &mut Unstructured<'_>) -> Result<Case> {
        let period = *bytes.choose(&[1, 1, 1, 2, 3, 4])?;
        let block = bytes.int_in_range(1..=16 / period)?;
        // Without amounts it is 0.
        let unit = *bytes.choose(&[0, 0, 0, 1, 7, 1 << 33])?;
        let items = (0..block).map(|_| draw_item(bytes, unit.max(1)));
        let items = items.collect::<Result<Vec<_>>>()?.repeat(period);
        let scale = *bytes.choose(&[0, 1, 1, 1 << 20, 1 << 48])?;
        let mut rows = Vec::new();
        for _ in 0..bytes.int_in_range(0..=150 / period)? {
            if bytes.is_empty() {
                break;
            }
            let members: u16 = bytes.arbitrary()?;
            let mut entries = Vec::new();
            for item in (0..items.len()).filter(|item| members >> item & 1 == 1) {
                let value = match items[item] {
                    None => bytes.int_in_range(0..=3)?,
                    Some(_) if unit == 0 => 0,
                    Some(_) => unit * bytes.int_in_range(0..=3)? + bytes.int_in_range(0..=1)?,
                };
                entries.push((item, (value > 0).then_some(value)));
            }
            let cost = if scale == 0 { 0 } else { i64::from(bytes.arbitrary::<i8>()?) * scale };
            for turn in 0..period {
                let moved = |&(item, colour)| ((item + turn * block) % items.len(), colour);
                rows.push(Row { entries: entries.iter().map(moved).collect(), cost });
            }
        }
        Ok(Case { items, rows, period })
    }

    pub fn build(&self) -> Numbered {
        let mut builder = Builder::with_colours();
        for (item, bounds) in self.items.iter().enumerate() {
            match *bounds {
                Some(bounds) => builder.primary_times([item], bounds),
                None => builder.secondary([item]),
            };
        }
        for Row { entries, cost } in &self.rows {
            let mut option = builder.option((), []).cost(*cost);
            for &(item, value) in entries {
                option = match value {
                    None => option.items([item]),
                    Some(amount) if self.items[item].is_some() => option.amount(item, amount),
                    Some(colour) => option.colour(item, colour),
                };
            }
        }
        builder.build().expect("a case has no mistake")
    }

    /// The next option of the same run.
    pub fn turn(&self, option: usize) -> usize {
        option - option % self.period + (option + 1) % self.period
    }

    pub fn symmetry(&self, problem: &Numbered) -> Symmetry {
        problem.symmetry().map_options(|o| self.turn(o)).build().expect("a case is symmetric")
    }

    pub fn cost(&self, options: &[usize]) -> i64 {
        options.iter().map(|&option| self.rows[option].cost).sum()
    }

    /// Every solution, in ascending order, or `None` if there are too many sets to try.
    pub fn solutions(&self) -> Option<Vec<Vec<usize>>> {
        let is_primary = |entry: &(usize, _)| self.items[entry.0].is_some();
        let (mut found, mut sets) = (Vec::new(), vec![Vec::<usize>::new()]);
        for _ in 0..MOST_SETS {
            let Some(set) = sets.pop() else {
                found.sort();
                return Some(found);
            };
            let (mut times, mut colours) = ([0; 16], [None; 16]);
            for &(item, colour) in set.iter().flat_map(|&option| &self.rows[option].entries) {
                times[item] += colour.unwrap_or(1);
                colours[item] = colour;
            }
            let has_room = |&(item, colour): &(usize, Option<usize>)| match self.items[item] {
                Some(bounds) => {
                    bounds.upper().is_none_or(|upper| times[item] + colour.unwrap_or(1) <= upper)
                }
                None => times[item] == 0 || colour.is_some() && colour == colours[item],
            };
            for next in set.last().map_or(0, |last| last + 1)..self.rows.len() {
                let entries = &self.rows[next].entries;
                if entries.iter().any(is_primary) && entries.iter().all(has_room) {
                    sets.push([&set[..], &[next]].concat());
                }
            }
            if self.items.iter().zip(times).all(|(b, times)| b.is_none_or(|b| b.contains(times))) {
                found.push(set);
            }
        }
        None
    }

    /// A few option numbers, and most often none.
    pub fn some_options(&self, bytes: &mut Unstructured<'_>) -> Result<Vec<usize>> {
        let length = bytes.int_in_range(0..=7usize)?.saturating_sub(4).min(self.rows.len());
        (0..length).map(|_| bytes.choose_index(self.rows.len())).collect()
    }

    /// The primary items whose bits are set.
    pub fn primary_items(&self, mask: u16) -> Vec<usize> {
        (0..self.items.len()).filter(|&i| self.items[i].is_some() && mask >> i & 1 == 1).collect()
    }
}

fn draw_item(bytes: &mut Unstructured<'_>, unit: usize) -> Result<Option<Bounds>> {
    let byte = usize::from(bytes.arbitrary::<u8>()?);
    let (lower, slack) = (unit * (byte >> 3 & 3), unit * (byte >> 5 & 3));
    Ok(match byte & 7 {
        0..=2 => Some(unit.into()),
        3 | 4 => None,
        5 => Some((1..).into()),
        6 => Some((lower..).into()),
        _ => Some((lower..=lower + slack).into()),
    })
}
