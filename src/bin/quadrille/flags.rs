//! The flags that several subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use quadrille::graph::{Board, Topology};
use quadrille::{Engine, Goal};

use crate::values::{self, Boards, Mover, Shard};

/// All but the problem itself.
#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    pub action: Action,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
#[command(next_help_heading = "What to do (default: show one solution)")]
pub struct Action {
    /// Print the number of solutions, digits alone
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    pub count: bool,
    /// Count the solutions of each size (on a board without --size, over all sizes)
    #[arg(long, conflicts_with_all = ["all", "limit", "by_cost", "marginals"])]
    pub by_size: bool,
    /// Count the solutions of each cost
    #[arg(long, conflicts_with_all = ["all", "limit", "marginals"])]
    pub by_cost: bool,
    /// Count the solutions that hold each option, or each square
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    pub marginals: bool,
    /// List every solution, as it is found
    #[arg(long)]
    pub all: bool,
    /// List solutions, and stop after N
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// Draw N solutions, uniformly and independently
    #[arg(long, value_name = "N", conflicts_with_all = ALL_OF_THEM, conflicts_with = "best")]
    pub sample: Option<usize>,
    /// Show one solution, quickly, and another for another --seed; it is not uniform
    #[arg(long, conflicts_with_all = ALL_OF_THEM, conflicts_with_all = ["sample", "best", "estimate", "emit"])]
    pub random: bool,
    /// If there is no solution, say why
    #[arg(long, conflicts_with_all = ["estimate", "emit", "shard"])]
    pub explain: bool,
    /// Begin the search for an optimum from this solution: options as in 3,17, or squares as in a1,d4
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "emit")]
    pub start: Option<Vec<String>>,
    /// Show the K best solutions, the best first
    #[arg(long, value_name = "K", conflicts_with_all = ALL_OF_THEM)]
    pub best: Option<usize>,
    /// Predict the nodes, solutions and time: of the count, the list or the optimum
    #[arg(long, conflicts_with_all = ["limit", "sample", "best", "svg", "checkpoint"])]
    pub estimate: bool,
    /// Also write STEM.opb and STEM.pbp: the problem, and a proof of the answer that VeriPB checks
    #[arg(long, value_name = "STEM", value_parser = values::file())]
    #[arg(conflicts_with_all = ["estimate", "emit", "explain", "checkpoint", "shard", "gap"])]
    pub proof: Option<PathBuf>,
    /// Write the encoded problem instead of solving it
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ALL_OF_THEM)]
    #[arg(conflicts_with_all = ["sample", "best", "estimate", "Output", "Run"])]
    pub emit: Option<Emit>,
}

/// The flags that ask about all solutions.
const ALL_OF_THEM: [&str; 6] = ["count", "by_size", "by_cost", "marginals", "all", "limit"];

impl Action {
    pub fn goal(&self) -> Goal {
        match *self {
            Action { all: true, .. } | Action { limit: Some(_), .. } => Goal::All,
            Action { sample: Some(draws), .. } => Goal::Sample(draws),
            Action { best: Some(k), .. } => Goal::Best(k),
            Action { random: true, .. } => Goal::Random,
            Action { by_size: true, .. } => Goal::BySize,
            Action { by_cost: true, .. } => Goal::ByCost,
            Action { marginals: true, .. } => Goal::Marginals,
            Action { count: true, .. } => Goal::Count,
            _ => Goal::First,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    Dlx,
    Cnf,
    Opb,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one JSON object on one line, after a line for each solution listed
    #[arg(long)]
    pub json: bool,
    /// Also draw the solution on its board or graph; with --all or --limit, a sheet of them
    #[arg(long, value_name = "FILE", value_parser = values::file())]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "How to search")]
pub struct Run {
    /// Use only these engines, which `quadrille engines` lists [default: auto]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::engine)]
    pub engine: Vec<Engine>,
    /// Cap what a method may keep, as in 512M [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    pub memory: Option<usize>,
    /// Seed samples, random solutions and estimates [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Search every copy: use no symmetry, unless classes are asked for
    #[arg(long)]
    pub no_symmetry: bool,
    /// Say which methods ran, and which one answered
    #[arg(long)]
    pub stats: bool,
    /// Accept a solution whose value is within this fraction of the proved bound, as in 0.01
    #[arg(long, value_name = "FRACTION", value_parser = values::fraction, conflicts_with = "shard")]
    pub gap: Option<f64>,
    /// Stop after so long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time_limit: Option<Duration>,
    /// Stop after this many nodes, with exit status 3
    #[arg(long, value_name = "NODES")]
    pub node_limit: Option<u64>,
    /// Save the search to FILE, and resume from it if it exists
    #[arg(long, value_name = "FILE", value_parser = values::file())]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, requires = "checkpoint")]
    pub checkpoint_every: Option<Duration>,
    /// Search part I of N, from 1; `merge` adds up the parts' checkpoints
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    pub shard: Option<Shard>,
}

/// A board, or a graph in its place.
#[derive(Args)]
pub struct Place {
    /// The board: 8, or 8x12 for 8 rows and 12 columns; or for a question, 4..12 for each square board
    #[arg(required_unless_present = "graph", value_parser = values::boards)]
    pub board: Option<Boards>,
    #[command(flatten)]
    pub moves: Moves,
    /// Use the graph in a DIMACS or PACE file in place of a board; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "Moves"])]
    pub graph: Option<PathBuf>,
    /// Leave out the graph's vertex weights
    #[arg(long)]
    pub unweighted: bool,
}

/// How pieces move.
#[derive(Args)]
pub struct Moves {
    /// queen, king, rook, bishop, knight, or a leaper's two legs, as in 1,3 [default: queen]
    #[arg(long, value_parser = values::piece)]
    piece: Option<Mover>,
    /// Join the left edge to the right, and the top to the bottom
    #[arg(long, conflicts_with = "cylinder")]
    torus: bool,
    /// Join the left edge to the right
    #[arg(long)]
    cylinder: bool,
}

impl Moves {
    pub fn on(&self, board: Board) -> Board {
        self.piece.map_or(board, |piece| piece.on(board)).with_topology(match self {
            Moves { torus: true, .. } => Topology::Torus,
            Moves { cylinder: true, .. } => Topology::Cylinder,
            _ => Topology::Flat,
        })
    }
}
