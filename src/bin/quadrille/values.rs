//! Reading the values of flags, and writing quantities for people.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use quadrille::graph::{Board, Piece};
use quadrille::{Bounds, Engine, limits};

const PIECES: [(&str, Piece); 5] = [
    ("queen", Piece::Queen),
    ("king", Piece::King),
    ("rook", Piece::Rook),
    ("bishop", Piece::Bishop),
    ("knight", Piece::Knight),
];

pub const ANSWERS: [(&str, bool); 2] = [("yes", true), ("no", false)];

/// What a name stands for in a table.
fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// A parser for the names in a table.
pub fn one_of<T: Copy + Send + Sync>(
    table: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|entry| entry.0))
        .try_map(|name| look_up(table, &name).ok_or("unknown name"))
}

pub fn engine(name: &str) -> Result<Engine, String> {
    let names: Vec<_> = Engine::ALL.iter().map(|engine| engine.name()).collect();
    let place = names.iter().position(|&known| known == name.trim());
    place
        .map(|place| Engine::ALL[place])
        .ok_or_else(|| format!("give some of {}", names.join(", ")))
}

/// One board, or each square board from one side to another.
#[derive(Clone, Copy)]
pub enum Boards {
    One(Board),
    Range(usize, usize),
}

pub fn boards(text: &str) -> Result<Boards, String> {
    let board = |text: &str| text.parse::<Board>().map_err(|error| error.to_string());
    let Some((first, last)) = text.split_once("..") else { return board(text).map(Boards::One) };
    let side = |text: &str| {
        board(text).map(|board| (board.rows() == board.columns()).then_some(board.rows()))
    };
    match (side(first)?, side(last.strip_prefix('=').unwrap_or(last))?) {
        (Some(first), Some(last)) if first <= last => Ok(Boards::Range(first, last)),
        _ => Err("a range goes from a smaller square board to a larger, as in 4..12".into()),
    }
}

/// A piece, with its legs if it is a leaper.
#[derive(Clone, Copy)]
pub struct Mover(Board);

impl Mover {
    pub fn on(self, board: Board) -> Board {
        let leaper = self.0.leap().and_then(|(short, long)| board.with_leaper(short, long).ok());
        leaper.unwrap_or(board.with_piece(self.0.piece()))
    }
}

/// Reads `knight` or `1,3`.
pub fn piece(text: &str) -> Result<Mover, String> {
    let board = Board::square(1).map_err(|error| error.to_string())?;
    let legs =
        text.split_once(',').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
    match (look_up(&PIECES, text), legs) {
        (Some(piece), _) => Ok(Mover(board.with_piece(piece))),
        (_, Some((one, other))) => {
            board.with_leaper(one, other).map(Mover).map_err(|error| error.to_string())
        }
        _ => {
            Err("give queen, king, rook, bishop, knight, or a leaper's two legs, as in 1,3".into())
        }
    }
}

#[derive(Clone, Copy)]
pub struct Shard {
    pub part: usize,
    pub parts: usize,
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    let shard = numbers.map(|(part, parts)| Shard { part, parts });
    let shard = shard.filter(|shard| (1..=shard.parts).contains(&shard.part));
    shard.ok_or("write I/N for part I of N, with I from 1 to N, as in 3/16")
}

/// A parser for the name of a file that is to be written.
pub fn file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if path.as_os_str() == "-" {
            Err("name a file: standard output is for the results")
        } else {
            Ok(path)
        }
    })
}

pub fn option(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "options are numbered from 0, as in 3,17")
}

/// Reads `2`, `1:3` or `2:`.
pub fn bounds(text: &str) -> Result<Bounds, &'static str> {
    let (lower, upper) = text.split_once(':').unwrap_or((text, text));
    match (lower.parse::<usize>(), upper.parse()) {
        (Ok(lower), Ok(upper)) if lower <= upper => Ok((lower..=upper).into()),
        (Ok(lower), _) if upper.is_empty() => Ok((lower..).into()),
        _ => Err("give a number or a range, as in 2, 1:3 or 2:"),
    }
}

pub fn copies(text: &str) -> Result<Bounds, &'static str> {
    quadrille::tiling::Piece::parse_copies(text)
        .ok_or("give a number, a range such as 0..1, or any")
}

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=limits::THREADS).contains(threads));
    threads.ok_or_else(|| format!("give a number from 1 to {}", limits::THREADS))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds >= 0.0);
    let duration = seconds.map(|s| Duration::try_from_secs_f64(s).unwrap_or(Duration::MAX));
    duration.ok_or("give a number of seconds, such as 90 or 0.5")
}

/// Reads `0.01` or `1%`.
pub fn fraction(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let fraction = number.trim().parse().ok().map(|number: f64| number / whole);
    fraction
        .filter(|fraction| (0.0..=1.0).contains(fraction))
        .ok_or("give a fraction from 0 to 1, such as 0.01 or 1%")
}

/// Reads `4096`, `512M`, `1.5G` or `2GiB`. All units are powers of 1024.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&prefix| prefix == unit);
    let number = number.trim().parse().ok().filter(|number: &f64| *number >= 0.0);
    let bytes = number.zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes.map(|bytes| bytes as usize).ok_or("give a size, such as 512M or 4G")
}

/// A whole number, in full if it is short.
pub fn rounded(number: f64) -> String {
    if number < 1e7 { format!("{number:.0}") } else { format!("{number:.2e}") }
}

/// A time, in the largest unit of which it has two.
pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let unit = units.into_iter().find(|unit| seconds >= 2.0 * unit.0);
    let (length, name) = unit.unwrap_or(if seconds < 0.1 { (0.001, "ms") } else { (1.0, "s") });
    match seconds / length {
        number @ ..10.0 => format!("{number:.1} {name}"),
        number => format!("{} {name}", rounded(number)),
    }
}

/// A number of things, such as `1 queen` or `5 queens`.
pub fn several(number: impl fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A vertex as the user names it: a square, or its number in a graph's file.
pub fn vertex(board: Option<Board>, vertex: usize) -> String {
    board.and_then(|board| board.name(vertex)).unwrap_or_else(|| (vertex + 1).to_string())
}

/// The value of a subcommand's solution in words, such as `5 queens`.
pub fn words(subcommand: &str, board: Option<Board>, value: i64) -> String {
    let piece = board.map_or("piece".into(), |board| board.piece().to_string());
    match subcommand {
        "cover" => format!("cost {value}"),
        "colour" => several(value, "colour"),
        "armies" => format!("an army of {}", several(value, &piece)),
        "unattacked" => format!("{value} unattacked"),
        "boundary" => format!("a boundary of {value}"),
        _ => several(value, &piece),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_powers_of_1024() {
        let sizes = [("0", 0), ("100B", 100), ("2k", 2048), ("512M", 512 << 20)];
        for (text, size) in sizes.into_iter().chain([("1.5G", 3 << 29), ("1 GiB", 1 << 30)]) {
            assert_eq!(bytes(text), Ok(size), "{text}");
        }
        for text in ["", "M", "-1G", "5X", "1e9", "nan", "1MM", "１M"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_written_in_a_fitting_unit() {
        let written = [0.002, 1.25, 119.0, 600.0, 9000.0, 1e6, 1e20].map(duration);
        let expected = ["2.0 ms", "1.2 s", "119 s", "10 min", "2.5 h", "12 days", "3.17e12 years"];
        assert_eq!(written, expected);
    }
}
