//! Amounts in the builder and in every format. The solver's own tests compare its answers with brute force.

use quadrille::format::{MatrixReader, read_dlx, write_dlx};
use quadrille::{BuildError, Builder, Problem, Violation};

fn count(text: &str) -> u64 {
    let problem = read_dlx(text.as_bytes()).unwrap().into_problem();
    problem.solver().count().unwrap().to_string().parse().unwrap()
}

/// The sets of the numbers from 1 to 12 that add up to 10, in units of any size.
fn tens(unit: usize) -> Problem<&'static str, usize> {
    let mut builder = Builder::new();
    builder.primary_times(["sum"], 10 * unit);
    for number in 1..=12 {
        builder.option(number, []).amount("sum", number * unit);
    }
    builder.build().unwrap()
}

#[test]
fn the_unit_makes_no_difference() {
    for unit in [1, 7, 1 << 32, 1 << 50] {
        assert_eq!(tens(unit).solver().count().unwrap(), 10);
        assert_eq!(*tens(unit).solver().diagram().unwrap().count(), 10);
        assert_eq!(tens(unit).solver().given([10]).count().unwrap(), 0);
    }
}

#[test]
fn a_wrong_sum_is_named() {
    let violations = tens(1).violations(&[1, 6]);
    assert!(matches!(violations[..], [Violation::WrongSum { sum: 9, .. }]), "{violations:?}");
}

#[test]
fn bad_amounts_are_refused_with_their_option() {
    let build = |item, amounts: [usize; 2]| {
        let mut builder = Builder::new();
        builder.primary_times(["a"], 1..).secondary(["x"]);
        builder.option((), []).amount("a", amounts[0]);
        builder.option((), []).amount(item, amounts[1]);
        builder.build().unwrap_err()
    };
    assert!(matches!(build("a", [1, 0]), BuildError::BadAmount { option: 1, .. }));
    assert!(matches!(build("x", [1, 2]), BuildError::BadAmount { option: 1, .. }));
    assert!(matches!(build("a", [1 << 60, 1]), BuildError::AmountOverflow { option: 1, .. }));
    assert!(matches!(build("a", [2, usize::MAX]), BuildError::AmountOverflow { option: 1, .. }));
}

#[test]
fn an_amount_of_one_is_no_amount() {
    let fingerprint = |text: &str| read_dlx(text.as_bytes()).unwrap().problem().fingerprint();
    assert_eq!(fingerprint("2|a\na*1\na\n"), fingerprint("2|a\na\na\n"));
    assert_ne!(fingerprint("2|a\na*2\na\n"), fingerprint("2|a\na\na\n"));
}

#[test]
fn dlx_text_holds_amounts() {
    assert_eq!(count("5|a\na*2\na*3\na*5\na*6\n"), 2);
    assert_eq!(count("3|a a*3\na*3\n"), 0, "a declared name is that name");
    let mut text = Vec::new();
    write_dlx(&tens(1 << 40), &mut text).unwrap();
    assert_eq!(read_dlx(&text[..]).unwrap().problem().fingerprint(), tens(1 << 40).fingerprint());
    for option in ["a*0", "a x*2", "a*-1", "a*1.5", "a*", "a*2:red", "a*99999999999999999999"] {
        let error = read_dlx(format!("4|a | x\na\n{option}\n").as_bytes()).unwrap_err();
        assert_eq!(error.line(), Some(3), "{option}: {error}");
    }
}

#[test]
fn a_matrix_has_amounts_only_if_it_is_told() {
    let text = "a,b\n2,0\n1,1\n1,1\n0,2\n".as_bytes();
    assert!(MatrixReader::new().times(2).read(text).is_err());
    let loaded = MatrixReader::new().times(2).amounts().read(text).unwrap();
    assert_eq!(loaded.problem().solver().count().unwrap(), 2);
}

#[cfg(feature = "serde")]
#[test]
fn serde_holds_amounts() {
    let value = serde_json::to_value(tens(1 << 40)).unwrap();
    assert_eq!(value["options"][2]["amounts"], serde_json::json!([[0, 3u64 << 40]]));
    let copy: Problem<String, usize> = serde_json::from_value(value).unwrap();
    assert_eq!(copy.fingerprint(), tens(1 << 40).fingerprint());
}
