//! The steps of a sweep, in order.
//!
//! On a path, each step decides some rows. A tree is gone through in postorder: a step that *branches*
//! sets the front aside and begins a new one, and a later step *joins* the two.

use super::approximate::exp2;
use super::residual::Residual;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    /// A state takes one of the step's rows, or none.
    Rows,
    /// With the step that joins.
    Branch(u32),
    Join,
}

#[derive(Clone, Default)]
pub(super) struct Order {
    pub rows: Vec<u32>,
    /// By step: where its rows end. The rows of a step exclude each other.
    pub ends: Vec<u32>,
    pub moves: Vec<Move>,
    /// By step: a guess at the logarithm of the number of states that it makes.
    pub doubts: Vec<f32>,
}

/// A guess at the work of a step with this doubt.
pub(super) fn step_cost(doubt: f32) -> f64 {
    64.0 * exp2(0.8 * f64::from(doubt))
}

impl Order {
    pub fn steps(&self) -> usize {
        self.ends.len()
    }

    pub fn step(&self, step: usize) -> &[u32] {
        let start = step.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.rows[start as usize..self.ends[step] as usize]
    }

    /// Makes a step of the rows that were added since the last one.
    pub fn end_step(&mut self, kind: Move, doubt: f32) {
        self.ends.push(self.rows.len() as u32);
        self.moves.push(kind);
        self.doubts.push(doubt);
    }

    /// Whether the states that come to a step are set aside, as they are at a branch and at the end.
    pub fn sets_aside(&self, step: usize) -> bool {
        !matches!(self.moves.get(step), Some(Move::Rows | Move::Join))
    }

    /// A guess at the work of a sweep.
    pub fn cost(&self) -> f64 {
        self.doubts.iter().map(|&doubt| step_cost(doubt)).sum()
    }
}

/// An item whose state a step may change: one that its rows hold, or that both fronts of a join have.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub item: u32,
    /// The most that it can be held by the steps that are not part of the front after this one. If that
    /// is 0, the item *closes*.
    pub outside: u64,
}

/// What each step does to the items that matter.
pub(super) struct Touches {
    touches: Vec<Touch>,
    /// Step `s` has `touches[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    /// By step: the first of the steps that make up its front.
    pub front_starts: Vec<u32>,
}

impl Touches {
    pub fn new(residual: &Residual, order: &Order) -> Touches {
        let (own, totals) = Touches::of_rows(residual, order);
        let mut all = Touches { touches: Vec::new(), starts: vec![0], front_starts: Vec::new() };
        // By item: the most that the front in hand can hold it. Those that have any are listed.
        let mut inside = vec![0; totals.len()];
        let mut listed: Vec<u32> = Vec::new();
        let mut front_start = 0;
        // For each front that is set aside: its start, and its open items with those numbers.
        let mut waiting: Vec<(u32, Vec<(u32, u64)>)> = Vec::new();
        for (step, &kind) in order.moves.iter().enumerate() {
            let mut added: Vec<(u32, u64)> = Vec::new();
            match kind {
                Move::Rows => {
                    added.extend(own.of(step).iter().map(|touch| (touch.item, touch.outside)))
                }
                Move::Branch(_) => {
                    let mut open = Vec::new();
                    for item in listed.drain(..) {
                        let held = std::mem::take(&mut inside[item as usize]);
                        if held < totals[item as usize] {
                            open.push((item, held));
                        }
                    }
                    waiting.push((front_start, open));
                    front_start = step as u32;
                }
                Move::Join => (front_start, added) = waiting.pop().unwrap_or_default(),
            }
            for (item, held) in added {
                let is_new = inside[item as usize] == 0;
                inside[item as usize] += held;
                if is_new {
                    listed.push(item);
                }
                if kind == Move::Rows || !is_new {
                    let outside = totals[item as usize] - inside[item as usize];
                    all.touches.push(Touch { item, outside });
                }
            }
            all.starts.push(all.touches.len() as u32);
            all.front_starts.push(front_start);
        }
        all
    }

    pub fn of(&self, step: usize) -> &[Touch] {
        &self.touches[self.starts[step] as usize..self.starts[step + 1] as usize]
    }

    /// The items of each step's rows, with their largest amounts there in place of `outside`; and by item,
    /// the sum of those.
    fn of_rows(residual: &Residual, order: &Order) -> (Touches, Vec<u64>) {
        let mut own = Touches { touches: Vec::new(), starts: vec![0], front_starts: Vec::new() };
        let mut totals = vec![0; residual.demands.len()];
        // By item: the end of its last touch.
        let mut ends = vec![0; totals.len()];
        for step in 0..order.steps() {
            let start = own.touches.len();
            for &row in order.step(step) {
                for &entry in residual.row(row) {
                    let item = entry.item as usize;
                    if residual.demands[item].is_idle() {
                        continue;
                    } else if ends[item] <= start {
                        own.touches.push(Touch { item: entry.item, outside: 0 });
                        ends[item] = own.touches.len();
                    }
                    let largest = &mut own.touches[ends[item] - 1].outside;
                    let rise = residual.amount(entry).saturating_sub(*largest);
                    *largest += rise;
                    totals[item] += rise;
                }
            }
            own.starts.push(own.touches.len() as u32);
        }
        (own, totals)
    }
}
