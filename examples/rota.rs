//! A fortnight's rota for a ward. Multiplicities say how many work each shift, amounts add up each nurse's
//! hours, secondary items keep the rest rules, and costs say what each would rather not do.
//!
//! It is stated twice: with an option for each shift, and with one for each possible week of a nurse. The
//! second problem is far larger. But its options obey the hours beforehand, so its bounds are tighter.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use quadrille::{Builder, Error, Goal, Problem, Settings};

const NURSES: usize = 12;
const WEEKS: usize = 2;
const DAYS: usize = 7 * WEEKS;
const WEEKLY_HOURS: RangeInclusive<usize> = 36..=40;

#[derive(Clone, Copy)]
struct Shift {
    letter: char,
    hours: usize,
    nurses: usize,
}

const SHIFTS: [Shift; 3] = [
    Shift { letter: 'E', hours: 6, nurses: 3 },
    Shift { letter: 'L', hours: 8, nurses: 3 },
    Shift { letter: 'N', hours: 11, nurses: 2 },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    /// A shift on a day.
    Staff(char, usize),
    /// All the others are a nurse's. This is a week: its hours, or that it is chosen.
    Week(usize, usize),
    /// At most one shift on a day.
    Day(usize, usize),
    /// After a night, no early and no late shift on this day.
    Rest(usize, usize),
}
use Item::{Day, Rest, Staff, Week};

#[derive(Clone, Copy)]
struct Duty {
    nurse: usize,
    day: usize,
    shift: Shift,
}

impl Duty {
    fn items(&self) -> [Item; 3] {
        let Duty { nurse, day, shift } = *self;
        let rest_day = day + usize::from(shift.letter == 'N');
        [Staff(shift.letter, day), Day(nurse, day), Rest(nurse, rest_day)]
    }

    /// A made-up wish: each nurse minds some days, and some shifts, more than others.
    fn reluctance(&self) -> i64 {
        let Duty { nurse, day, shift } = *self;
        let day_off = if (7 * nurse + 3 * day) % 11 == 0 { 20 } else { 0 };
        let weekend = if day % 7 >= 5 { nurse % 5 } else { 0 };
        (day_off + weekend + (nurse + shift.hours) % 4 + (nurse * day) % 3) as i64
    }
}

/// An option's payload is its duties.
type Ward = Problem<Item, Vec<Duty>>;

/// The items that both models have.
fn staffing() -> Builder<Item, Vec<Duty>> {
    let mut builder = Builder::new();
    for shift in SHIFTS {
        builder.primary_times((0..DAYS).map(|day| Staff(shift.letter, day)), shift.nurses);
    }
    for nurse in 0..NURSES {
        builder.secondary((0..=DAYS).flat_map(|day| [Day(nurse, day), Rest(nurse, day)]));
    }
    builder
}

fn by_shifts(hours: RangeInclusive<usize>) -> Result<Ward, Error> {
    let mut builder = staffing();
    for nurse in 0..NURSES {
        builder.primary_times((0..WEEKS).map(|week| Week(nurse, week)), hours.clone());
        for (day, shift) in (0..DAYS).flat_map(|day| SHIFTS.map(|shift| (day, shift))) {
            let duty = Duty { nurse, day, shift };
            builder
                .option(vec![duty], duty.items())
                .amount(Week(nurse, day / 7), shift.hours)
                .cost(duty.reluctance());
        }
    }
    Ok(builder.build()?)
}

fn by_weeks() -> Result<Ward, Error> {
    let mut builder = staffing();
    for (nurse, week) in (0..NURSES).flat_map(|nurse| (0..WEEKS).map(move |week| (nurse, week))) {
        builder.primary([Week(nurse, week)]);
        for duties in possible_weeks(nurse, week) {
            builder
                .option(duties.clone(), [Week(nurse, week)])
                .items(duties.iter().flat_map(Duty::items))
                .cost(duties.iter().map(Duty::reluctance).sum());
        }
    }
    Ok(builder.build()?)
}

/// The weeks that keep the rules. Listing them is a small exact-cover problem of its own.
fn possible_weeks(nurse: usize, week: usize) -> Vec<Vec<Duty>> {
    let mut builder = Builder::new();
    builder.primary_times([Week(nurse, week)], WEEKLY_HOURS);
    builder.secondary((0..=DAYS).flat_map(|day| [Day(nurse, day), Rest(nurse, day)]));
    for day in 7 * week..7 * week + 7 {
        for shift in SHIFTS {
            let duty = Duty { nurse, day, shift };
            let [_, day, rest] = duty.items();
            builder.option(duty, [day, rest]).amount(Week(nurse, week), shift.hours);
        }
    }
    let weeks = builder.build().expect("its items are declared");
    let solutions = weeks.solver().solutions().expect("it has no limit");
    solutions.map(|duties| duties.payloads().copied().collect()).collect()
}

fn solve(model: &str, ward: &Ward) -> Result<(), Error> {
    let start = Instant::now();
    let settings = Settings::new().time_limit(Duration::from_secs(10));
    let report = ward.solver().minimise().with(settings).solve(Goal::First)?;
    println!("By {model}, with {} options, after {:.1?}:", ward.option_count(), start.elapsed());
    if let (Some(rota), Some(bound)) = (report.solution(), report.bound()) {
        let mut grid = [['.'; DAYS]; NURSES];
        for duty in rota.payloads().flatten() {
            grid[duty.nurse][duty.day] = duty.shift.letter;
        }
        for (nurse, days) in grid.into_iter().enumerate() {
            println!("{nurse:4}  {}", String::from_iter(days));
        }
        println!("The cost is {}, and no rota costs less than {bound}.\n", rota.cost());
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    solve("shifts", &by_shifts(WEEKLY_HOURS)?)?;
    solve("weeks", &by_weeks()?)?;
    if let Some(why) = by_shifts(30..=36)?.solver().explain()? {
        println!("With at most 36 hours a week, no rota keeps the rules. {why}");
    }
    Ok(())
}
