//! 0/1 matrices.

use quadrille::format::MatrixReader;

use crate::{assert_errors, clean, matrix, solutions, warned_lines};

#[test]
fn matrix_spellings() {
    const NAMED: &str = "p q r\np r\nq\nq r\n";
    const NUMBERED: &str = "0 1 2\n0 2\n1\n1 2\n";
    let numpy = "1 0 1\n0 1 0\n0 1 1\n".replace('0', "0.0E+00").replace('1', "1.0000e+00");
    for (text, plain, warned) in [
        ("1,0,1\n0,1,0\n0,1,1", NUMBERED, &[][..]),
        ("1, 0, 1,\r\n\r\n0, 1, 0,\r\n# note\r\n0, 1, 1,\r\n,,,", NUMBERED, &[]),
        ("1\t\t1\n\t1\n\t1\t1\n", NUMBERED, &[]),
        (" 1  0\t1\n0 1 0\n0 1 1\n", NUMBERED, &[]),
        ("1,0;0,0;1,0\n0,0;1,0;0,0\n0,0;1,0;1,0\n", NUMBERED, &[]),
        ("\"1,0\",\"0\",1\n0,1,0\n0,1,1\n", NUMBERED, &[]),
        (&numpy, NUMBERED, &[]),
        (&format!("# p q r\n{numpy}"), NAMED, &[]),
        (&format!("# p,q,r\n{numpy}"), NAMED, &[]),
        (&format!("# written by a script\n{numpy}"), NUMBERED, &[]),
        (",0,1,2\n0,1,0,1\n1,0,1,0\n2,0,1,1\n", NUMBERED, &[]),
        ("0,1,2\n1,0,1\n0,1,0\n0,1,1\n", NUMBERED, &[]),
        ("0,1,0,1\n1,0,1,0\n2,0,1,1\n", NUMBERED, &[]),
        ("Tiles\n1,0,1\n,,\n0,1,0\n0,1,1", NUMBERED, &[1, 3]),
        ("p,q,r\nTRUE,false,True\n0,1.0,0\n0,1,1\n", NAMED, &[]),
        (",p,q,r\n7,1,0,1\n0,0,1,0\n3,0,1,1\n", NAMED, &[]),
        (
            "tile,p,q,r\n\"L, turned\",1,0,1\n\"a \"\"T\"\"\",0,1,0\n\"two\nlines\",0,1,1",
            NAMED,
            &[1],
        ),
        ("tile,p,q,r\nL,1,0,1\nL,0,1,0\nL,0,1,1\n", NAMED, &[1]),
        ("\"p\" \"q\" \"r\"\n\"1\" 1 0 1\n\"2\" 0 1 0\n\"3\" 0 1 1\n", NAMED, &[]),
        ("sep=;\nTiles, all;;;\n;;;\n;p;q;r\n;WAHR;;1\n;;1;\n;;1;1\n;;;\n", NAMED, &[2]),
        (",0,1\n0,1,0\n1,0,1\n", "0 1\n0\n1\n", &[]),
        (",0\n0,1\n", "0\n0\n", &[]),
        ("0,1\nTrue,False\nFalse,True\n", "0 1\n0\n1\n", &[]),
        (",1\n1,\n", "0 1\n1\n0\n", &[]),
        ("1", "0\n0\n", &[]),
        ("p\n1\n1", "p\np\np\n", &[]),
        (",p\n0,1\n1,1", "p\np\np\n", &[]),
        ("p,q\n1,0\n#1,1\n# 0,1\n1,1", "p q\np\np q\n", &[]),
        (",0\n# 1,1\n# 2,1", "0\n0\n0\n", &[]),
        (",p,q\n# 1,1,0\nlast,0,1", "p q\np\nq\n", &[]),
        (",p,q\n0,1,\n1,,1", "p q\np\nq\n", &[]),
        ("#,0,1\n1,1,0\n2,0,1", "0 1\n0\n1\n", &[]),
        ("n,0,1\n0,1,0\n1,0,1\n2,1,1", "0 1\n0\n1\n0 1\n", &[1]),
        (",3,1\n0,1,0\n1,0,1", "3 1\n3\n1\n", &[]),
        ("\"p\",  \"q,r\"\n\"1\", \"0\"\n1, 1", "p q,r\np\np q,r\n", &[]),
        ("p,q\n", "p q\n", &[1, 1]),
    ] {
        let loaded = matrix(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((&*clean(&loaded), &*warned_lines(&loaded)), (plain, warned), "{text:?}");
    }
}

#[test]
fn a_row_of_zeros_keeps_its_number() {
    let loaded = matrix("p,q\n0,0\n1,1\n0,1\n").unwrap();
    assert_eq!(solutions(loaded.problem()), [(vec![1], 0)]);
    assert_eq!(warned_lines(&loaded), [2]);
}

#[test]
fn matrix_mistakes() {
    assert_errors(
        matrix,
        &[
            ("", 0, "no row"),
            (",,\n", 0, "no row"),
            ("1,0\n0,1,1", 2, "length is 3"),
            ("1,0,1\n0,1", 2, "length is 2"),
            ("p,q\n1,0,1\n1,1,0", 2, "length is 3"),
            ("1,0,2\n0,1,0", 1, "\"2\" is not 0 or 1"),
            ("1,O,0\n0,1,0", 1, "\"O\" is not 0 or 1"),
            ("0,1,x\n0,1,0", 1, "\"x\" is not 0 or 1"),
            ("2,0,1\n0,1,0\n1,1,0", 1, "\"2\" in column 1"),
            ("p,q\n1,x\n1,1", 2, "\"x\" in column 2"),
            ("p,q\n1,0\nx,x", 3, "\"x\""),
            ("p,q\n1,0\n0,0.5", 3, "\"0.5\" in column 2"),
            ("p,q\n1,0\nnan,1", 3, "\"nan\" in column 1"),
            ("p,q\nx,y\n0,1", 2, "both look like the header"),
            ("tile,p,q,r\nL,n/a,0,1\nT,0,1,0", 2, "\"n/a\" in column 2"),
            ("1,0\n#DIV/0!,1\n0,1", 2, "\"#DIV/0!\" in column 1"),
            (",p,q\n# 1,1,0\n# 2,nan,1\nx,1,1", 3, "\"nan\" in column 2"),
            ("p,q,note\n1,0,fine\n0,1,good", 2, "\"fine\" in column 3"),
            ("p,p\n1,0", 1, "twice"),
            ("p,,r\n1,1,0", 2, "under a blank on line 1"),
            ("001\n001", 0, "no row"),
            ("1,0\n\"0,1\n1,1", 2, "never closed"),
            (&format!("{}1,7", "1,0\n".repeat(999)), 1000, "\"7\""),
        ],
    );
}

#[test]
fn every_kind_of_header_goes_with_every_kind_of_labels() {
    let headers = ["", "p,q,r", "0,1,2", "1,2,3", "3,1,8", "item 0,item 1,item 2"];
    let indexes = [
        ["", "", "", ""],
        ["0", "1", "2", "3"],
        ["1", "0", "9", "4"],
        ["2", "5", "6", "11"],
        ["L", "T", "S", "Z"],
        ["tile 1", "tile 0", "5\" pipe", "a;b, c"],
        ["# 1", "# 2", "#3", "last"],
        ["#1", "#2", "#3", "#4"],
    ];
    let rows = ["1,0,1", "0,1,0", "0,1,1", "1,0,0"];
    let plain = matrix(&rows.join("\n")).unwrap().problem().fingerprint();
    for (header, labels) in headers.iter().flat_map(|&h| indexes.map(|labels| (h, labels))) {
        let (has_header, has_index) = (!header.is_empty(), !labels[0].is_empty());
        for (corner, separator) in [Some(""), Some("piece"), None]
            .into_iter()
            .flat_map(|c| [",", ";", "\t"].map(|s| (c, s)))
        {
            let line = |label: Option<&str>, cells: &str| {
                let quoted = |label: &str| {
                    if label.contains(separator) { format!("\"{label}\"") } else { label.into() }
                };
                let label = label.filter(|_| has_index).map(|label| quoted(label) + separator);
                format!("{}{}\n", label.unwrap_or_default(), cells.replace(',', separator))
            };
            let body = labels.iter().zip(rows).map(|(label, row)| line(Some(label), row));
            let text: String =
                has_header.then(|| line(corner, header)).into_iter().chain(body).collect();
            for reader in
                [MatrixReader::new(), MatrixReader::new().header(has_header).index(has_index)]
            {
                let loaded = reader.read(text.as_bytes()).unwrap_or_else(|e| panic!("{text}{e}"));
                assert_eq!(loaded.problem().fingerprint(), plain, "{text}");
            }
        }
    }
}

#[test]
fn a_doubt_names_the_setting_that_settles_it() {
    let new = MatrixReader::new;
    for (text, flag, told, plain) in [
        ("0,1\n1,0\n1,1\n", "--header", new().header(true), "0 1\n0\n0 1\n"),
        ("0,1\n1,0\n1,1\n", "--header", new().header(false), "0 1\n1\n0\n0 1\n"),
        ("1,5\n1,0\n1,1\n", "--header", new().header(true), "1 5\n1\n1 5\n"),
        ("7,1\n1,0\n1,1\n", "--header", new().header(true), "7 1\n7\n7 1\n"),
        ("My tiles\n1 0 1\n", "--header", new().header(false), "0 1 2\n0 2\n"),
        ("n,p\n0,1\n1,1\n", "--index", new().index(true), "p\np\np\n"),
        ("n,p\n0,1\n1,1\n", "--index", new().index(false), "n p\np\nn p\n"),
        ("id,p\n0,1\n1,1\n", "--index", new().index(false), "id p\np\nid p\n"),
        ("n,p,q\n7,1,0\n", "--index", new().index(true), "p q\np\n"),
        ("p,q\n0,1,0\n1,0,1\n", "--index", new().index(true), "p q\np\nq\n"),
        ("L,1,0\nL,0,1\n", "--index", new().index(true), "0 1\n0\n1\n"),
        (
            "piece,turn,p\nP,0,1\nP,1,1\nQ,0,1\n",
            "--index",
            new().index(true),
            "turn p\np\nturn p\np\n",
        ),
        (",0,1\n0,1,0\n0,0,1\n", "--header", new().header(true).index(true), "0 1\n0\n1\n"),
        ("id,p\nx,1\n#y,1\n", "--index", new().index(true), "p\np\np\n"),
        ("id,p\nx,1\nTotal,1\n", "--index", new().index(true), "p\np\np\n"),
        ("p,q\n1,0\n,1\n", "--blank-is-zero", new().blank_is_zero(), "p q\np\nq\n"),
        ("1,\n1,\n", "--blank-is-zero", new().blank_is_zero(), "0 1\n0\n0\n"),
    ] {
        let said = matrix(text).expect_err(text).to_string();
        assert!(said.contains(flag), "{text:?}: {said}");
        assert_eq!(clean(&told.read(text.as_bytes()).unwrap()), plain, "{text:?}");
    }
    assert!(new().header(true).read("p,q\n1,nan\n0,1\n".as_bytes()).is_err());
    assert!(new().header(false).read("p,q\n1,0\n".as_bytes()).is_err());
    assert!(new().index(false).read(",p\nx,1\n".as_bytes()).is_err());
}

#[test]
fn a_covering_matrix_may_take_a_row_of_zeros() {
    let loaded =
        MatrixReader::new().at_least_once().read("p,q\n1,1\n0,0\n0,1\n".as_bytes()).unwrap();
    let sets: Vec<_> = solutions(loaded.problem()).into_iter().map(|(set, _)| set).collect();
    assert_eq!(sets, [vec![0], vec![0, 1], vec![0, 2], vec![0, 1, 2]]);
}
