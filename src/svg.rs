//! What all pictures share as SVG: the paper, the title, and sheets of several.

use std::fmt::Write;

pub(crate) const PAPER: &str = "#fdfcf8";
pub(crate) const INK: &str = "#1d2733";

/// The room around a drawing, and above it for a title.
pub(crate) const MARGIN: usize = 34;
const HEADING: usize = 30;

/// A whole document.
pub(crate) struct Document {
    width: usize,
    height: usize,
    pub text: String,
}

impl Document {
    /// Puts the elements of a drawing of some width and height on paper, under a title.
    pub fn new(
        drawing: &str,
        (inner_width, inner_height): (usize, usize),
        title: Option<&str>,
    ) -> Document {
        let top = MARGIN + title.map_or(0, |_| HEADING);
        // The font is the viewer's, so allow a generous width for each character.
        let title_width = title.map_or(0, |title| 10 * title.chars().count() + MARGIN);
        let width = title_width.max(inner_width + 2 * MARGIN);
        let height = top + inner_height + MARGIN;
        let mut text = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#
        );
        let title = title.map(escape);
        if let Some(title) = &title {
            let _ = write!(text, "\n<title>{title}</title>");
        }
        let _ = write!(
            text,
            "\n<rect width=\"{width}\" height=\"{height}\" rx=\"10\" fill=\"{PAPER}\"/>"
        );
        if let Some(title) = &title {
            let x = width / 2;
            let _ = write!(
                text,
                "\n<text x=\"{x}\" y=\"34\" font-size=\"17\" fill=\"{INK}\">{title}</text>"
            );
        }
        let left = (width - inner_width) / 2;
        let _ =
            write!(text, "\n<g transform=\"translate({left} {top})\">\n{drawing}</g>\n</svg>\n");
        Document { width, height, text }
    }
}

/// One document with the others in rows, about as many across as down.
pub(crate) fn sheet(documents: &[Document]) -> String {
    let width = documents.iter().fold(1, |most, document| document.width.max(most));
    let height = documents.iter().fold(1, |most, document| document.height.max(most));
    let across = documents.len().saturating_sub(1).isqrt() + 1;
    let wide = across * width;
    let high = documents.len().div_ceil(across).max(1) * height;
    let mut text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {wide} {high}">"#
    );
    for (number, document) in documents.iter().enumerate() {
        let x = number % across * width;
        let y = number / across * height;
        let _ = write!(text, "\n<g transform=\"translate({x} {y})\">\n{}</g>", document.text);
    }
    text + "\n</svg>\n"
}

/// Text as XML content. A character that XML forbids becomes a space.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
