//! What the versions of the encodings mean. Nothing else knows of the earlier ones.

mod clique_hook;
mod mirrored;

use super::Techniques;

/// The techniques of the version that a checkpoint names.
pub(super) fn techniques(version: u32) -> Techniques {
    match version {
        1 => Techniques {
            theorems: false,
            constructions: false,
            sizes_as_costs: false,
            frames_from: usize::MAX,
            detected_lines: false,
            exact_ranks: false,
            ..techniques(2)
        },
        2 => Techniques {
            bundles: false,
            few_sets: false,
            swept_minimal_sets: false,
            frames_from: 0,
            loose_frames_from: 0,
            most_classes: 16_000,
            clique_hook: Some(clique_hook::hook),
            colouring_search: Some(mirrored::search),
            ..Techniques::ALL
        },
        _ => Techniques::ALL,
    }
}
