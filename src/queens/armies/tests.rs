use super::cut::Cut;
use super::lines::{self, Line, Shades};
use super::{ainley, are_at_peace};
use crate::graph::{Board, Graph, Topology};
use crate::queens::question::Query;
use crate::random::Random;

const TOPOLOGIES: [Topology; 3] = [Topology::Flat, Topology::Cylinder, Topology::Torus];

fn lines_of(board: Board) -> Vec<Line> {
    lines::in_order(&Query::new(board.into(), None), board)
}

fn shades(lines: &[Line], armies: &[Option<usize>]) -> Shades {
    let mut shades = Shades::default();
    for (line, army) in lines.iter().zip(armies) {
        if let &Some(army) = army {
            shades.paint(army, line.family, line.places);
        }
    }
    shades
}

/// The sizes of the armies that a colouring of all the lines allows, from the squares of the lines.
fn sizes(board: Board, lines: &[Line], army_of: impl Fn(usize) -> usize) -> [usize; 2] {
    let mut seen = vec![0u8; board.squares()];
    for (number, line) in lines.iter().enumerate() {
        for &square in &line.squares {
            seen[square as usize] |= 1 << army_of(number);
        }
    }
    [1, 2].map(|only| seen.iter().filter(|&&seen| seen == only).count())
}

/// By the size of White's army: the largest of Black's, over all completions.
fn frontier(board: Board, lines: &[Line], armies: &[Option<usize>]) -> Vec<Option<usize>> {
    let open: Vec<_> = (0..lines.len()).filter(|&line| armies[line].is_none()).collect();
    let mut best = vec![None; board.squares() + 1];
    for completion in 0..1usize << open.len() {
        let chosen = |line| completion >> open.partition_point(|&other| other < line) & 1;
        let [white, black] =
            sizes(board, lines, |line| armies[line].unwrap_or_else(|| chosen(line)));
        for best in &mut best[..=white] {
            *best = Some(black).max(*best);
        }
    }
    best
}

#[test]
fn the_bound_never_cuts_off_a_completion() {
    let mut random = Random::new(1);
    let mut by_flow = 0;
    let mut with_open_rows = 0;
    for round in 0..240 {
        let board = Board::new(2 + random.below(4), 2 + random.below(5)).unwrap();
        let board = board.with_topology(TOPOLOGIES[round % 3]);
        let lines = lines_of(board);
        // Every pair of sizes has one bound for all the trials, so that each inherits a stale flow.
        let pairs = (0..=8).flat_map(|white| (0..=8).map(move |black| [white, black]));
        let mut cuts: Vec<_> = pairs.map(|sizes| (sizes, Cut::new(board, sizes))).collect();
        for _ in 0..4 {
            let mut armies: Vec<_> = lines.iter().map(|_| Some(random.below(2))).collect();
            let mut open: Vec<_> = (0..lines.len()).collect();
            open.retain(|&line| random.below(6) < if lines[line].is_straight() { 1 } else { 5 });
            for &line in open.iter().take(11) {
                armies[line] = None;
            }
            let shades = shades(&lines, &armies);
            let best = frontier(board, &lines, &armies);
            let hope = [0, 1].map(|army| sizes(board, &lines, |l| armies[l].unwrap_or(army))[army]);
            for &mut ([white, black], ref mut cut) in &mut cuts {
                let possible = best.get(white).is_some_and(|&best| best >= Some(black));
                let refuted = shades.is_refuted(board, cut);
                assert!(!(refuted && possible), "{board:?} {armies:?} {white} {black}");
                let plenty = white <= hope[0] && black <= hope[1];
                assert!(plenty || refuted, "{board:?} {armies:?} {white} {black}");
                if refuted && plenty {
                    by_flow += 1;
                    with_open_rows += usize::from(open.iter().any(|&l| lines[l].is_straight()));
                }
            }
        }
    }
    assert!(by_flow > 1000 && with_open_rows > 300, "{by_flow} {with_open_rows}");
}

/// Boards of every width, where completions are too many to try: no subset of the lines of a
/// colouring may refute the armies that the colouring has.
#[test]
fn the_bound_keeps_a_planted_solution() {
    let mut random = Random::new(2);
    for round in 0..186 {
        let side = 2 + round / 6;
        let rows = if round % 2 == 0 { side } else { 2 + random.below(31) };
        let board = Board::new(rows, side).unwrap().with_topology(TOPOLOGIES[round % 3]);
        let lines = lines_of(board);
        // Ainley's armies are nearly tight on a flat board. Elsewhere White keeps a small corner.
        let mut white = ainley::armies(board, true).swap_remove(0);
        white.truncate(if round % 3 == 0 { usize::MAX } else { 1 + side / 4 });
        let is_white = |line: &Line| line.squares.iter().any(|&v| white.contains(&(v as usize)));
        let planted: Vec<_> = lines.iter().map(|line| usize::from(!is_white(line))).collect();
        let [whites, blacks] = sizes(board, &lines, |line| planted[line]);
        let mut cut = Cut::new(board, [whites, blacks]);
        let mut beyond = Cut::new(board, [whites, blacks + 1]);
        for decided in 0..=lines.len() {
            let mut armies: Vec<_> = planted.iter().map(|&army| Some(army)).collect();
            armies[decided..].fill(None);
            let shades = shades(&lines, &armies);
            assert!(!shades.is_refuted(board, &mut cut), "{board:?} after {decided}");
            assert!(decided < lines.len() || shades.is_refuted(board, &mut beyond));
        }
    }
}

#[test]
fn ainley_fills_seven_parts_in_48() {
    for side in (1..=64).chain([300]) {
        let board = Board::square(side).unwrap();
        let armies = ainley::armies(board, true);
        assert!(are_at_peace(&Graph::from(board), &armies[0], &armies[1]), "{side}");
        let size = armies[0].len().min(armies[1].len());
        let area = 7 * side * side / 48;
        assert!(size >= area - if side <= 22 { 0 } else { side / 16 }, "{side}: {size}");
    }
}

#[test]
fn one_attack_breaks_the_peace_of_large_armies() {
    let board = Board::square(100).unwrap();
    let mut armies = ainley::armies(board, true);
    let deserter = armies[0].remove(0);
    armies[1].insert(0, deserter);
    assert!(!are_at_peace(&Graph::from(board), &armies[0], &armies[1]));
}
