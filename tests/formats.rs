//! Text in any encoding, and reading and writing DLX text. The other formats have modules.

mod formats {
    mod graphs;
    mod matrices;
    mod sets;
}

use std::io::{self, Read, Write};

use quadrille::format::{Loaded, ReadError, read_dlx, read_matrix, write_dlx, write_dlx_numbered};
use quadrille::{Builder, Problem};
use quickcheck::{Arbitrary, Gen};

fn dlx(text: &str) -> Result<Loaded, ReadError> {
    read_dlx(text.as_bytes())
}

fn matrix(text: &str) -> Result<Loaded, ReadError> {
    read_matrix(text.as_bytes())
}

/// A problem in its plainest spelling.
fn clean(loaded: &Loaded) -> String {
    let mut text = Vec::new();
    write_dlx(loaded.problem(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The lines with warnings, but for those of equal options.
fn warned_lines(loaded: &Loaded) -> Vec<usize> {
    let others = loaded.warnings().iter().filter(|warning| !warning.message().contains("equals"));
    others.map(|warning| warning.line()).collect()
}

fn assert_errors(read: fn(&str) -> Result<Loaded, ReadError>, cases: &[(&str, usize, &str)]) {
    for &(text, line, cause) in cases {
        let error = read(text).expect_err(text);
        assert_eq!(error.line().unwrap_or(0), line, "{text:?}: {error}");
        assert!(error.message().contains(cause), "{text:?}: {error}");
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Every solution with its cost, by brute force.
fn solutions<I: std::fmt::Debug, P, C>(problem: &Problem<I, P, C>) -> Vec<(Vec<usize>, i64)> {
    let n = problem.option_count();
    let sets = (0..1u32 << n).map(|set| (0..n).filter(|o| set >> o & 1 == 1).collect::<Vec<_>>());
    let cost = |set: &[usize]| set.iter().map(|&o| problem.cost(o).unwrap()).sum();
    sets.filter(|set| problem.check(set).is_ok()).map(|set| (set.clone(), cost(&set))).collect()
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    // Long enough for characters and line ends to straddle the reader's chunks.
    let text = format!("thé 0:9|夜 | 🂡\n{}", "thé 🂡:é |-3\n夜\n夜 🂡:一\n".repeat(30_000));
    for end in ["\n", "\r\n", "\r", "\u{2028}"] {
        for mark in ["", "\u{FEFF}"] {
            let saved = format!("{mark}{}", text.replace('\n', end));
            let wrong = format!("{saved}oops");
            let encoders: [fn(&str) -> Vec<u8>; 3] =
                [|t| t.into(), |t| utf16(t, u16::to_le_bytes), |t| utf16(t, u16::to_be_bytes)];
            for encode in encoders {
                assert_eq!(clean(&read_matrix(&encode("1,0")[..]).unwrap()), "0 1\n0\n");
                assert!(clean(&read_dlx(&encode(&saved)[..]).unwrap()) == text);
                assert_eq!(read_dlx(&encode(&wrong)[..]).unwrap_err().line(), Some(90_002));
            }
        }
    }
}

#[test]
fn what_is_not_text_is_refused() {
    let cases: [(&[u8], _); 4] = [
        (b"a b\na\nb\0\n", 3),
        (b"\xFF\xFE\0\0a\0\0\0", 1),
        (b"PK\x03\x04\x14\0", 1),
        (b"\x1F\x8B\x08\0\0\0\0\0", 1),
    ];
    for (bytes, line) in cases {
        for error in [read_dlx(bytes).unwrap_err(), read_matrix(bytes).unwrap_err()] {
            let is_named = error.message().contains("zero byte");
            assert!(error.line() == Some(line) && is_named, "{bytes:?}: {error}");
        }
    }
    assert_eq!(read_dlx(io::repeat(0)).unwrap_err().line(), Some(1));
    let cut = utf16("\u{FEFF}a\na\na", u16::to_le_bytes);
    assert_eq!(read_dlx(&cut[..cut.len() - 1]).unwrap_err().line(), Some(3));
}

#[test]
fn a_name_is_any_bytes() {
    let each = |form: &dyn Fn(u8) -> Vec<u8>| (0x80..=0xFF).flat_map(form).collect::<Vec<u8>>();
    let items = [each(&|byte| vec![b'a', byte, b' ']), each(&|byte| vec![b'\n', b'a', byte])];
    let problem = read_dlx(&items.concat()[..]).unwrap().into_problem();
    assert_eq!((problem.items().len(), problem.solver().count().unwrap()), (128, 1.into()));

    let colours = [b"2|p | s".to_vec(), each(&|byte| [b"\np s:", &[byte][..]].concat())];
    assert_eq!(read_dlx(&colours.concat()[..]).unwrap().problem().solver().count().unwrap(), 0);

    let mixed = b"th\xC3\xA9 \x80 // caf\xE9\nth\xC3\xA9\n\x80\n";
    assert_eq!(clean(&read_dlx(&mixed[..]).unwrap()), "thé €\nthé\n€\n");
    assert_eq!(clean(&read_matrix(&b"Fr\xFCh;b\n1\xA0;1\n"[..]).unwrap()), "Früh b\nFrüh b\n");
}

#[test]
fn the_dialects_of_xcover_and_miniexact() {
    for (text, plain) in [
        ("/ by a script\n/\n/ p q\np q|s\np s:1\nq", "p q | s\np s:1\nq\n"),
        ("(0,1) (0,2)| s\n(0,1) (0,2) s \n", "(0,1) (0,2) | s\n(0,1) (0,2) s\n"),
        ("p:1;2 q:2 3:0:4 | s\np s:1 $7\n", "1:2|p 2|q 0:4|3 | s\np s:1 |7\n"),
        ("< p q >\np;\nq; p\nq", "p q\np\nq\np q\n"),
        ("/ note\n<p : 1 ; 2\nq>[s]\n// note\np s : r$3;q $ 4;", "1:2|p q | s\np s:r |3\nq |4\n"),
        ("<p> p;", "p\np\n"),
        // Knuth's text that only looks like them.
        ("/p /q r\n/p\n/q r\nr\n", "1|/p /q r\n/p\n/q r\nr\n"),
        ("< > =\n< =\n>\n", "1|< > =\n< =\n>\n"),
        ("p $5\np $5\n", "p $5\np $5\n"),
    ] {
        let loaded = dlx(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(clean(&loaded), plain, "{text:?}");
        assert_eq!(clean(&dlx(plain).unwrap()), plain);
    }
}

#[test]
fn equal_options_are_warned_of() {
    let text = "p q | s\np q s:1\np q s:2\np q s:1 |3\n\n// note\ns:1 q p\ns\ns\nq p s:1 |1 |2\n";
    let loaded = dlx(text).unwrap();
    let said = loaded.warnings().iter().map(|warning| warning.to_string());
    let said: Vec<_> =
        said.filter_map(|said| Some(said.split_once(", so a")?.0.to_owned())).collect();
    let expected = [
        "line 7: option 3 equals option 0 on line 2",
        "line 10: option 6 equals option 2 on line 4",
    ];
    assert_eq!(said, expected);
    assert_eq!(matrix("1,0\n1,1\n1,0\n").unwrap().warnings()[0].line(), 3);
}

#[test]
fn a_problem_from_a_file_takes_further_items_and_options() {
    let mut builder = dlx("p q\np\n").unwrap().into_problem().into_builder();
    builder.primary(["r".to_owned()]).option((), ["q", "r"].map(String::from));
    assert_eq!(solutions(&builder.build().unwrap()), [(vec![0, 1], 0)]);
}

#[test]
fn failures_of_the_reader_and_the_writer_are_passed_on() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
    }
    impl Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let kind = Some(io::ErrorKind::BrokenPipe);
    assert_eq!(read_dlx(b"a\na\n".chain(Broken)).unwrap_err().io_error_kind(), kind);
    assert_eq!(
        write_dlx(dlx("a\na").unwrap().problem(), Broken).unwrap_err().io_error_kind(),
        kind
    );
}

#[test]
fn dlx_spellings() {
    for (text, plain, warned) in [
        ("| | x\n\n p\tq\u{A0}|\n // y\n q p \n\x1A", "p q\nq p\n", &[][..]),
        ("p |s t // items\np s:| t:: //why\n", "p | s t\np s:| t::\n", &[]),
        ("1|p 2:2|# 0:5|/q\np #\n# /q", "p 2|# 0:5|/q\np #\n# /q\n", &[]),
        ("1:99999999999999999999999|p\np\np", "1:|p\np\np\n", &[]),
        ("0:|p 2:|q\np q\nq", "0:|p 2:|q\np q\nq\n", &[]),
        ("p\np | 2.5 times", "p\np\n", &[2]),
        ("p q\np |4 q |-9 |+1\nq |0", "p q\np q |-4\nq\n", &[]),
        ("p\n|7 dwarfs\np", "p\np\n", &[]),
        ("p\np | the only one", "p\np\n", &[2]),
        ("p |7\np 7", "p | 7\np 7\n", &[]),
        ("| note\np q | s\n\ns\np\n| note\ns:1", "p q | s\ns\np\ns:1\n", &[2, 4, 7]),
    ] {
        let loaded = dlx(text).unwrap();
        assert_eq!((&*clean(&loaded), &*warned_lines(&loaded)), (plain, warned), "{text:?}");
    }
}

#[test]
fn dlx_mistakes() {
    assert_errors(
        dlx,
        &[
            ("", 0, "no line of items"),
            ("| p\n", 0, "no line of items"),
            ("p q p", 1, "declared twice"),
            ("p | s | t", 1, "second `|`"),
            ("p 1-2|s", 1, "bounds read"),
            ("p q|s | t", 1, "bounds read"),
            (":|p", 1, "bounds read"),
            ("p:3;1", 1, "lower bound above"),
            ("p | s:1;2", 1, "takes no bounds"),
            ("1:3 p", 1, "cannot hold"),
            ("p 2| s", 1, "no name"),
            ("-1|p", 1, "bounds read"),
            ("4:1|p", 1, "lower bound above"),
            ("p | 2|s", 1, "takes no bounds"),
            ("p s:red", 1, "cannot hold"),
            ("p //q", 1, "space after"),
            ("p\n\np p", 3, "twice"),
            ("p | s\np s:1 s:2", 2, "twice"),
            ("p\np:red", 2, "primary"),
            ("p | s\np s: red", 2, "no colour"),
            ("p | s\np s:red|7", 2, "space before"),
            ("p\np|7", 2, "space before"),
            ("p\np | 7", 2, "lone `|`"),
            ("p\np | undeclared", 2, "lone `|`"),
            ("p q\np | and q", 2, "lone `|`"),
            ("p\n|7 p\np", 2, "a comment or an option"),
            ("p\n|1.5 p\np", 2, "a comment or an option"),
            ("p q |7\np |3", 1, "a cost or a secondary item"),
            ("p | s\np | s:red", 2, "lone `|`"),
            ("p\np |2.5", 2, "power of 10"),
            ("p\np |-0,25", 2, "power of 10"),
            ("p\np $1e3", 2, "power of 10"),
            ("p\np | 2.5", 2, "lone `|`"),
            ("p\np |two", 2, "whole number"),
            ("/ p q\np q\np", 1, "may not be the line of items"),
            ("< p q >\np\nq", 1, "may not be the line of items"),
            ("< p\nq;", 1, "should read"),
            ("< p > p;\n[ s ]", 2, "should read"),
            ("< p >\np;\n\np\nq;", 4, "unknown item \"q\""),
            ("p xcc 2 1\n1 2 0", 1, "another format"),
            ("p\np |9223372036854775808", 2, "64 bits"),
            ("p\np |9223372036854775807 |1", 2, "64 bits"),
            ("north south\nsuoth", 2, "did you mean \"south\""),
            ("é e\nÉ", 2, "did you mean \"é\""),
            ("# by a script\np q", 2, "a comment begins"),
            ("1,0\n0,1", 2, "matrix"),
        ],
    );
}

#[test]
fn long_lines_and_many_warnings_give_short_messages() {
    let items: String = (0..300_000).map(|i| format!("item{i} ")).collect();
    let error = dlx(&format!("{items}\n{items}{}", "x".repeat(1 << 20))).unwrap_err();
    assert!(error.line() == Some(2) && error.message().len() < 200);

    let loaded = dlx(&items).unwrap();
    assert_eq!(loaded.warnings().len(), 101);
    assert!(loaded.warnings()[100].message().contains("299900"));
}

#[test]
fn random_text_is_refused_or_survives_a_round_trip() {
    let pieces = "0 1 1 2 p q | : // # \" , , ; - é / < > $ 1.0 True sep= \u{FEFF}".split(' ');
    let pieces: Vec<_> = pieces.chain([" ", " ", "\t", "\n", "\n", "\r"]).collect();
    let mut random = Gen::from_size_and_seed(14, 1);
    let mut written = 0;
    for _ in 0..50_000 {
        let picks = Vec::<usize>::arbitrary(&mut random);
        let text: String = picks.iter().map(|pick| pieces[pick % pieces.len()]).collect();
        for loaded in [dlx(&text), matrix(&text)].into_iter().flatten() {
            let mut copy = Vec::new();
            if write_dlx(loaded.problem(), &mut copy).is_ok() {
                let again = read_dlx(&copy[..]).unwrap();
                assert_eq!(
                    again.problem().fingerprint(),
                    loaded.problem().fingerprint(),
                    "{text:?}"
                );
                written += 1;
            }
        }
    }
    assert!(written > 5_000, "{written}");
}

#[test]
fn both_writers_keep_solutions_costs_and_option_numbers() {
    let mut random = Gen::from_size_and_seed(100, 2);
    let mut below = |n: u8| usize::from(u8::arbitrary(&mut random) % n);
    for _ in 0..500 {
        // Odd items are primary, so that the two kinds are declared in turn.
        let mut builder = Builder::with_colours();
        for item in [0, 2] {
            let lo = below(3);
            match below(3) {
                0 => builder.secondary([item]).primary_times([item + 1], lo..),
                _ => builder.secondary([item]).primary_times([item + 1], lo..=lo + below(3)),
            };
        }
        for _ in 0..below(8) {
            let mut option = builder.option((), []).cost(below(5) as i64 - 2);
            let set = 1 + below(15);
            for item in (0..4).filter(|item| set >> item & 1 == 1) {
                option = match ["|", "\\'\"", "e\u{301}"].get(below(4)) {
                    Some(&colour) if item % 2 == 0 => option.colour(item, colour),
                    _ => option.items([item]),
                };
            }
        }
        let problem = builder.build().unwrap();
        let (mut named, mut numbered) = (Vec::new(), Vec::new());
        write_dlx(&problem, &mut named).unwrap();
        write_dlx_numbered(&problem, &mut numbered).unwrap();
        for text in [named, numbered] {
            assert_eq!(solutions(read_dlx(&text[..]).unwrap().problem()), solutions(&problem));
        }
    }
}

#[test]
fn numbered_colours_stay_distinct_past_one_character() {
    let mut builder = Builder::with_colours();
    builder.primary(['p']).secondary(['s']);
    for colour in 0..200 {
        builder.option((), ['p']).colour('s', colour);
    }
    let problem = builder.build().unwrap();
    let mut text = Vec::new();
    write_dlx_numbered(&problem, &mut text).unwrap();
    assert_eq!(read_dlx(&text[..]).unwrap().problem().fingerprint(), problem.fingerprint());
}

#[test]
fn what_the_format_cannot_say_is_refused_before_writing() {
    fn refusal<I: std::fmt::Display, C: std::fmt::Debug>(problem: Problem<I, (), C>) -> String {
        let mut text = Vec::new();
        let error = write_dlx(&problem, &mut text).unwrap_err();
        assert!(text.is_empty() && error.io_error_kind().is_none());
        error.to_string()
    }
    let with = |item: &'static str, colour: &'static str| {
        let mut builder = Builder::with_colours();
        builder.primary([item]).secondary(["s"]).option((), [item]).colour("s", colour);
        builder.build().unwrap()
    };
    for name in ["", "two words", "p\n", "2|p", "p:q", "|7", "//p", "\u{FEFF}p", "p\0"] {
        assert!(refusal(with(name, "red")).contains("item name"), "{name:?}");
    }
    for colour in ["", "pale blue", "red|7", "\t"] {
        assert!(refusal(with("p", colour)).contains("colour name"), "{colour:?}");
    }

    let mut builder = with("p", "red").into_builder();
    builder.option((), []);
    assert!(refusal(builder.build().unwrap()).contains("option 1 is empty"));
    assert!(refusal(Builder::<u8>::new().build().unwrap()).contains("no primary item"));

    #[derive(Debug, PartialEq, Eq, Hash)]
    struct Twin(u8);
    impl std::fmt::Display for Twin {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("twin")
        }
    }
    let mut builder = Builder::new();
    builder.primary([Twin(0), Twin(1)]);
    assert!(refusal(builder.build().unwrap()).contains("used twice"));
}

#[test]
fn very_many_names_of_all_lengths_are_told_apart() {
    let name = |i: usize| format!("{}{i}", "x".repeat(i % 50));
    let names: Vec<String> = (0..40_000).map(name).collect();
    let options = (0..40_000).map(|i| format!("{} {}\n", names[i], names[(i * 7 + 1) % 40_000]));
    let text = format!("{}\n{}", names.join(" "), options.collect::<String>());
    let problem = dlx(&text).unwrap().into_problem();
    for i in 0..40_000 {
        let items = problem.option(i).unwrap().map(|(item, _)| item);
        assert!(items.eq([&names[i], &names[(i * 7 + 1) % 40_000]]));
    }
    assert_errors(dlx, &[(&format!("{text}x2\n"), 40_002, "unknown item")]);
}

#[test]
fn a_repeat_is_found_in_an_option_of_any_length() {
    let names: Vec<String> = (0..40).map(|i| format!("i{i}")).collect();
    for (length, repeat) in (1..40).flat_map(|length| [(length, 0), (length, length - 1)]) {
        let (all, some) = (names.join(" "), names[..length].join(" "));
        assert_errors(dlx, &[(&format!("{all}\n{all}\n{some} i{repeat}\n"), 3, "twice")]);
    }
}
