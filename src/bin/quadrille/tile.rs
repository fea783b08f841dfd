//! `tile`: a region and its pieces.

use std::path::Path;

use quadrille::format::Opb;
use quadrille::tiling::{Cell, Item, Packing, Pieces, Placement, Puzzle, Shape, Tiling};
use quadrille::{Count, Error, Estimate, Goal, Report, Settings, Solution, Solver};
use serde::Serialize;

use crate::answer::Scene;
use crate::arguments::Tile;
use crate::explanation::Why;
use crate::failure::{Ending, Failure};
use crate::flags::Emit;
use crate::json::Object;
use crate::search::{self, Search, Visitor};
use crate::{echo, emit, input};

pub fn run(tile: &Tile, threads: Option<usize>) -> Result<Ending, Failure> {
    let action = &tile.flags.action;
    if action.start.is_some() || action.best.is_some() || action.by_cost {
        return Err(Failure::input(
            "a tiling has no cost: --start, --best and --by-cost go with costs",
        ));
    }
    let mut puzzle = Puzzle::new(region(&tile.region)?, pieces(&tile.pieces)?);
    if let Some(copies) = tile.copies {
        puzzle = puzzle.copies(copies);
    }
    if tile.one_sided {
        puzzle = puzzle.one_sided();
    }
    let packing = &puzzle.encode()?;
    match action.emit {
        Some(Emit::Dlx) => return emit::dlx_numbered(packing.problem(), None),
        Some(Emit::Cnf) => return emit::cnf(packing.problem(), None, Ok),
        Some(Emit::Opb) => return emit::opb(Opb::new(packing.problem()), None),
        None => {}
    }
    let mut solver = action.proof.iter().fold(packing.solver(), Solver::proof);
    let symmetry = tile.up_to_symmetry.then(|| packing.symmetry()).transpose()?;
    if let Some(symmetry) = &symmetry {
        solver = solver.symmetry(symmetry).up_to_symmetry();
    }
    let order = symmetry.map(|symmetry| Count::from(symmetry.order() as u64));
    search::run(
        &Tilings { packing, solver, order, echo: echo::tile(tile) },
        false,
        &tile.flags,
        threads,
    )
}

fn region(name: &Path) -> Result<Shape, Failure> {
    let text = name.to_string_lossy();
    let sides: Result<Vec<usize>, _> = text.split(['x', 'X', '\u{d7}']).map(str::parse).collect();
    match sides.as_deref() {
        Ok(&[rows, columns]) => Ok(Shape::rectangle(rows, columns)?),
        Ok(&[rows, columns, layers]) => Ok(Shape::block(rows, columns, layers)?),
        Ok(_) if !name.exists() => {
            Err(Failure::input("give the region as 6x10, as 3x4x5, or in a file"))
        }
        _ => input::read(name, Shape::read),
    }
}

fn pieces(name: &Path) -> Result<Pieces, Failure> {
    match name.to_str().and_then(Pieces::named) {
        Some(pieces) => Ok(pieces),
        None if name.exists() || name == Path::new("-") => input::read(name, Pieces::read),
        None => Err(Failure::Input(format!(
            "{}: there is no such file, and the named sets are {}",
            name.display(),
            Pieces::NAMES.join(", ")
        ))),
    }
}

struct Tilings<'p> {
    packing: &'p Packing,
    solver: Solver<'p, Item, Placement>,
    /// That of the group, if classes are asked for.
    order: Option<Count>,
    echo: Object,
}

#[derive(Serialize)]
struct Laid<'p> {
    piece: Option<&'p str>,
    cells: Vec<Vec<usize>>,
}

impl Tilings<'_> {
    /// A row and a column, and in a solid a layer.
    fn coordinates(&self, &Cell { layer, row, column }: &Cell) -> Vec<usize> {
        if self.packing.region().is_flat() { vec![row, column] } else { vec![row, column, layer] }
    }
}

impl<'p> Scene for Tilings<'p> {
    type Solution = Solution<'p, Item, Placement>;

    fn text(&self, out: &mut String, solution: &Self::Solution) {
        out.push_str(&format!("{}\n", self.packing.tiling(solution.options())));
    }

    fn json(&self, solution: &Self::Solution) -> impl Serialize {
        let laid = |placement: &'p Placement| Laid {
            piece: placement.piece(),
            cells: placement.cells().iter().map(|cell| self.coordinates(cell)).collect(),
        };
        solution.payloads().map(laid).collect::<Vec<_>>()
    }

    fn words(&self, value: i64) -> String {
        value.to_string()
    }

    fn name(&self, option: usize) -> String {
        format!("{:?}", self.packing.problem().payloads()[option])
    }

    fn svg(&self, solutions: &[&Self::Solution], _: &str) -> Option<String> {
        let tilings: Vec<_> =
            solutions.iter().map(|found| self.packing.tiling(found.options())).collect();
        Some(if let [tiling] = &tilings[..] { tiling.svg() } else { Tiling::sheet(&tilings) })
    }
}

impl Search for Tilings<'_> {
    fn value(_: &Self::Solution) -> Option<i64> {
        None
    }

    fn solve(&self, settings: Settings, goal: Goal) -> Result<Report<Self::Solution>, Error> {
        self.solver.clone().with(settings).solve(goal)
    }

    fn visit(
        &self,
        settings: Settings,
        draws: Option<usize>,
        visitor: Visitor<'_, Self::Solution>,
    ) -> Result<Report<Self::Solution>, Error> {
        let solver = self.solver.clone().with(settings);
        match draws {
            Some(draws) => solver.sample(draws, visitor),
            None => solver.visit(visitor),
        }
    }

    fn estimate(&self, settings: Settings, goal: Goal) -> Result<Estimate, Error> {
        self.solver.clone().with(settings).estimate_for(goal)
    }

    fn explain(&self, settings: Settings, _: &[String]) -> Result<Option<Why>, Error> {
        let Some(obstacle) = self.packing.explain(settings)? else { return Ok(None) };
        let json = match obstacle.explanation() {
            Some(explanation) => Why::of(explanation).json,
            None => Why::in_words(&[obstacle.to_string()]).json,
        };
        Ok(Some(Why { text: obstacle.to_string(), json, svg: Some(obstacle.svg()) }))
    }

    fn echo(&self) -> &Object {
        &self.echo
    }

    fn group_order(&self, _: Settings) -> Result<Option<Count>, Error> {
        Ok(self.order.clone())
    }
}
