//! `pursuit`: the winner, and a game under best play.

use quadrille::graph::{Board, Picture};
use quadrille::queens::{Position, Pursuit, Side};
use xxhash_rust::xxh3::xxh3_128;

use crate::answer::Drawing;
use crate::console::{print, print_json};
use crate::failure::{Ending, Failure};
use crate::flags::Output;
use crate::json::{self, Object};
use crate::{echo, watch};

const PAIRING: &str = "each move is to a square a knight's move from Black's, towards a1";
const NO_PAIRING: &str = "the pairing strategy is for queens on a flat square board, from 3x3 on";

/// White's and Black's moves in turn, with White following the pairing strategy. Black always goes to its
/// first square, which leaves it the most room.
fn pairing_line(board: Board) -> Result<Vec<usize>, Failure> {
    let mut position = Position::start(board);
    let mut line = Vec::new();
    loop {
        let square = match position.turn() {
            Side::White => {
                Pursuit::pairing_move(board, position).ok_or(Failure::input(NO_PAIRING))?
            }
            _ => match position.moves(board).map_err(Failure::input)?.first() {
                Some(&square) => square,
                None => return Ok(line),
            },
        };
        line.push(square);
        position = position.after(square);
    }
}

pub fn run(board: Board, is_pairing: bool, output: &Output) -> Result<Ending, Failure> {
    let start = Position::start(board);
    let (line, winner) = if is_pairing {
        (pairing_line(board)?, Some(Side::White))
    } else {
        let game = Pursuit::new(board).map_err(Failure::input)?;
        (game.line(start).map_err(Failure::input)?, game.winner())
    };
    watch::attend();
    let end = line.iter().copied().fold(start, Position::after);
    let picture = Picture::armies(board, &[end.white()], &[end.black()])?;
    let verdict = match (winner, line.len()) {
        (None, _) => "A draw: best play never ends".into(),
        (_, plies) if is_pairing => {
            format!("White wins this game in {plies} plies by pairing: {PAIRING}")
        }
        (Some(Side::White), 1) => "White wins in 1 ply".into(),
        (Some(Side::White), plies) => format!("White wins in {plies} plies"),
        (Some(_), plies) => format!("Black wins in {plies} plies"),
    };
    if output.json {
        // Each side's squares in order, from its corner.
        let route = |corner, side| {
            [corner].into_iter().chain(line.iter().copied().skip(side).step_by(2)).collect()
        };
        let routes = [route(start.white(), 0), route(start.black(), 1)];
        let subject = format!("pursuit on {}", board.description());
        let plies = winner.map(|_| line.len() as i64);
        let answer = Object::new(true, plies, 0.into(), Some(xxh3_128(subject.as_bytes())))
            .with("winner", winner.map(|side| side.to_string()))
            .with(
                "question",
                echo::on_board("pursuit", board).maybe("pairing", is_pairing.then_some(true)),
            )
            .with("solution", plies.map(|_| json::groups(Some(board), &routes)));
        print_json(&answer)?;
    } else {
        for (turn, squares) in (1..).zip(line.chunks(2)) {
            let names: Vec<_> = squares.iter().filter_map(|&square| board.name(square)).collect();
            print(format_args!("{turn}. {}", names.join(" ")))?;
        }
        print(format_args!("{picture}\n{verdict}."))?;
    }
    let title = verdict.split(':').next().filter(|_| is_pairing).unwrap_or(&verdict);
    Drawing::new(output, || Some(picture.with_title(title).svg())).save()?;
    Ok(Ending::Finished)
}
