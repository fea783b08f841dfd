//! Keeping a picture from being written over a file that the command needs.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::arguments::{Command, Cover};
use crate::failure::Failure;

/// Systems give up on a chain of symbolic links at about this length.
const MOST_LINKS: usize = 40;

/// Refuses an `--svg` that is the input or a checkpoint, by whatever name.
pub fn check(command: &Command) -> Result<(), Failure> {
    let (output, inputs, checkpoint) = match command {
        Command::Cover(Cover { flags, .. }) => (&flags.output, &[][..], &flags.run.checkpoint),
        Command::Question(question) => {
            let asked = question.asked();
            (&asked.flags.output, asked.place.graph.as_slice(), &asked.flags.run.checkpoint)
        }
        Command::Graph { place, output, run } => (output, place.graph.as_slice(), &run.checkpoint),
        Command::Merge { files, output } => (output, &files[..], &None),
        Command::Pursuit { .. } | Command::Engines => return Ok(()),
    };
    let Some(svg) = &output.svg else { return Ok(()) };
    let victim = if inputs.iter().any(|input| is_same_file(svg, input)) {
        "input"
    } else if checkpoint.iter().any(|path| is_same_file(svg, path) || place(svg) == place(path)) {
        "checkpoint"
    } else {
        return Ok(());
    };
    Err(Failure::Input(format!("{}: --svg would overwrite the {victim}", svg.display())))
}

fn is_same_file(svg: &Path, other: &Path) -> bool {
    // To open a pipe is to wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let other = if other == Path::new("-") { Handle::stdin().ok() } else { open(other) };
    other.is_some() && open(svg) == other
}

/// Where a file would be made, if it does not exist yet.
fn place(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(Path::new(".").join(path)), follow);
    let end = chain.take(MOST_LINKS).last().unwrap_or_default();
    let folder = end.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(end.file_name()).map(|(folder, name)| folder.join(name)).unwrap_or(end)
}
