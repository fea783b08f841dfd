//! Pictures as SVG: a board as a grid, and any other graph on a circle.

use std::f64::consts::TAU;
use std::fmt::{self, Formatter};

use super::shapes::{BASE, hue, outline};
use super::{Mark, Picture, Style};
use crate::graph::Board;
use crate::graph::board::column_name;
use crate::svg::{Document, INK, PAPER};

/// The side of a square. The outlines of the pieces are drawn for it.
const CELL: usize = 48;
/// The radius of a vertex on the circle.
const DISC: f64 = 15.0;

const FAINT: &str = "#66727f";
const LIGHT: &str = "#eef1f2";
const DARK: &str = "#a9bfd0";
const ACCENT: &str = "#0b5c94";
const ALERT: &str = "#f5b342";

pub(super) fn document(picture: &Picture) -> Document {
    let radius = (picture.marks.len() as f64 * 2.8 * DISC / TAU).max(130.0);
    let size = match picture.graph.board() {
        Some(board) => (board.columns() * CELL, board.rows() * CELL),
        None => (2 * (radius + DISC) as usize, 2 * (radius + DISC) as usize),
    };
    Document::new(&Drawing { picture, radius }.to_string(), size, picture.title.as_deref())
}

/// Displays the elements of a picture. A graph's circle has this radius.
struct Drawing<'a> {
    picture: &'a Picture,
    radius: f64,
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.picture.graph.board() {
            Some(board) => grid(f, self.picture, board),
            None => circle(f, self.picture, self.radius),
        }
    }
}

type Point = (f64, f64);

fn grid(f: &mut Formatter<'_>, picture: &Picture, board: Board) -> fmt::Result {
    let corner = |vertex| {
        let (row, column) = board.split(vertex);
        (column * CELL, (board.rows() - 1 - row) * CELL)
    };
    let centre = |vertex| {
        let (x, y) = corner(vertex);
        ((x + CELL / 2) as f64, (y + CELL / 2) as f64)
    };
    let seams = match picture.style {
        Style::Colouring => format!(r#"stroke="{PAPER}" stroke-width="1.5""#),
        _ => r#"shape-rendering="crispEdges""#.to_owned(),
    };
    writeln!(f, "<g {seams}>")?;
    for (vertex, &mark) in picture.marks.iter().enumerate() {
        let (x, y) = corner(vertex);
        let (row, column) = board.split(vertex);
        let fill = match mark {
            Mark::Colour(colour) => &hue(colour).0,
            Mark::Unattacked => ALERT,
            _ if picture.style == Style::Colouring => PAPER,
            _ if (row + column) % 2 == 0 => DARK,
            _ => LIGHT,
        };
        writeln!(f, r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}"/>"#)?;
    }
    writeln!(f, "</g>")?;
    frame(f, board)?;
    route(f, picture, centre)?;
    for (vertex, &mark) in picture.marks.iter().enumerate() {
        let at = centre(vertex);
        match mark {
            Mark::Empty => {}
            Mark::Piece | Mark::Black => piece(f, board, corner(vertex), INK, PAPER)?,
            Mark::White => piece(f, board, corner(vertex), PAPER, INK)?,
            Mark::Attacked => disc(f, at, 3.0, FAINT, "none")?,
            Mark::Unattacked => disc(f, at, 9.0, "none", INK)?,
            Mark::Colour(colour) => label(f, at, 19, ink_on(hue(colour).1), colour + 1)?,
            Mark::Stop(place) => {
                disc(f, at, 14.0, if place == 0 { ACCENT } else { PAPER }, ACCENT)?;
                label(f, at, number_size(place + 1), ink_on(place == 0), place + 1)?;
            }
        }
    }
    Ok(())
}

/// The coordinates and the border, which is dashed where it is joined to the opposite edge.
fn frame(f: &mut Formatter<'_>, board: Board) -> fmt::Result {
    let width = board.columns() * CELL;
    let height = board.rows() * CELL;
    let (vertically, horizontally) = board.wraps();
    for (sides, wraps) in [
        (format!("M0 0H{width}M0 {height}H{width}"), vertically),
        (format!("M0 0V{height}M{width} 0V{height}"), horizontally),
    ] {
        let dashes = if wraps { r#" stroke-dasharray="4 8""# } else { "" };
        writeln!(
            f,
            r#"<path d="{sides}" stroke="{INK}" stroke-width="2" stroke-linecap="square"{dashes}/>"#
        )?;
    }
    for row in 0..board.rows() {
        label(f, (-17.0, (height - row * CELL - CELL / 2) as f64), 13, FAINT, row + 1)?;
    }
    for column in 0..board.columns() {
        let at = ((column * CELL + CELL / 2) as f64, (height + 16) as f64);
        label(f, at, 13, FAINT, column_name(column))?;
    }
    Ok(())
}

fn circle(f: &mut Formatter<'_>, picture: &Picture, radius: f64) -> fmt::Result {
    // Clockwise from the top.
    let centre = |vertex: usize| {
        let (sin, cos) = (TAU * vertex as f64 / picture.marks.len() as f64).sin_cos();
        (DISC + radius * (1.0 + sin), DISC + radius * (1.0 - cos))
    };
    writeln!(f, r#"<g stroke="{DARK}" stroke-width="1.3">"#)?;
    for (u, v) in picture.graph.edges() {
        let (x1, y1) = centre(u);
        let (x2, y2) = centre(v);
        writeln!(f, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"/>"#)?;
    }
    writeln!(f, "</g>")?;
    route(f, picture, centre)?;
    for (vertex, &mark) in picture.marks.iter().enumerate() {
        let at = centre(vertex);
        let (fill, stroke, dark) = match mark {
            Mark::Empty | Mark::Attacked => (LIGHT.to_owned(), DARK, false),
            Mark::Unattacked => (ALERT.to_owned(), INK, false),
            Mark::Piece | Mark::Black => (INK.to_owned(), INK, true),
            Mark::White => (PAPER.to_owned(), INK, false),
            Mark::Colour(colour) => (hue(colour).0, INK, hue(colour).1),
            Mark::Stop(_) => (PAPER.to_owned(), ACCENT, false),
        };
        disc(f, at, DISC, &fill, stroke)?;
        label(f, at, number_size(vertex + 1), ink_on(dark), vertex + 1)?;
        // The disc holds the vertex's number, so its colour's goes just outside the circle.
        if let Mark::Colour(colour) = mark {
            let outward = |from: f64| from + (from - DISC - radius) * (DISC + 14.0) / radius;
            label(f, (outward(at.0), outward(at.1)), 11, FAINT, format!("c{}", colour + 1))?;
        }
    }
    Ok(())
}

fn route(f: &mut Formatter<'_>, picture: &Picture, centre: impl Fn(usize) -> Point) -> fmt::Result {
    let stops = picture.stops();
    if stops.len() < 2 {
        return Ok(());
    }
    write!(
        f,
        r#"<polyline fill="none" stroke="{ACCENT}" stroke-width="3" stroke-linejoin="round" points=""#
    )?;
    for (x, y) in stops.into_iter().map(centre) {
        write!(f, "{x:.1},{y:.1} ")?;
    }
    writeln!(f, r#""/>"#)
}

fn piece(
    f: &mut Formatter<'_>,
    board: Board,
    (x, y): (usize, usize),
    fill: &str,
    detail: &str,
) -> fmt::Result {
    writeln!(
        f,
        r#"<g transform="translate({x} {y})" fill="{fill}" color="{detail}" stroke="{INK}" stroke-width="1.4" stroke-linejoin="round" stroke-linecap="round">{}{BASE}</g>"#,
        outline(board.piece())
    )
}

fn disc(f: &mut Formatter<'_>, (x, y): Point, r: f64, fill: &str, stroke: &str) -> fmt::Result {
    writeln!(
        f,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{r}" fill="{fill}" stroke="{stroke}" stroke-width="2"/>"#
    )
}

/// Text centred on a point. Not every viewer honours `dominant-baseline`, so the baseline is moved.
fn label(
    f: &mut Formatter<'_>,
    (x, y): Point,
    size: u32,
    fill: &str,
    text: impl fmt::Display,
) -> fmt::Result {
    let y = y + 0.36 * f64::from(size);
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{fill}">{text}</text>"#)
}

/// The size of type at which a positive number fits in a disc.
fn number_size(number: usize) -> u32 {
    (38 / (number.ilog10() + 1)).min(13)
}

fn ink_on(dark: bool) -> &'static str {
    if dark { PAPER } else { INK }
}
