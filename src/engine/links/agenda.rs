//! Finding the best item without looking at them all.
//!
//! Items are grouped in blocks, and a tournament tree holds the winner of each. Only blocks with a
//! changed item are played again, so a node costs what it touched, however large the problem is.

const BLOCK: usize = 16;

pub(super) struct Agenda {
    items: usize,
    /// (key, item) in heap order: the root is at 1, and the blocks make up the second half.
    tree: Vec<(u64, u32)>,
    /// By block, and as a list: whether an item in it may have a new key.
    is_stale: Vec<bool>,
    stale: Vec<u32>,
}

impl Agenda {
    /// The key of an item that is not a candidate.
    pub const NONE: u64 = u64::MAX;

    pub fn new(items: usize) -> Agenda {
        let blocks = items.div_ceil(BLOCK).max(1);
        Agenda {
            items,
            tree: vec![(Agenda::NONE, 0); 2 * blocks],
            is_stale: vec![true; blocks],
            stale: (0..blocks as u32).collect(),
        }
    }

    #[inline]
    pub fn touch(&mut self, item: u32) {
        let block = item as usize / BLOCK;
        if !self.is_stale[block] {
            self.is_stale[block] = true;
            self.stale.push(block as u32);
        }
    }

    pub fn touch_all(&mut self) {
        for item in (0..self.items as u32).step_by(BLOCK) {
            self.touch(item);
        }
    }

    /// The first item with the least key. The effort is added to `updates`.
    #[inline]
    pub fn least(&mut self, updates: &mut u64, key: impl Fn(usize) -> u64) -> Option<usize> {
        *updates += (self.stale.len() * BLOCK / 2) as u64;
        for block in self.stale.drain(..).map(|block| block as usize) {
            self.is_stale[block] = false;
            let mut winner = (Agenda::NONE, 0);
            for item in block * BLOCK..self.items.min((block + 1) * BLOCK) {
                let key = key(item);
                if key < winner.0 {
                    winner = (key, item as u32);
                }
            }
            let mut node = self.is_stale.len() + block;
            while node > 0 && self.tree[node] != winner {
                self.tree[node] = winner;
                winner = winner.min(self.tree[node ^ 1]);
                node /= 2;
            }
        }
        let (key, item) = self.tree[1];
        (key != Agenda::NONE).then_some(item as usize)
    }
}
