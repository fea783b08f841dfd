//! Problems through serde. Items and colours are listed once, and options refer to them by number,
//! so that a problem comes back with the same fingerprint.
//!
//! A compact format may not name its fields, so there no field can ever be added. An amount then
//! stands among the colours, which a primary item cannot have, as two pairs: its low and its high half.

use std::fmt::Debug;
use std::hash::Hash;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bounds, Builder, Entry, NO_COLOUR, Problem};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Problem", deny_unknown_fields)]
struct Stored<I, O, C> {
    items: Vec<StoredItem<I>>,
    colours: Vec<C>,
    options: Vec<O>,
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
    /// Some of those items, each with its amount.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    amounts: Vec<(u32, u64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Option", deny_unknown_fields)]
struct CompactOption<P> {
    payload: P,
    items: Vec<u32>,
    colours: Vec<(u32, u32)>,
    cost: i64,
}

impl<P> StoredOption<P> {
    fn compact(self) -> CompactOption<P> {
        let StoredOption { payload, items, mut colours, cost, amounts } = self;
        for (item, amount) in amounts {
            colours.extend([(item, amount as u32), (item, (amount >> 32) as u32)]);
        }
        CompactOption { payload, items, colours, cost }
    }
}

impl<P> CompactOption<P> {
    fn expanded(self) -> StoredOption<P> {
        let CompactOption { payload, items, mut colours, cost } = self;
        let mut amounts = Vec::new();
        while let [.., (item, low), (same, high)] = colours[..]
            && item == same
        {
            amounts.push((item, u64::from(high) << 32 | u64::from(low)));
            colours.truncate(colours.len() - 2);
        }
        amounts.reverse();
        StoredOption { payload, items, colours, cost, amounts }
    }
}

impl<I, O, C> Stored<I, O, C> {
    fn map<T>(self, map: impl FnMut(O) -> T) -> Stored<I, T, C> {
        let Stored { items, colours, options } = self;
        Stored { items, colours, options: options.into_iter().map(map).collect() }
    }
}

impl<I: Serialize, P: Serialize, C: Serialize> Serialize for Problem<I, P, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let item =
            |(name, bounds): (_, Option<_>)| StoredItem { name, primary: bounds.is_some(), bounds };
        let option = |(option, payload)| {
            let (items, colours, amounts) = Default::default();
            let cost = self.model.cost(option);
            let mut stored = StoredOption { payload, items, colours, cost, amounts };
            for (Entry { item, colour }, amount) in self.model.terms(option) {
                stored.items.push(item);
                if colour != NO_COLOUR {
                    stored.colours.push((item, colour - 1));
                } else if amount != 1 {
                    stored.amounts.push((item, amount));
                }
            }
            stored
        };
        let stored = Stored {
            items: self.items().map(item).collect(),
            colours: self.colours.iter().collect(),
            options: self.model.options().zip(&self.payloads).map(option).collect(),
        };
        if serializer.is_human_readable() {
            stored.serialize(serializer)
        } else {
            stored.map(StoredOption::compact).serialize(serializer)
        }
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
        let stored = if deserializer.is_human_readable() {
            Stored::deserialize(deserializer)?
        } else {
            Stored::deserialize(deserializer)?.map(CompactOption::expanded)
        };
        stored.build().map_err(D::Error::custom)
    }
}

impl<I: Eq + Hash + Debug, P, C: Eq + Hash> Stored<I, StoredOption<P>, C> {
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
        let items = problem.model.items.len();
        let colours = self.colours.len();
        problem.colours.extend(self.colours);
        if problem.colours.len() < colours {
            return Err("a colour is listed twice".into());
        }
        let mut builder = problem.into_builder();
        for (number, option) in self.options.into_iter().enumerate() {
            let terms = terms(&option, items, colours)
                .map_err(|cause| format!("option {number} {cause}"))?;
            builder.option(option.payload, []).cost(option.cost).numbered(terms);
        }
        builder.build().map_err(|error| error.to_string())
    }
}

/// An option's entries and amounts, in a problem with this many items and colours.
fn terms<P>(
    option: &StoredOption<P>,
    items: usize,
    colours: usize,
) -> Result<Vec<(Entry, Option<usize>)>, String> {
    let mut coloured = option.colours.iter().peekable();
    let mut amounts = option.amounts.iter().peekable();
    let mut terms = Vec::new();
    for &item in &option.items {
        if item as usize >= items {
            return Err(format!("holds item number {item}, which is not listed"));
        }
        let colour = match coloured.next_if(|pair| pair.0 == item) {
            None => NO_COLOUR,
            Some(&(_, colour)) if (colour as usize) < colours => colour + 1,
            Some((_, colour)) => {
                return Err(format!("gives colour number {colour}, which is not listed"));
            }
        };
        let amount = amounts.next_if(|pair| pair.0 == item).map(|pair| pair.1.try_into());
        let amount = amount.transpose().map_err(|_| "has an amount too large for this machine")?;
        terms.push((Entry { item, colour }, amount));
    }
    if let Some((item, _)) = coloured.next() {
        return Err(format!("colours item number {item}, which is not next among its items"));
    } else if let Some((item, _)) = amounts.next() {
        return Err(format!(
            "has an amount of item number {item}, which is not next among its items"
        ));
    }
    Ok(terms)
}
