//! Pictures as plain text.

use std::fmt;

use super::{Mark, Picture, Style};
use crate::graph::board::column_name;
use crate::graph::{Board, Piece};

/// A diagram with chess coordinates or, for a graph that is not a board, a line for each group of
/// vertices, which are numbered from 1. No line break follows the last line.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.graph.board() {
            Some(board) => diagram(f, board, &self.marks),
            None => f.write_str(&lists(self).join("\n")),
        }
    }
}

fn diagram(f: &mut fmt::Formatter<'_>, board: Board, marks: &[Mark]) -> fmt::Result {
    let symbols = marks.iter().map(|&mark| symbol(mark, board.piece()).len());
    let width = symbols.fold(column_name(board.columns() - 1).len(), usize::max);
    let margin = board.rows().to_string().len();
    for (row, marks) in marks.chunks(board.columns()).enumerate().rev() {
        write!(f, "{:>margin$}", row + 1)?;
        for &mark in marks {
            write!(f, " {:>width$}", symbol(mark, board.piece()))?;
        }
        writeln!(f)?;
    }
    write!(f, "{:margin$}", "")?;
    for column in 0..board.columns() {
        write!(f, " {:>width$}", column_name(column))?;
    }
    Ok(())
}

fn symbol(mark: Mark, piece: Piece) -> String {
    let letter = match piece {
        Piece::Queen => "Q",
        Piece::King => "K",
        Piece::Rook => "R",
        Piece::Bishop => "B",
        Piece::Knight => "N",
        Piece::Leaper => "L",
    };
    match mark {
        Mark::Empty | Mark::Attacked => ".".to_owned(),
        Mark::Unattacked => "o".to_owned(),
        Mark::Piece | Mark::White => letter.to_owned(),
        Mark::Black => letter.to_lowercase(),
        Mark::Colour(number) | Mark::Stop(number) => (number + 1).to_string(),
    }
}

fn lists(picture: &Picture) -> Vec<String> {
    let marked = |mark| (0..picture.marks.len()).filter(move |&v| picture.marks[v] == mark);
    // A line for the vertices that were left out, if there are any.
    let rest = |label, mark| picture.marks.contains(&mark).then(|| list(label, marked(mark)));
    match picture.style {
        Style::Pieces => {
            let chosen = list("chosen", marked(Mark::Piece));
            [chosen].into_iter().chain(rest("unattacked", Mark::Unattacked)).collect()
        }
        Style::Armies => {
            vec![list("white", marked(Mark::White)), list("black", marked(Mark::Black))]
        }
        Style::Colouring => {
            let coloured = picture.sorted_by(|mark| match mark {
                Mark::Colour(colour) => Some(colour),
                _ => None,
            });
            (coloured.chunk_by(|a, b| a.0 == b.0))
                .map(|class| list(&format!("colour {}", class[0].0 + 1), class.iter().map(|c| c.1)))
                .chain(rest("no colour", Mark::Empty))
                .collect()
        }
        Style::Route { closed } => {
            vec![list(if closed { "cycle" } else { "path" }, picture.stops())]
        }
    }
}

fn list(label: &str, vertices: impl IntoIterator<Item = usize>) -> String {
    let numbers: Vec<_> = vertices.into_iter().map(|vertex| (vertex + 1).to_string()).collect();
    format!("{label}: {}", if numbers.is_empty() { "none".to_owned() } else { numbers.join(" ") })
}
