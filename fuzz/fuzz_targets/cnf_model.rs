//! The reader of a SAT solver's answer. Whatever it accepts is a solution under the givens.

#![no_main]

use std::sync::LazyLock;

use quadrille::format::{Cnf, read_dlx};
use quadrille_fuzz::text::{Named, read_every_way};

static PROBLEM: LazyLock<Named> = LazyLock::new(|| {
    let text = "a 1:2|b | x\na x:red\nb x:red\nb x:blue\na b\nb\nx\n";
    read_dlx(text.as_bytes()).unwrap().into_problem()
});

/// Those of the problem without option 3.
const SOLUTIONS: [&[usize]; 3] = [&[0, 1], &[0, 1, 4], &[0, 4]];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cnf = Cnf::new(&PROBLEM).and_then(|cnf| cnf.forbid([3])).unwrap();
    if let Some(Some(options)) = read_every_way(bytes, |s| cnf.read_solution(s), Clone::clone) {
        assert!(SOLUTIONS.contains(&&options[..]), "{options:?}");
    }
});
