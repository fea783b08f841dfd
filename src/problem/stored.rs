//! Problems through serde. Items and colours are listed once, and options refer to them by number,
//! so that a problem comes back with the same fingerprint.

use std::fmt::Debug;
use std::hash::Hash;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bounds, Builder, Entry, NO_COLOUR, Problem};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Problem", deny_unknown_fields)]
struct Stored<I, P, C> {
    items: Vec<StoredItem<I>>,
    colours: Vec<C>,
    options: Vec<StoredOption<P>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Item", deny_unknown_fields)]
struct StoredItem<I> {
    name: I,
    primary: bool,
    /// Only a primary item has any.
    bounds: Option<Bounds>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Option", deny_unknown_fields)]
struct StoredOption<P> {
    payload: P,
    items: Vec<u32>,
    /// Some of those items, each with its colour.
    colours: Vec<(u32, u32)>,
    cost: i64,
}

impl<I: Serialize, P: Serialize, C: Serialize> Serialize for Problem<I, P, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let item =
            |(name, bounds): (_, Option<_>)| StoredItem { name, primary: bounds.is_some(), bounds };
        let option = |(option, payload)| {
            let row = self.model.row(option).iter();
            let coloured = row.clone().filter(|entry| entry.colour != NO_COLOUR);
            StoredOption {
                payload,
                items: row.map(|entry| entry.item).collect(),
                colours: coloured.map(|entry| (entry.item, entry.colour - 1)).collect(),
                cost: self.model.cost(option),
            }
        };
        let stored = Stored {
            items: self.items().map(item).collect(),
            colours: self.colours.iter().collect(),
            options: self.model.options().zip(&self.payloads).map(option).collect(),
        };
        stored.serialize(serializer)
    }
}

/// Refuses whatever a [`Builder`] refuses.
impl<'de, I, P, C> Deserialize<'de> for Problem<I, P, C>
where
    I: Deserialize<'de> + Eq + Hash + Debug,
    P: Deserialize<'de>,
    C: Deserialize<'de> + Eq + Hash,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.build().map_err(D::Error::custom)
    }
}

impl<I: Eq + Hash + Debug, P, C: Eq + Hash> Stored<I, P, C> {
    fn build(self) -> Result<Problem<I, P, C>, String> {
        let mut builder = Builder::with_colours();
        for StoredItem { name, primary, bounds } in self.items {
            match (primary, bounds) {
                (true, Some(bounds)) => builder.primary_times([name], bounds),
                (false, None) => builder.secondary([name]),
                _ => return Err(format!("item {name:?} must have bounds just if it is primary")),
            };
        }
        let mut problem = builder.build().map_err(|error| error.to_string())?;
        let (items, colours) = (problem.model.items.len(), self.colours.len());
        problem.colours.extend(self.colours);
        if problem.colours.len() < colours {
            return Err("a colour is listed twice".into());
        }
        let mut builder = problem.into_builder();
        for (number, option) in self.options.into_iter().enumerate() {
            let entries = entries(&option, items, colours)
                .map_err(|cause| format!("option {number} {cause}"))?;
            builder.option(option.payload, []).cost(option.cost).numbered(entries);
        }
        builder.build().map_err(|error| error.to_string())
    }
}

/// An option's entries, in a problem with this many items and colours.
fn entries<P>(
    option: &StoredOption<P>,
    items: usize,
    colours: usize,
) -> Result<Vec<Entry>, String> {
    let mut coloured = option.colours.iter().peekable();
    let entry = |&item: &u32| match coloured.next_if(|pair| pair.0 == item) {
        _ if item as usize >= items => {
            Err(format!("holds item number {item}, which is not listed"))
        }
        None => Ok(Entry { item, colour: NO_COLOUR }),
        Some(&(_, colour)) if (colour as usize) < colours => Ok(Entry { item, colour: colour + 1 }),
        Some((_, colour)) => Err(format!("gives colour number {colour}, which is not listed")),
    };
    let entries = option.items.iter().map(entry).collect::<Result<_, _>>()?;
    match coloured.next() {
        None => Ok(entries),
        Some((item, _)) => {
            Err(format!("colours item number {item}, which is not next among its items"))
        }
    }
}
