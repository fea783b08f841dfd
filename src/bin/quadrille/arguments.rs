//! The subcommands, and the flags that are their own.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use quadrille::Bounds;
use quadrille::graph::Board;

use crate::flags::{Flags, Moves, Output, Place, Run};
use crate::values::{self, ANSWERS, one_of};

const EPILOGUE: &str = "\
Examples:
  quadrille dominate 8 --count        the least dominating sets of queens: 4860
  quadrille independent 8 --all       every solution of the eight queens puzzle
  quadrille tile 3x3x3 --pieces soma  a way to build the Soma cube
  quadrille cover rota.dlx --min      the cheapest solution of a problem in a file
  quadrille armies 8 --svg peace.svg  the largest peaceable armies, with a picture

Results go to standard output, and warnings and progress to standard error.
Exit status: 0 finished, 2 bad input or usage, 3 stopped early, 1 anything else.";

/// Exact cover with colours, multiplicities and costs, and the problems of the queen's graph
#[derive(Parser)]
#[command(name = "quadrille", version, after_help = EPILOGUE)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Use at most N threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    #[arg(help_heading = "How to search")]
    pub threads: Option<usize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve a problem in a file: Knuth's DLX text, a 0/1 matrix or a covering problem
    Cover(Cover),
    /// Fill a region with shapes: pentominoes, the Soma cube, or your own from pictures
    Tile(Tile),
    #[command(flatten)]
    Question(Question),
    /// Solve the pursuit game: who wins, and in how many plies
    Pursuit {
        /// The board: 8, or 8x12 for 8 rows and 12 columns
        board: Board,
        #[command(flatten)]
        moves: Moves,
        /// Let White follow the pairing strategy, which wins on a square board of any size
        #[arg(long)]
        pairing: bool,
        /// Stop after so long, with exit status 3
        #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
        time_limit: Option<Duration>,
        #[command(flatten)]
        output: Output,
    },
    /// Show a graph's properties, and a Hamiltonian cycle
    Graph {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        run: Run,
    },
    /// Give the whole answer from the checkpoints of finished shards
    Merge {
        /// The checkpoint of every shard, in any order
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// List the names that --engine takes
    Engines,
}

impl Command {
    /// The time limit and the output, unless signals are left to end the command in their usual way.
    pub fn stoppable(&self) -> Option<(Option<Duration>, &Output)> {
        let flags = match self {
            Command::Cover(cover) => &cover.flags,
            Command::Tile(tile) => &tile.flags,
            Command::Question(question) => &question.asked().flags,
            Command::Pursuit { time_limit, output, .. } => return Some((*time_limit, output)),
            Command::Graph { output, run, .. } => return Some((run.time_limit, output)),
            Command::Merge { .. } | Command::Engines => return None,
        };
        flags.action.emit.is_none().then_some((flags.run.time_limit, &flags.output))
    }
}

#[derive(Args)]
#[command(mut_arg("svg", |svg| svg.hide(true)))]
pub struct Cover {
    /// The problem; - is standard input
    pub file: PathBuf,
    /// The file's format [default: matrix for .csv and .tsv; hgr, scp and spp by those endings; otherwise dlx]
    #[arg(long)]
    pub format: Option<Format>,
    /// Whether a matrix has a row of item names [default: as the file shows]
    #[arg(long, value_name = "yes|no", value_parser = one_of(&ANSWERS), hide_possible_values = true)]
    pub header: Option<bool>,
    /// Whether a matrix has a column of row labels [default: as the file shows]
    #[arg(long, value_name = "yes|no", value_parser = one_of(&ANSWERS), hide_possible_values = true)]
    pub index: Option<bool>,
    /// Read a matrix's blank cells as 0, even where other zeros are written
    #[arg(long)]
    pub blank_is_zero: bool,
    /// Cover each column of a matrix once or more
    #[arg(long)]
    pub at_least_once: bool,
    /// Cover each column of a matrix this many times: 2, 1:3 or 2:
    #[arg(long, value_name = "BOUNDS", value_parser = values::bounds, conflicts_with = "at_least_once")]
    pub times: Option<Bounds>,
    /// Read a matrix's entries as amounts: how many times the row holds the column
    #[arg(long)]
    pub amounts: bool,
    /// Ask about the cheapest solutions
    #[arg(long, conflicts_with = "max")]
    pub min: bool,
    /// Ask about the costliest solutions
    #[arg(long)]
    pub max: bool,
    /// Force these options in: numbers from 0, as in 3,17
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::option)]
    pub given: Vec<usize>,
    /// Keep these options out
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::option)]
    pub forbid: Vec<usize>,
    /// Take one solution from each class under all the problem's symmetries
    #[arg(long, conflicts_with = "emit")]
    pub up_to_symmetry: bool,
    /// With --emit dlx: make up names that are short enough for Knuth's programs
    #[arg(long)]
    pub numbered: bool,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[command(mut_arg("start", |start| start.hide(true)))]
pub struct Tile {
    /// 6x10, 3x4x5, or a file with a picture, in which a dot or a space is empty; - is standard input
    pub region: PathBuf,
    /// dominoes, trominoes, tetrominoes, pentominoes, hexominoes, soma, or a file of pictures
    #[arg(long)]
    pub pieces: PathBuf,
    /// The copies of each piece that names no number: 2, 0..1 or any [default: 1]
    #[arg(long, value_name = "N", value_parser = values::copies)]
    pub copies: Option<Bounds>,
    /// Do not turn flat pieces over; a named set then has both mirror images
    #[arg(long)]
    pub one_sided: bool,
    /// Take one tiling from each class under the region's rotations and reflections
    #[arg(long, conflicts_with = "emit")]
    pub up_to_symmetry: bool,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Knuth's DLX text
    Dlx,
    /// A 0/1 matrix, with a row for each option
    Matrix,
    /// PACE hitting set
    Hgr,
    /// OR-Library set covering
    Scp,
    /// OR-Library set partitioning
    Spp,
    /// OR-Library set covering by columns
    Rail,
}

#[derive(Subcommand)]
pub enum Question {
    /// Place the most pieces of which none attacks another (N-queens)
    Independent {
        #[command(flatten)]
        maximal: Maximal,
        #[command(flatten)]
        asked: Asked,
    },
    /// Place the fewest pieces that attack or occupy every square
    Dominate {
        /// No piece may attack another
        #[arg(long)]
        independent: bool,
        /// Occupied squares must be attacked too
        #[arg(long)]
        total: bool,
        /// The pieces must form one component of the attack graph
        #[arg(long)]
        connected: bool,
        /// No piece may be spare
        #[arg(long)]
        minimal: bool,
        /// With --minimal: ask for the most pieces (upper domination)
        #[arg(long, requires = "minimal")]
        max: bool,
        /// Place pieces only where row - column = D [default: 0]
        #[arg(long, value_name = "D", num_args = 0..=1, require_equals = true)]
        #[arg(default_missing_value = "0")]
        diagonal: Option<isize>,
        #[command(flatten)]
        asked: Asked,
    },
    /// Colour the squares with the fewest colours, so that none attacks its own colour
    #[command(visible_alias = "color")]
    #[command(mut_arg("size", |size| size.help("Use at most K colours, in place of the fewest")))]
    #[command(mut_arg("given", |given| given.hide(true)))]
    #[command(mut_arg("forbid", |forbid| forbid.hide(true)))]
    Colour(Asked),
    /// Place the most pieces that each have a square which no other attacks or occupies
    Irredundant {
        #[command(flatten)]
        maximal: Maximal,
        #[command(flatten)]
        asked: Asked,
    },
    /// Place the largest white and black armies of which neither attacks the other
    #[command(mut_arg("size", |size| size.help("Give each army exactly K pieces")))]
    Armies {
        /// Give Black exactly K pieces, whatever White has
        #[arg(long, value_name = "K")]
        black: Option<usize>,
        #[command(flatten)]
        asked: Asked,
    },
    /// Place K pieces so that they leave the most empty squares unattacked
    #[command(mut_arg("size", |size| size.required(true).help("The number of pieces")))]
    Unattacked(Asked),
    /// Find the K squares with the least or the greatest boundary
    #[command(mut_arg("size", |size| size.required(true).help("The number of squares")))]
    #[command(group(ArgGroup::new("extreme").args(["min", "max"]).required(true)))]
    Boundary {
        /// What is counted
        #[arg(long)]
        kind: Measure,
        /// Ask for the least boundary
        #[arg(long)]
        min: bool,
        /// Ask for the greatest boundary
        #[arg(long)]
        max: bool,
        #[command(flatten)]
        asked: Asked,
    },
}

impl Question {
    pub fn asked(&self) -> &Asked {
        match self {
            Question::Independent { asked, .. }
            | Question::Colour(asked)
            | Question::Irredundant { asked, .. }
            | Question::Unattacked(asked)
            | Question::Dominate { asked, .. }
            | Question::Armies { asked, .. }
            | Question::Boundary { asked, .. } => asked,
        }
    }
}

#[derive(Args)]
pub struct Maximal {
    /// No piece can be added
    #[arg(long)]
    pub maximal: bool,
    /// With --maximal: ask for the fewest pieces
    #[arg(long, requires = "maximal")]
    pub min: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Measure {
    /// Edges that leave the set
    Edge,
    /// Squares outside the set that it attacks
    Outer,
    /// Members that attack a square outside the set
    Inner,
}

/// What every question about a board or a graph takes.
#[derive(Args)]
pub struct Asked {
    #[command(flatten)]
    pub place: Place,
    /// Place exactly K pieces, in place of the proved optimum
    #[arg(long, value_name = "K")]
    pub size: Option<usize>,
    /// Put pieces on these squares, as in a1,d4 (with --graph: the file's vertex numbers)
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub given: Vec<String>,
    /// Keep these squares empty
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub forbid: Vec<String>,
    /// Take one solution from each class under the board's or the graph's symmetries
    #[arg(long, conflicts_with = "emit")]
    pub up_to_symmetry: bool,
    /// With --emit cnf: add clauses that rule out symmetric copies of solutions
    #[arg(long)]
    pub break_symmetry: bool,
    #[command(flatten)]
    pub flags: Flags,
}
