//! The `quadrille` command: arguments, printing and a progress bar over the library.

mod answer;
mod arguments;
mod boards;
mod console;
mod cover;
mod echo;
mod emit;
mod estimate;
mod explanation;
mod failure;
mod flags;
mod graph;
mod input;
mod json;
mod knuth;
mod merge;
mod outlet;
mod overwrite;
mod pursuit;
mod search;
mod series;
mod stopping;
mod tile;
mod values;
mod watch;

use clap::Parser;
use quadrille::Engine;

use arguments::{Arguments, Command};
use failure::{Ending, Failure};

fn main() {
    failure::exit_on_panic();
    let Arguments { command, threads } = Arguments::parse();
    // With this signal caught, a write past `ulimit -f` is an error that can be reported.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    match run(command, threads).and_then(|ending| console::flush().map(|()| ending)) {
        Ok(ending) => ending.exit(),
        Err(failure) => console::fail(failure),
    }
}

fn run(command: Command, threads: Option<usize>) -> Result<Ending, Failure> {
    overwrite::check(&command)?;
    command.stoppable().map_or(Ok(()), |(limit, output)| watch::begin(limit, output.json))?;
    match command {
        Command::Cover(cover) => cover::run(&cover, threads),
        Command::Tile(tile) => tile::run(&tile, threads),
        Command::Question(question) => boards::run(&question, threads),
        Command::Pursuit { board, moves, pairing, output, .. } => {
            pursuit::run(moves.on(board), pairing, &output)
        }
        Command::Graph { place, output, run } => graph::run(&place, &output, &run, threads),
        Command::Merge { files, output } => merge::run(&files, &output),
        Command::Engines => {
            for engine in Engine::ALL {
                console::print(format_args!("{engine:14} {}", engine.description()))?;
            }
            Ok(Ending::Finished)
        }
    }
}
