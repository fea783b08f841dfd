//! Printing a report, for a person or as JSON.

use std::fs;
use std::path::Path;

use quadrille::graph::Picture;
use quadrille::{Count, Goal, Report, Stop};
use serde::Serialize;

use crate::console::{self, print, tell};
use crate::failure::{Ending, Failure};
use crate::flags::{Output, Run};
use crate::json::{Array, Object};
use crate::stopping;
use crate::values::{Shard, several};

/// The most solutions on a sheet.
pub const SHEET: usize = 1000;

/// How the solutions of one problem are shown.
pub trait Scene: Sync {
    type Solution;

    /// Appends whole lines for a person.
    fn text(&self, out: &mut String, solution: &Self::Solution);

    fn json(&self, solution: &Self::Solution) -> impl Serialize;

    /// A value in words, such as `5 queens`.
    fn words(&self, value: i64) -> String;

    /// The option or the vertex with this number, as the user names it.
    fn name(&self, number: usize) -> String;

    /// The number of solutions in a solution's class, if classes are asked for.
    fn class_size(&self, _: &Self::Solution) -> Option<Count> {
        None
    }

    /// The text, and the size of its class.
    fn describe(&self, out: &mut String, solution: &Self::Solution) {
        self.text(out, solution);
        out.extend(self.class_size(solution).map(|size| format!("(a class of {size})\n")));
    }

    /// A drawing of one solution under a title, or a sheet of several.
    fn svg(&self, _solutions: &[&Self::Solution], _title: &str) -> Option<String> {
        None
    }
}

/// The same, for the pictures of boards and graphs.
pub fn draw(mut pictures: Vec<Picture>, title: &str) -> Option<String> {
    if pictures.len() > 1 {
        return Some(Picture::sheet(&pictures));
    }
    Some(pictures.pop()?.with_title(title).svg())
}

/// A report, and what was asked.
pub struct Answer<'a, S: Scene> {
    pub scene: &'a S,
    pub report: &'a Report<S::Solution>,
    pub goal: Goal,
    /// The solution that stands for the answer.
    pub solution: Option<&'a S::Solution>,
    /// The value of each of the report's solutions, if all are known.
    pub values: Option<Vec<i64>>,
    /// Whether an optimum was asked.
    pub optimises: bool,
    pub shard: Option<Shard>,
    /// Whether the draws of a sample have been written. In JSON, their array is then still open.
    pub is_streamed: bool,
    /// The first solutions that were listed, if they are to be drawn; or else a drawing of why there is none.
    pub sheet: Vec<S::Solution>,
    pub reason_svg: Option<String>,
    /// Further fields for JSON.
    pub more: Object,
}

/// An answer with several solutions.
#[derive(Serialize)]
struct Several<'a, S> {
    #[serde(flatten)]
    answer: Object,
    solutions: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<&'a [i64]>,
}

impl<S: Scene> Answer<'_, S> {
    pub fn print(&self, output: &Output) -> Result<(), Failure> {
        let drawing = Drawing::new(output, || self.picture());
        if output.json {
            self.print_json()?;
        } else {
            self.print_text()?;
        }
        drawing.save()
    }

    fn picture(&self) -> Option<String> {
        if self.sheet.len() > SHEET {
            console::warn(format_args!("the sheet shows the first {SHEET} solutions"));
        }
        let mut solutions: Vec<_> = self.sheet.iter().take(SHEET).collect();
        if solutions.len() < 2 {
            let Some(solution) = self.solution else { return self.reason_svg.clone() };
            solutions = vec![solution];
        }
        self.scene.svg(&solutions, self.verdict().unwrap_or_default().trim_end_matches('.'))
    }

    fn print_json(&self) -> Result<(), Failure> {
        let has_optimum = self.optimises && self.report.value().is_some();
        let answer = Object::of(self.report)
            .maybe("bound", self.report.bound().filter(|_| self.optimises))
            .maybe("optimal", has_optimum.then(|| self.is_proved() && self.shard.is_none()))
            .maybe("shard", self.shard.map(|shard| shard.to_string()))
            .with("solution", self.solution.map(|found| self.scene.json(found)))
            .maybe("class_size", self.solution.and_then(|found| self.scene.class_size(found)))
            .and(&self.more)
            .with_warnings();
        if self.is_streamed {
            console::write(b"],")?;
            answer.fields().try_for_each(|(name, value)| {
                console::write(format!("\"{name}\":{value},").as_bytes())
            })?;
            console::write(b"\"values\":")?;
            return console::write_json(&self.values).and_then(|()| print("}"));
        }
        if !matches!(self.goal, Goal::Best(_) | Goal::Sample(_)) {
            return console::print_json(&answer);
        }
        let solutions = Array(self.report.solutions().iter().map(|each| self.scene.json(each)));
        console::print_json(&Several { answer, solutions, values: self.values.as_deref() })
    }

    fn print_text(&self) -> Result<(), Failure> {
        let notes = self.report.notes().iter().map(|note| format!("note: {note}"));
        if !matches!(self.goal, Goal::First | Goal::Random | Goal::Best(_) | Goal::Sample(_)) {
            // Standard output holds the number, the table or the list, and nothing else.
            let count = self.report.count().filter(|_| self.report.is_complete());
            if count.is_some() {
                count.iter().filter(|_| self.goal == Goal::Count).try_for_each(print)?;
                for (key, count) in self.table() {
                    print(format_args!("{key} {count}"))?;
                }
            }
            console::flush()?;
            let has_optimum =
                self.optimises && self.report.value().or(self.report.bound()).is_some();
            self.verdict().into_iter().filter(|_| has_optimum).chain(notes).for_each(tell);
            match (count, self.shard) {
                (Some(n), Some(shard)) => {
                    tell(format!("{} in shard {shard}.", several(n, "solution")))
                }
                (Some(n), None) if self.goal != Goal::Count => tell(several(n, "solution") + "."),
                _ => {}
            }
            return Ok(());
        }
        let mut text = String::new();
        let is_ranked = matches!(self.goal, Goal::Best(_));
        let mut values = self.values.iter().flatten().filter(|_| is_ranked);
        if !self.is_streamed {
            for solution in self.report.solutions() {
                text.clear();
                if let Some(&value) = values.next() {
                    text += &(self.scene.words(value) + "\n");
                }
                self.scene.describe(&mut text, solution);
                if !matches!(self.goal, Goal::First | Goal::Random) {
                    text.push('\n');
                }
                console::write(text.as_bytes())?;
            }
        }
        self.verdict().iter().try_for_each(print)?;
        console::flush()?;
        notes.for_each(tell);
        Ok(())
    }

    /// The rows of a distribution, or of the marginals.
    fn table(&self) -> impl Iterator<Item = (String, &Count)> {
        let counts = self.report.counts().into_iter().flatten();
        let marginals = self.report.marginals().into_iter().flatten().enumerate();
        let counts = counts.map(|(key, count)| (key.to_string(), count));
        counts.chain(marginals.map(|(number, count)| (self.scene.name(number), count)))
    }

    fn is_proved(&self) -> bool {
        self.report.value().is_some() && self.report.value() == self.report.bound()
    }

    /// A sentence that says what was found, and what was proved.
    fn verdict(&self) -> Option<String> {
        let report = self.report;
        let words = |value| self.scene.words(value);
        let part = self.shard.map_or(String::new(), |shard| format!(" in shard {shard}"));
        let bound = report.bound().map(|bound| format!("; the proved bound{part} is {bound}"));
        let bound = bound.unwrap_or_default();
        Some(match report.value().map(words) {
            None if self.solution.is_some() || self.goal == Goal::Sample(0) => return None,
            None if report.is_complete() => format!("No solution{part}."),
            None => format!("No solution was found before the search stopped{bound}."),
            Some(value) if !self.optimises => format!("{value}."),
            Some(value) if !self.is_proved() => {
                format!("{value}: found, but not proved optimal{bound}.")
            }
            Some(value) if self.shard.is_some() => format!("{value}: the best{part} alone."),
            Some(value) => format!("{value}: proved optimal."),
        })
    }
}

/// Says on standard error which methods ran, if that is asked, and why a search was stopped, if it was.
pub fn conclude<S>(report: &Report<S>, run: &Run) -> Result<Ending, Failure> {
    let flushed = console::flush();
    if run.stats {
        for (method, share) in report.methods() {
            tell(format_args!("{:5.1}% {method}", 100.0 * share));
        }
        let by =
            report.method().map_or("no search gave the answer".into(), |m| format!("{m} answered"));
        tell(format_args!("{}; {by}", several(report.nodes(), "node")));
    }
    let Some(stop) = report.stop() else { return flushed.map(|()| Ending::Finished) };
    let stop = stopping::reason().filter(|_| stop == Stop::Visitor).unwrap_or(stop);
    let found = report.count().map(|count| several(count, "solution") + " and ");
    let found = found.unwrap_or_default();
    let nodes = several(report.nodes(), "node");
    tell(format_args!("stopped: {stop}, with {found}{nodes} so far"));
    if let Some(path) = &run.checkpoint {
        tell(format_args!("saved in {}: the same command resumes", path.display()));
    }
    flushed.map(|()| if stop == Stop::Solutions { Ending::Finished } else { Ending::Stopped })
}

/// The SVG file that `--svg` asks for, if there is something to draw.
pub struct Drawing<'a>(Option<(&'a Path, String)>);

impl Drawing<'_> {
    /// It is made before the results are printed, so that they can hold its warnings.
    pub fn new(output: &Output, draw: impl FnOnce() -> Option<String>) -> Drawing<'_> {
        let Some(path) = output.svg.as_deref() else { return Drawing(None) };
        let picture = draw();
        if picture.is_none() {
            console::warn(format_args!(
                "{}: not written: there is nothing to draw",
                path.display()
            ));
        }
        Drawing(picture.map(|picture| (path, picture)))
    }

    /// The results go out first, so that a bad path cannot lose them.
    pub fn save(self) -> Result<(), Failure> {
        let Some((path, picture)) = self.0 else { return Ok(()) };
        console::flush()?;
        let failure =
            |error| Failure::System(format!("{}: cannot write it: {error}", path.display()));
        fs::write(path, picture).map_err(failure)
    }
}
