//! What layers are asked, and what they answer.

use std::sync::Arc;

use super::diagram::Diagram;
use super::order::Order;
use crate::Count;
use crate::methods::goal::Goal;

pub(crate) struct Job {
    /// `First`, `Count` or a breakdown. For `Sample`, the answer has the solution of any rank. Without a
    /// goal it has only the order of the options, which depends on the cube alone.
    ///
    /// If costs have a sense, a first solution is a cheapest one within the limit. The other goals range
    /// over all within the limit, and are given up if some are below it.
    pub goal: Option<Goal>,
    /// The bytes that may be used.
    pub memory: usize,
    /// The order of the options of a larger subproblem, to keep to.
    pub order: Option<Arc<Order>>,
}

/// The default is that of a subproblem without a solution.
#[derive(Default)]
pub(crate) struct Answer {
    pub count: Count,
    pub order: Option<Order>,
    pub solution: Option<Vec<u32>>,
    pub tally: Vec<(i128, Count)>,
    pub diagram: Option<Diagram>,
}

/// How a job stands.
pub(crate) enum Outlook {
    /// With a guess at the work still needed, which is infinite until there is an order, and the
    /// number of threads that could share it.
    Running {
        left: f64,
        threads: usize,
    },
    /// Another thread has all that there is to do.
    Taken,
    /// One thread is given the answer, and the others an empty one.
    Done(Box<Answer>),
    GaveUp,
}
