//! Keeping a picture or a proof from being written over a file that the command needs.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::arguments::Command;
use crate::failure::Failure;
use crate::flags::{Flags, Output};

/// The output, the inputs, the checkpoint and the stem of a proof.
type Files<'f> = (&'f Output, &'f [PathBuf], &'f Option<PathBuf>, &'f Option<PathBuf>);

/// Systems give up on a chain of symbolic links at about this length.
const MOST_LINKS: usize = 40;

/// Refuses an `--svg` or a `--proof` that is the input or a checkpoint, by whatever name.
pub fn check(command: &Command) -> Result<(), Failure> {
    fn of<'f>(flags: &'f Flags, inputs: &'f [PathBuf]) -> Files<'f> {
        (&flags.output, inputs, &flags.run.checkpoint, &flags.action.proof)
    }
    let pictures;
    let (output, inputs, checkpoint, proof) = match command {
        Command::Tile(tile) => {
            pictures = [tile.region.clone(), tile.pieces.clone()];
            of(&tile.flags, &pictures)
        }
        Command::Cover(cover) => of(&cover.flags, std::slice::from_ref(&cover.file)),
        Command::Question(question) => {
            of(&question.asked().flags, question.asked().place.graph.as_slice())
        }
        Command::Graph { place, output, run } => {
            (output, place.graph.as_slice(), &run.checkpoint, &None)
        }
        Command::Merge { files, output } => (output, &files[..], &None, &None),
        Command::Pursuit { .. } | Command::Engines => return Ok(()),
    };
    let mut written = Vec::new();
    for (stem, ending) in proof.iter().flat_map(|stem| [(stem, ".opb"), (stem, ".pbp")]) {
        let mut name = stem.clone().into_os_string();
        name.push(ending);
        written.push((PathBuf::from(name), "--proof"));
    }
    written.extend(output.svg.clone().map(|svg| (svg, "--svg")));
    for (number, (path, flag)) in written.iter().enumerate() {
        let is_it = |other: &PathBuf| is_same_file(path, other) || place(path) == place(other);
        let victim = if inputs.iter().any(|input| is_same_file(path, input)) {
            "input"
        } else if checkpoint.iter().any(is_it) {
            "checkpoint"
        } else if written[..number].iter().any(|(earlier, _)| is_it(earlier)) {
            "proof"
        } else {
            continue;
        };
        return Err(Failure::Input(format!(
            "{}: {flag} would overwrite the {victim}",
            path.display()
        )));
    }
    Ok(())
}

fn is_same_file(path: &Path, other: &Path) -> bool {
    // To open a pipe is to wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let other = if other == Path::new("-") { Handle::stdin().ok() } else { open(other) };
    other.is_some() && open(path) == other
}

/// Where a file would be made, if it does not exist yet.
fn place(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(Path::new(".").join(path)), follow);
    let end = chain.take(MOST_LINKS).last().unwrap_or_default();
    let folder = end.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(end.file_name()).map(|(folder, name)| folder.join(name)).unwrap_or(end)
}
