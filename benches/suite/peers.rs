//! The crates `dlx` and `exact-covers`, each on its fastest path for the problem.
//!
//! A peer's input is put into its own types beforehand. The timed part links it and searches.

use std::ops::ControlFlow;

use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};
use dlx::{Int, OptOrder, Solve, Uint, c, m, mc, x};
use exact_covers::{DlSolver, Solver};

use crate::instance::Instance;

/// Counts solutions, up to a most.
pub type Counter = Box<dyn Fn(u64) -> u64>;

/// Gives `None` for a problem that the peer cannot state.
pub type Peer = fn(&Instance) -> Option<Counter>;

pub const PEERS: [(&str, Peer); 2] = [("dlx", dlx), ("exact-covers", exact_covers)];

fn dlx(instance: &Instance) -> Option<Counter> {
    fn dance(mut problem: impl Solve, most: u64) -> u64 {
        let mut solver = dlx::Solver::new(&mut problem);
        let mut chooser = mrv_chooser(prefer_any(), no_tiebreak());
        (0..most).take_while(|_| solver.next_solution(&mut chooser)).count() as u64
    }

    let np = instance.bounds.len() as Uint;
    let ns = instance.secondary as Uint;
    let bounds: Vec<_> = instance.bounds.iter().map(|&(lo, hi)| (lo as Int, hi as Int)).collect();
    let items = move || m::INodes::new(bounds.iter().copied(), ns);
    let rows = || instance.options.iter().map(|option| option.iter());
    let plain: Vec<Vec<_>> = rows().map(|row| row.map(|e| e.0 as Uint).collect()).collect();
    let coloured: Vec<Vec<_>> =
        rows().map(|row| row.map(|e| (e.0 as Uint, Int::from(e.1))).collect()).collect();
    Some(match (instance.has_multiplicities(), instance.has_colours()) {
        (false, false) => {
            Box::new(move |most| dance(x::make_problem(np, ns, &plain, OptOrder::Seq), most))
        }
        (false, true) => {
            Box::new(move |most| dance(c::make_problem(np, ns, &coloured, OptOrder::Seq), most))
        }
        (true, false) => Box::new(move |most| {
            let options = x::ONodes::new(np + ns, np, &plain, OptOrder::Seq);
            dance(m::Problem::new(items(), options), most)
        }),
        (true, true) => Box::new(move |most| {
            let options = c::ONodes::new(np + ns, np, &coloured, OptOrder::Seq);
            dance(mc::Problem::new(items(), options), most)
        }),
    })
}

/// The crate has no multiplicities, and of its two solvers only `DlSolver` is implemented.
fn exact_covers(instance: &Instance) -> Option<Counter> {
    if instance.has_multiplicities() {
        return None;
    }
    let (items, primary): (Vec<_>, _) = ((0..instance.items()).collect(), instance.bounds.len());
    let split = |option: &Vec<(usize, u32)>| -> (Vec<_>, Vec<_>) {
        let secondary = option.iter().filter(|entry| entry.0 >= primary);
        (
            option.iter().map(|entry| entry.0).filter(|&item| item < primary).collect(),
            secondary.map(|&(item, colour)| (item, (colour != 0).then_some(colour))).collect(),
        )
    };
    let options: Vec<_> = instance.options.iter().map(split).collect();
    Some(Box::new(move |most| {
        let mut solver = DlSolver::new(&items[..primary], &items[primary..]);
        for (primary, secondary) in &options {
            solver.add_option(primary, secondary);
        }
        let mut count = 0;
        solver.solve(|_| {
            count += 1;
            if count == most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        count
    }))
}

/// Has `dlx` read a problem without colours or bounds, and returns its number of options.
pub fn dlx_load(text: &str) -> usize {
    let spec = dlx::Spec::new(text, false).unwrap();
    std::hint::black_box(x::Problem::from_spec(&spec, OptOrder::Seq).unwrap());
    spec.opts.len()
}
