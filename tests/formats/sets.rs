//! Hitting sets, set covering and set partitioning.

use quadrille::format::{read_hgr, read_rail, read_scp, read_spp};
use quickcheck::{Arbitrary, Gen};

use crate::{assert_errors, clean, solutions, warned_lines};

#[test]
fn solutions_are_those_of_the_definition() {
    let mut random = Gen::from_size_and_seed(100, 3);
    let mut below = |n: u8| usize::from(u8::arbitrary(&mut random) % n);
    for _ in 0..300 {
        let (m, n) = (below(5), below(7));
        let rows: Vec<Vec<usize>> =
            (0..m).map(|_| (0..n).filter(|_| below(2) == 0).collect()).collect();
        let costs: Vec<i64> = (0..n).map(|_| below(9) as i64 - 2).collect();
        let expected = |most: usize, costs: &[i64]| {
            let sets = (0..1u32 << n).map(|set| (0..n).filter(|c| set >> c & 1 == 1).collect());
            let times =
                |set: &Vec<usize>, row: &[usize]| row.iter().filter(|c| set.contains(c)).count();
            let sets =
                sets.filter(|set| rows.iter().all(|row| (1..=most).contains(&times(set, row))));
            sets.map(|set| (set.clone(), set.iter().map(|&c| costs[c]).sum())).collect::<Vec<_>>()
        };
        let list =
            |all: &[usize]| all.iter().rev().map(|k| format!(" {}", k + 1)).collect::<String>();
        let mut wrap = |text: String| -> String {
            text.split(' ')
                .flat_map(|word| [word, [" ", "\n", "\t ", "\r\n\n"][below(4)]])
                .collect()
        };

        let (mut scp, mut spp) = (format!("{m} {n}"), format!("{m} {n}"));
        for (column, cost) in costs.iter().enumerate() {
            let covered: Vec<_> = (0..m).filter(|&row| rows[row].contains(&column)).collect();
            scp += &format!(" {cost}");
            spp += &format!(" {cost} {}{}", covered.len(), list(&covered));
        }
        scp.extend(rows.iter().map(|row| format!(" {}{}", row.len(), list(row))));
        assert_eq!(
            solutions(read_scp(wrap(scp).as_bytes()).unwrap().problem()),
            expected(n, &costs)
        );
        assert_eq!(solutions(read_rail(spp.as_bytes()).unwrap().problem()), expected(n, &costs));
        assert_eq!(
            solutions(read_spp(wrap(spp).as_bytes()).unwrap().problem()),
            expected(1, &costs)
        );

        if rows.iter().all(|row| !row.is_empty()) {
            let sets: String = rows.iter().map(|row| list(row) + "\n").collect();
            let hgr = read_hgr(format!("c sets\np hs {n} {m}\n{sets}").as_bytes()).unwrap();
            assert_eq!(solutions(hgr.problem()), expected(n, &vec![1; n]));
            assert_eq!(hgr.warnings(), []);
        }
    }
}

#[test]
fn rows_are_named_from_1_and_a_set_ignores_repeats() {
    let sets = read_hgr("p hs 3 2\n2 1 2\n\nc next\np hs 3 2\n2\n".as_bytes()).unwrap();
    assert_eq!(clean(&sets), "1:|1 1:|2 0:|spare\n1 |1\n1 2 |1\nspare |1\n");
    assert_eq!(warned_lines(&read_scp("2 1\n5\n1 1\n0\n".as_bytes()).unwrap()), [1]);
}

#[test]
fn mistakes_have_a_line_and_a_cause() {
    assert_errors(
        |text| read_hgr(text.as_bytes()),
        &[
            ("c nothing", 0, "no line `p hs"),
            ("2 3\n1 2\n", 1, "should read"),
            ("p ds 2 1\n1 2\n", 1, "should read"),
            ("p hs 2 x\n", 1, "not a count"),
            ("p hs 99999999999 1\n", 1, "limit"),
            ("p hs 50000000 50000000\n1\n", 1, "cut short at 1"),
            ("p hs 2 1\n1\n2\n", 3, "one more"),
            ("p hs 2 1\np hs 3 1\n", 2, "differs"),
            ("p hs 2 1\n1 0\n", 2, "from 1 to 2"),
        ],
    );
    assert_errors(
        |text| read_scp(text.as_bytes()),
        &[
            ("\n", 0, "no line `ROWS COLUMNS`"),
            ("a b\n", 1, "not a count"),
            ("1 99999999999\n", 1, "limit"),
            ("50000000 50000000\n1\n", 2, "column 2: the file is cut short"),
            ("1 2\n1\n2.5\n", 3, "power of 10"),
            ("1 2\n1 1\n99999999999999999999999 1\n", 3, "row 1: the file is cut short"),
            ("1 2\n1 1\n1 3\n", 3, "from 1 to 2"),
            ("1 2\n1 1\n1 2\n7\n", 4, "goes on"),
        ],
    );
    assert_errors(
        |text| read_spp(text.as_bytes()),
        &[
            ("2 2\n1 1 1\n", 2, "column 2: the file is cut short"),
            ("2 1\n1 1 0\n", 2, "from 1 to 2"),
            ("2 1\n1 3 1 2 1\n", 2, "lists row 1 twice"),
            ("2 1\n1 1 1\n1 1 2\n", 3, "goes on"),
        ],
    );
}
