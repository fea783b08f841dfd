//! Tilings: known counts, pictures as people save them, and classes by brute force.

use std::collections::BTreeSet;

use quadrille::Settings;
use quadrille::tiling::{Item, Packing, Piece, Pieces, Puzzle, Shape};

fn packing(region: &str, pieces: &str) -> Packing {
    let pieces = Pieces::named(pieces).unwrap_or_else(|| pieces.parse().unwrap());
    Puzzle::new(region.parse().unwrap(), pieces).copies(..).encode().unwrap()
}

fn counts(puzzle: Puzzle) -> [u64; 2] {
    let packing = puzzle.encode().unwrap();
    [packing.solver(), packing.classes().unwrap()]
        .map(|solver| solver.count().unwrap().to_u64().unwrap())
}

fn rectangle(rows: usize, columns: usize) -> Shape {
    Shape::rectangle(rows, columns).unwrap()
}

#[test]
fn the_named_sets_have_their_known_sizes_and_letters() {
    let sizes = Pieces::NAMES.map(|name| Pieces::named(name).unwrap().as_slice().len());
    assert_eq!(sizes, [1, 2, 5, 12, 35, 7]);
    let pictures = "F:\n.##\n##.\n.#.\nI:\n#####\nL:\n####\n#\nN:\n###\n..##\nP:\n###\n##\nT:\n###\n.#\n.#\n\
        U:\n#.#\n###\nV:\n###\n#\n#\nW:\n##\n.##\n..#\nX:\n.#\n###\n.#\nY:\n####\n.#\nZ:\n##\n.#\n.##";
    for piece in pictures.parse::<Pieces>().unwrap().as_slice() {
        let puzzle = Puzzle::new(piece.shape().clone(), Pieces::pentominoes()).copies(..=1);
        let tiling = puzzle.encode().unwrap().first().unwrap().unwrap();
        assert_eq!(tiling.placements()[0].piece(), Some(piece.name()));
    }
}

#[test]
fn classic_puzzles_have_their_known_counts() {
    assert_eq!(counts(Puzzle::new(rectangle(4, 15), Pieces::pentominoes())), [1472, 368]);
    assert_eq!(counts(Puzzle::new(Shape::block(3, 3, 3).unwrap(), Pieces::soma())), [11_520, 240]);
    assert_eq!(
        counts(Puzzle::new(Shape::block(2, 3, 10).unwrap(), Pieces::pentominoes())),
        [96, 12]
    );
    assert_eq!(counts(Puzzle::new(rectangle(5, 8), Pieces::polyominoes(4)).copies(2)), [3106, 783]);
    assert_eq!(packing("##..##\n######", "dominoes").classes().unwrap().count().unwrap(), 3);
}

#[test]
fn a_mirror_counts_only_if_it_maps_the_pieces_to_themselves() {
    let order = |puzzle: Puzzle| puzzle.encode().unwrap().symmetry().unwrap().order();
    let ells = |text: &str| Puzzle::new(rectangle(4, 4), text.parse().unwrap()).one_sided();
    assert_eq!(order(ells("L: 4\n###\n#")), 4);
    assert_eq!(order(ells("L: 2\n###\n#\nJ: 2\n###\n..#")), 8);
    assert_eq!(order(ells("L: 3\n###\n#\nJ: 1\n###\n..#")), 4);
    assert_eq!(order(Puzzle::new(rectangle(3, 30), Pieces::pentominoes()).one_sided()), 4);
    let screws = "screw: 2\n##\n#.\n--\n.#\n..".parse().unwrap();
    assert_eq!(order(Puzzle::new(Shape::block(2, 2, 2).unwrap(), screws)), 24);
}

#[test]
fn classes_are_those_of_the_pictures() {
    for (side, pieces) in [(4, "dominoes"), (4, "tetrominoes"), (4, "#.#"), (3, "#\n\n##\n#")] {
        let packing = packing(&format!("{}\n", "#".repeat(side)).repeat(side), pieces);
        let mut classes = BTreeSet::new();
        for solution in packing.solver().solutions().unwrap() {
            let image = |motion: usize| {
                let moved = |cell: &quadrille::tiling::Cell| {
                    let flip = |number: usize, bit: usize| {
                        if motion & bit > 0 { side - 1 - number } else { number }
                    };
                    let (row, column) = (flip(cell.row, 1), flip(cell.column, 2));
                    if motion & 4 > 0 { (column, row) } else { (row, column) }
                };
                BTreeSet::from_iter(
                    solution
                        .payloads()
                        .map(|laid| BTreeSet::from_iter(laid.cells().iter().map(moved))),
                )
            };
            classes.insert((0..8).map(image).min());
        }
        assert_eq!(packing.classes().unwrap().count().unwrap(), classes.len() as u64, "{pieces}");
    }
}

#[test]
fn pieces_are_placed_in_advance_and_constraints_added() {
    let strip = || Puzzle::new(rectangle(2, 4), Pieces::polyominoes(2)).copies(4);
    let packing = strip().place("I", [(1, 0), (0, 0)]).encode().unwrap();
    assert_eq!(packing.solver().count().unwrap(), 3);
    let mut builder = packing.to_builder();
    builder.primary([Item::Own(0)]);
    for (option, placement) in packing.problem().payloads().iter().enumerate() {
        if placement.cells().iter().all(|cell| cell.row == 0) {
            builder.amend(option).items([Item::Own(0)]);
        }
    }
    assert_eq!(builder.build().unwrap().solver().count().unwrap(), 2);
    assert!(
        strip().place("I", [(0, 0), (1, 1)]).encode().unwrap_err().to_string().contains("(1, 1)")
    );
    let twins = [Piece::new("A", rectangle(1, 1)), Piece::new("A", rectangle(1, 2))];
    assert!(Puzzle::new(rectangle(1, 3), twins.into_iter().collect()).encode().is_err());
}

#[test]
fn a_picture_reads_the_same_however_it_was_saved() {
    let plain = "##.\n.##\n---\n#..\n";
    let utf16 = |text: &str| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let saved: [Vec<u8>; 8] = [
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        format!("\u{feff}\n\n{plain}\n\n\u{1a}").into(),
        "    ab  \n     cd\t\n\n    -\n\n    e".into(),
        "\t##\n\t ##\n\t--\n\t#".into(),
        "e\u{301}\u{2b1b}\u{fe0f}\n\u{a0}\u{2588}\u{e9}\n-\n#".into(),
        b"\xe9\xe9\n.\xe9\xe9\n-\n\xe9".into(),
        utf16(plain),
    ];
    for bytes in saved {
        assert_eq!(Shape::read(&bytes[..]).unwrap(), plain.parse().unwrap(), "{bytes:?}");
    }
}

#[test]
fn a_doubtful_picture_is_refused_with_its_line() {
    let regions = [
        ("##\n\n##", 3),
        ("##\n\t#", 2),
        ("\n110\n110", 2),
        ("L\n#..\n###", 1),
        ("#\t#", 1),
        ("--\n##", 1),
        ("##\n--\n", 2),
        ("\n..\n", 2),
    ];
    for (text, line) in regions {
        assert_eq!(text.parse::<Shape>().unwrap_err().line(), Some(line), "{text:?}");
    }
    for (text, line) in [
        ("A: many\n#", 1),
        ("A: 3..1\n#", 1),
        ("A:\n#\nA:\n##", 3),
        ("A:\nB:\n#", 2),
        ("#\n\nB:", 3),
    ] {
        assert_eq!(text.parse::<Pieces>().unwrap_err().line(), Some(line), "{text:?}");
    }
}

#[test]
fn neighbours_differ_in_letter_and_in_colour() {
    let tiling =
        packing(&format!("{}\n", "#".repeat(20)).repeat(20), "dominoes").first().unwrap().unwrap();
    let (letters, svg) = (tiling.to_string().replace('\n', ""), tiling.svg());
    let fills: Vec<_> = svg
        .lines()
        .filter(|line| line.starts_with("<rect x"))
        .map(|line| line.split("fill").nth(1))
        .collect();
    let mut owners = [0; 400];
    for (owner, placement) in tiling.placements().iter().enumerate() {
        placement.cells().iter().for_each(|cell| owners[20 * cell.row + cell.column] = owner);
    }
    for (a, b) in (0..400)
        .flat_map(|a| [(a, a + 1), (a, a + 20)])
        .filter(|&(a, b)| b < 400 && (b % 20 > 0 || b > a + 1))
    {
        assert_eq!(letters.as_bytes()[a] == letters.as_bytes()[b], owners[a] == owners[b]);
        assert_eq!(fills[a] == fills[b], owners[a] == owners[b]);
    }
}

#[test]
fn an_obstacle_is_the_areas_or_a_colouring() {
    let why =
        |packing: &Packing| packing.explain(Settings::new()).unwrap().map(|why| why.to_string());
    let too_large = Puzzle::new(rectangle(8, 8), Pieces::pentominoes()).encode().unwrap();
    assert_eq!(
        why(&too_large).unwrap(),
        "The areas do not agree: the region has 64 cells, and the pieces have 60."
    );
    assert!(
        why(&packing("###", "dominoes")).unwrap().ends_with("no choice of the pieces has as many.")
    );
    assert_eq!(why(&packing("##", "dominoes")), None);
    let too_thin = Puzzle::new(rectangle(2, 30), Pieces::pentominoes()).encode().unwrap();
    assert_eq!(
        why(&too_thin).unwrap(),
        "These pieces fit nowhere in the region: V, T, F, W, Z, X."
    );
    let mutilated = packing(".###\n####\n####\n###.", "dominoes");
    let obstacle = mutilated.explain(Settings::new()).unwrap().unwrap();
    let reason = obstacle.explanation().unwrap();
    assert!(mutilated.problem().is_refuted_by(reason.weights().unwrap(), reason.modulus()));
    assert!(
        obstacle.to_string().ends_with(" .  1 -1  1\n 1 -1  1 -1\n-1  1 -1  1\n 1 -1  1  .")
            || obstacle.to_string().ends_with(" . -1  1 -1\n-1  1 -1  1\n 1 -1  1 -1\n-1  1 -1  .")
    );
}
