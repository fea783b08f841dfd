//! A region with something on each cell, as text and as SVG.

use std::fmt::Write;

use super::shape::{Cell, Shape};
use crate::svg::{Document, INK, escape};

/// The side of a cell, and the height of a line of the caption.
const SIDE: usize = 32;
const LINE: usize = 22;

/// The number of colours before they turn paler or darker.
pub(super) const HUES: usize = 12;

/// How one cell is drawn.
pub(super) struct Face {
    pub fill: String,
    pub label: String,
    /// A heavy line parts the cells of different groups.
    pub group: Option<usize>,
}

impl Face {
    pub fn plain() -> Face {
        Face { fill: "#eef1f2".into(), label: String::new(), group: None }
    }
}

/// A fill. Those with near numbers are far apart.
pub(super) fn hue(colour: usize) -> String {
    const FILLS: [u32; HUES] = [
        0xf28e6b, 0x6fb1e0, 0xf5d25f, 0x7cc48a, 0xc39bd9, 0x5fc9c4, 0xf2a7c3, 0xb5cf5c, 0x8f9be6,
        0xe0a458, 0xb8c4cc, 0xd9707f,
    ];
    let shade = 0x18 * (colour / HUES) as u32;
    let [_, channels @ ..] = FILLS[colour % HUES].to_be_bytes();
    let [red, green, blue] = channels.map(|channel| (u32::from(channel) + 256 - shade % 256) % 256);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The labels, by cell, in rows. A dot is no cell, and a line of dashes parts the layers.
pub(super) fn text(region: &Shape, labels: &[String], gap: &str) -> String {
    let width = labels.iter().fold(1, |most, label| label.chars().count().max(most));
    let [last_layer, last_row, last_column] = region.far_corner();
    let mut lines = Vec::new();
    for layer in 0..=last_layer {
        if layer > 0 {
            lines.push("-".repeat((last_column + 1) * (width + gap.len()) - gap.len()));
        }
        for row in 0..=last_row {
            let label = |column| {
                let label =
                    region.place(Cell { layer, row, column }).map_or(".", |place| &labels[place]);
                format!("{label:>width$}")
            };
            lines.push((0..=last_column).map(label).collect::<Vec<_>>().join(gap));
        }
    }
    lines.join("\n")
}

/// The faces, by cell, above the lines of a caption.
pub(super) fn document(region: &Shape, faces: &[Face], caption: &[String]) -> Document {
    let [last_layer, last_row, last_column] = region.far_corner();
    let stride = (last_column + 2) * SIDE;
    let grid = (last_layer + 1) * stride - SIDE;
    let width = caption.iter().fold(grid, |most, line| most.max(15 * line.chars().count() / 2));
    let mut squares = String::new();
    let mut labels = String::new();
    let mut borders = String::new();
    for (&cell, face) in region.cells().iter().zip(faces) {
        let x = (width - grid) / 2 + cell.layer * stride + cell.column * SIDE;
        let y = cell.row * SIDE;
        let _ = writeln!(
            squares,
            r#"<rect x="{x}" y="{y}" width="{SIDE}" height="{SIDE}" fill="{}"/>"#,
            face.fill
        );
        if !face.label.is_empty() {
            let x = x + SIDE / 2;
            let y = y + SIDE / 2 + 5;
            let label = escape(&face.label);
            let size = 14.min(52 / face.label.chars().count()).max(4);
            let _ = writeln!(labels, r#"<text x="{x}" y="{y}" font-size="{size}">{label}</text>"#);
        }
        // Each side: the way to the cell beyond it, where it starts, and which way it runs.
        for (down, right, (x, y), way) in [
            (-1, 0, (x, y), 'h'),
            (0, -1, (x, y), 'v'),
            (1, 0, (x, y + SIDE), 'h'),
            (0, 1, (x + SIDE, y), 'v'),
        ] {
            let beyond =
                cell.row.checked_add_signed(down).zip(cell.column.checked_add_signed(right));
            let beyond =
                beyond.and_then(|(row, column)| region.place(Cell { row, column, ..cell }));
            if beyond.is_none_or(|place| faces[place].group != face.group && down + right > 0) {
                let _ = write!(borders, "M{x} {y}{way}{SIDE}");
            }
        }
    }
    let mut height = (last_row + 1) * SIDE + if caption.is_empty() { 0 } else { LINE / 2 };
    for line in caption {
        height += LINE;
        let _ = writeln!(
            labels,
            r#"<text x="{}" y="{height}" font-size="14">{}</text>"#,
            width / 2,
            escape(line)
        );
    }
    let drawing = format!(
        "<g stroke=\"{INK}\" stroke-opacity=\"0.15\">\n{squares}</g>\n\
         <path d=\"{borders}\" stroke=\"{INK}\" stroke-width=\"2\" stroke-linecap=\"square\" fill=\"none\"/>\n\
         <g fill=\"{INK}\">\n{labels}</g>\n"
    );
    Document::new(&drawing, (width, height), None)
}
