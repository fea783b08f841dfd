//! A week's rota for a ward. Multiplicities say how many work each shift and how much each nurse
//! works, and costs say what each would rather not do.

use quadrille::{Builder, Error, Goal};

const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// For each nurse: the fewest and the most shifts, the cost of a night, and the cost of each day.
const NURSES: [(char, usize, usize, i64, [i64; 7]); 5] = [
    ('A', 4, 5, 1, [0, 0, 1, 0, 2, 5, 5]),
    ('B', 4, 5, 4, [3, 1, 0, 0, 0, 2, 4]),
    ('C', 4, 5, 2, [0, 2, 4, 1, 0, 1, 3]),
    ('D', 3, 4, 6, [1, 0, 0, 3, 4, 3, 1]),
    ('E', 2, 3, 0, [4, 3, 2, 2, 1, 0, 0]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    Day(usize),
    Night(usize),
    Shifts(char),
    Nights(char),
    /// A nurse works at most one shift on a date.
    Date(char, usize),
    /// And does not work both the night before a date and its day.
    Morning(char, usize),
}
use Item::{Date, Day, Morning, Night, Nights, Shifts};

fn main() -> Result<(), Error> {
    let mut builder = Builder::new();
    builder.primary_times((0..7).map(Day), 2).primary((0..7).map(Night));
    for (nurse, fewest, most, night_cost, day_costs) in NURSES {
        builder.primary_times([Shifts(nurse)], fewest..=most).primary_times([Nights(nurse)], ..=2);
        builder.secondary((0..7).flat_map(|date| [Date(nurse, date), Morning(nurse, date)]));
        for (date, cost) in day_costs.into_iter().enumerate() {
            let works = [Shifts(nurse), Date(nurse, date)];
            let day = [Day(date), Morning(nurse, date)];
            // The rota repeats, so Monday follows Sunday.
            let night = [Night(date), Nights(nurse), Morning(nurse, (date + 1) % 7)];
            builder.option((nurse, Day(date)), works).items(day).cost(cost);
            builder.option((nurse, Night(date)), works).items(night).cost(cost + night_cost);
        }
    }
    let problem = builder.build()?;

    let best = problem.solver().minimise().solve(Goal::Count)?;
    let (Some(rota), Some(ties)) = (best.solution(), best.count()) else {
        println!("No rota keeps the rules.");
        return Ok(());
    };
    println!("The least cost is {}. Rotas that have it: {ties}.\n\n     day  night", rota.cost());
    let on = |shift| String::from_iter(rota.payloads().filter(|p| p.1 == shift).map(|p| p.0));
    for (date, name) in DAYS.iter().enumerate() {
        println!("{name}  {:3}  {}", on(Day(date)), on(Night(date)));
    }

    let away = problem.solver().forbid_where(|&option| matches!(option, ('E', Day(6) | Night(6))));
    if let Some(rota) = away.minimise().first()? {
        println!("\nWith E away on Sunday, the least cost is {}.", rota.cost());
    }
    Ok(())
}
