//! Double word squares: every row and column is a word, and no word is used twice. A cell is a
//! secondary item whose colour is its letter, so the two words that cross there must agree.
//!
//! Give a file of words and a size, such as `/usr/share/dict/words 4`, or use the built-in list.

use std::collections::BTreeSet;

use quadrille::Builder;

const WORDS: &str = "ace act ado age ago aid ail aim air ale ant ape apt arc are ark arm art ash \
    ate awe bad bag ban bar bat bed bee beg bet boa bow cab can cap car cat cod cow cry dew die \
    doe dot dry due dye ear eat eel egg ego elf end era eve ewe eye fad fan far fat fed fee few \
    foe gap gas gem get had ham hat hem hen her hoe ice ire lad lap law led lee let mad man map \
    mat men met net new nod now oak oar oat odd ode one ore owe owl own pad pan pat paw pea pen \
    pet pie pot rag ran rat raw red roe rot row rye sat saw sea see set sew tan tap tar tea ten \
    tie toe ton top tow try two urn use war was web wed wet woe won yes yet";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item<'w> {
    Across(usize),
    Down(usize),
    Cell(usize, usize),
    Word(&'w str),
}
use Item::{Across, Cell, Down, Word};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let text = match arguments.next() {
        Some(path) => std::fs::read_to_string(&path).map_err(|why| format!("{path}: {why}"))?,
        None => WORDS.into(),
    };
    let n: usize = arguments.next().map_or(Ok(3), |size| size.parse())?;
    let fits = |word: &&str| word.chars().count() == n && word.chars().all(char::is_lowercase);
    let words: BTreeSet<&str> = text.split_whitespace().filter(fits).collect();
    if words.is_empty() {
        return Err(format!("there is no word of {n} lower-case letters").into());
    }

    let mut builder = Builder::with_colours();
    builder.primary((0..n).flat_map(|i| [Across(i), Down(i)]));
    builder.secondary((0..n).flat_map(|r| (0..n).map(move |c| Cell(r, c))));
    builder.secondary(words.iter().copied().map(Word));
    for word in &words {
        for i in 0..n {
            let row = (0..n).map(|c| Cell(i, c));
            let column = (0..n).map(|r| Cell(r, i));
            builder.option((), [Across(i), Word(word)]).colours(row.zip(word.chars()));
            builder.option((), [Down(i), Word(word)]).colours(column.zip(word.chars()));
        }
    }
    let problem = builder.build()?;

    let transpose = problem.symmetry().map_items(|&item| match item {
        Across(i) => Down(i),
        Down(i) => Across(i),
        Cell(r, c) => Cell(c, r),
        word => word,
    });
    let solver = problem.solver().symmetry(&transpose.build()?).up_to_symmetry();
    for square in solver.solutions()?.take(3) {
        for r in 0..n {
            println!("{}", String::from_iter((0..n).filter_map(|c| square.colour(&Cell(r, c)))));
        }
        println!();
    }
    println!("{} words make {} squares, up to transposition.", words.len(), solver.count()?);
    Ok(())
}
