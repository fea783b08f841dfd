//! Why there is no tiling, shown on the region.

use std::collections::BTreeMap;
use std::fmt;

use super::drawing::{self, Face};
use super::shape::Shape;
use super::solution::Item;
use crate::{Bounds, Explanation};

/// The most characters in a line of a caption.
const WIDTH: usize = 76;

/// Why a [`Puzzle`](super::Puzzle) has no tiling: the areas do not agree; or a piece fits nowhere; or a weight
/// for each cell, as in a colouring argument; or a few cells and pieces that cannot all be covered and used.
///
/// It displays as a few lines for a person, with the region.
#[derive(Clone, Debug)]
pub struct Obstacle<'p> {
    region: &'p Shape,
    explanation: Option<Explanation<'p, Item>>,
    /// By cell: its weight, or 1 if it is one of the few. It is empty if words say it all.
    marks: Vec<i64>,
    has_weights: bool,
    sentences: Vec<String>,
}

impl<'p> Obstacle<'p> {
    /// The obstacle, if no numbers of copies of some sizes of piece add up to the region's.
    pub(super) fn of_areas(region: &'p Shape, pieces: &[(usize, Bounds)]) -> Option<Self> {
        let area = region.cells().len();
        if can_add_up(area, pieces) {
            return None;
        }
        let total = |copies: fn(Bounds) -> Option<usize>| {
            pieces.iter().try_fold(0usize, |sum, &(size, bounds)| {
                sum.checked_add(size.checked_mul(copies(bounds)?)?)
            })
        };
        let sentence = match (total(|bounds| Some(bounds.lower())), total(Bounds::upper)) {
            (Some(least), Some(most)) if least == most => format!("the pieces have {most}"),
            (_, Some(most)) if most < area => format!("the pieces have at most {most}"),
            (Some(least), _) if least > area => format!("the pieces have at least {least}"),
            _ => "no choice of the pieces has as many".into(),
        };
        let sentence =
            format!("The areas do not agree: the region has {area} cells, and {sentence}.");
        Some(Obstacle::in_words(region, sentence))
    }

    /// The obstacle, if there are any such pieces.
    pub(super) fn of_misfits(region: &'p Shape, names: &[&str]) -> Option<Self> {
        let names: Vec<_> = names.iter().map(|name| name.escape_debug().to_string()).collect();
        let sentence = format!("These pieces fit nowhere in the region: {}.", names.join(", "));
        (!names.is_empty()).then(|| Obstacle::in_words(region, sentence))
    }

    fn in_words(region: &'p Shape, sentence: String) -> Self {
        let sentences = vec![sentence];
        Obstacle { region, explanation: None, marks: Vec::new(), has_weights: false, sentences }
    }

    pub(super) fn of(region: &'p Shape, why: Explanation<'p, Item>) -> Self {
        let has_weights = why.weights().is_some();
        let weights: Vec<(&Item, i64)> = match why.weights() {
            Some(weights) => weights.collect(),
            None => why.items().iter().map(|&item| (item, 1)).collect(),
        };
        let mut marks = vec![0; region.cells().len()];
        let mut others = BTreeMap::<i64, Vec<String>>::new();
        for (item, weight) in weights {
            match item {
                Item::Cell(cell) => {
                    if let Some(place) = region.place(*cell) {
                        marks[place] = weight;
                    }
                }
                Item::Piece(name) => {
                    others.entry(weight).or_default().push(name.escape_debug().to_string())
                }
                other => others.entry(weight).or_default().push(other.to_string()),
            }
        }
        let mut sentences = Vec::new();
        if has_weights {
            let total: i128 = marks.iter().map(|&weight| i128::from(weight)).sum();
            let with = if others.is_empty() { "" } else { ", with the piece's own weight," };
            let (rule, end) = match why.modulus() {
                Some(modulus) => (format!("a multiple of {modulus}"), "do not"),
                None => ("0 or more".into(), "add up to less than 0"),
            };
            sentences.push(format!(
                "Wherever a piece lies, the weights of its cells{with} add up to {rule}."
            ));
            sentences.push(if others.is_empty() {
                format!("Those of the whole region add up to {total}.")
            } else {
                format!(
                    "Those of the whole region, which come to {total}, and of all the pieces {end}."
                )
            });
            for (weight, names) in others.iter().rev() {
                sentences.push(format!("Pieces of weight {weight}: {}.", names.join(", ")));
            }
        } else {
            let placed =
                if why.given().is_empty() { "" } else { ", beside what is placed in advance" };
            sentences.push(format!("No choice of pieces covers all the cells marked X{placed}."));
            sentences.extend(
                others
                    .values()
                    .map(|names| format!("That is, none that uses these: {}.", names.join(", "))),
            );
        }
        Obstacle { region, explanation: Some(why), marks, has_weights, sentences }
    }

    /// The weights or the core, unless the areas do not agree or a piece fits nowhere.
    pub fn explanation(&self) -> Option<&Explanation<'p, Item>> {
        self.explanation.as_ref()
    }

    /// An SVG document of the region, with a colour for each weight, and the reason below.
    pub fn svg(&self) -> String {
        let mut kinds = self.marks.clone();
        kinds.sort_unstable();
        kinds.dedup();
        let face = |place: usize| match self.marks.get(place) {
            Some(0) if self.has_weights => Face { label: "0".into(), ..Face::plain() },
            None | Some(0) => Face::plain(),
            Some(mark) => Face {
                fill: drawing::hue(kinds.partition_point(|kind| kind < mark)),
                label: self.label(*mark),
                group: None,
            },
        };
        let faces: Vec<Face> = (0..self.region.cells().len()).map(face).collect();
        let mut caption: Vec<String> = Vec::new();
        for sentence in &self.sentences {
            caption.push(String::new());
            for word in sentence.split_inclusive(' ') {
                match caption.last_mut().filter(|line| line.len() + word.len() <= WIDTH) {
                    Some(line) => line.push_str(word),
                    None => caption.push(word.into()),
                }
            }
        }
        drawing::document(self.region, &faces, &caption).text
    }

    fn label(&self, mark: i64) -> String {
        match mark {
            _ if self.has_weights => mark.to_string(),
            0 => "_".into(),
            _ => "X".into(),
        }
    }
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentences.join("\n"))?;
        if self.marks.is_empty() {
            return Ok(());
        }
        let labels: Vec<String> = self.marks.iter().map(|&mark| self.label(mark)).collect();
        write!(
            f,
            "\n{}",
            drawing::text(self.region, &labels, if self.has_weights { " " } else { "" })
        )
    }
}

/// Whether some numbers of copies, each within its bounds, have this area in all.
fn can_add_up(area: usize, pieces: &[(usize, Bounds)]) -> bool {
    let least = pieces.iter().map(|&(size, copies)| size.saturating_mul(copies.lower()));
    let Some(rest) = area.checked_sub(least.fold(0, usize::saturating_add)) else { return false };
    // By area: the spare copies of the piece in hand that are left on reaching it.
    let mut spare: Vec<Option<usize>> = vec![None; rest + 1];
    spare[0] = Some(0);
    for &(size, copies) in pieces {
        let more = copies.upper().map_or(rest, |most| most - copies.lower());
        for sum in 0..=rest {
            spare[sum] = match spare[sum] {
                Some(_) => Some(more),
                None => sum.checked_sub(size).and_then(|before| spare[before]?.checked_sub(1)),
            };
        }
    }
    spare[rest].is_some()
}
