//! The work budget, from which every analysis pays, and through which it hears of a stop.
//!
//! *Work* stands for processor cycles, but is computed from sizes alone: 2^28 is about 0.1 s. So a
//! budget ends at the same point on every machine.

/// The work between two questions whether to halt.
const POLL: u64 = 1 << 18;

/// The bytes that an analysis may keep, unless it is told otherwise, and under any cap.
const USUAL_MEMORY: usize = 1 << 28;
pub(crate) const LEAST_MEMORY: usize = 1 << 22;

/// Work that may be spent. An analysis gives up, with `None`, once it cannot pay.
pub(crate) struct WorkBudget<'a> {
    pub spent: u64,
    pub limit: u64,
    /// Whether it was told to halt, as opposed to having reached the limit.
    pub is_halted: bool,
    /// Whether an analysis has given up for want of memory.
    pub is_out_of_memory: bool,
    memory: usize,
    next_poll: u64,
    halt: &'a mut dyn FnMut() -> bool,
}

impl<'a> WorkBudget<'a> {
    pub fn new(limit: u64, halt: &'a mut dyn FnMut() -> bool) -> WorkBudget<'a> {
        WorkBudget {
            spent: 0,
            limit,
            is_halted: false,
            is_out_of_memory: false,
            memory: USUAL_MEMORY,
            next_poll: POLL,
            halt,
        }
    }

    /// Caps what an analysis may keep, besides memory in proportion to the problem.
    pub fn cap_memory(&mut self, bytes: usize) {
        self.memory = bytes.max(LEAST_MEMORY);
    }

    pub fn with_memory(mut self, bytes: usize) -> WorkBudget<'a> {
        self.cap_memory(bytes);
        self
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.spent += work as u64;
        if self.spent >= self.next_poll {
            self.next_poll = self.spent + POLL;
            self.is_halted |= (self.halt)();
        }
        (self.spent <= self.limit && !self.is_halted).then_some(())
    }

    /// Asks whether an analysis may hold this many bytes.
    pub fn hold(&mut self, bytes: usize) -> Option<()> {
        self.is_out_of_memory |= bytes > self.memory;
        (!self.is_out_of_memory).then_some(())
    }
}
