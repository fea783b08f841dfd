//! The reason why there is no solution, for a person and as JSON.

use std::fmt::{Debug, Display};

use quadrille::Explanation;

use crate::json::Object;

pub struct Why {
    pub text: String,
    pub json: Object,
    pub svg: Option<String>,
}

impl Why {
    pub fn of<I: Debug + Display>(why: &Explanation<'_, I>) -> Why {
        let some = |options: &[usize]| (!options.is_empty()).then(|| options.to_vec());
        let json = match why.weights() {
            Some(weights) => {
                let add =
                    |all: Object, (item, weight): (&I, i64)| all.with(&item.to_string(), weight);
                Object::default()
                    .with("kind", "weights")
                    .with("weights", weights.fold(Object::default(), add))
                    .with("modulus", why.modulus())
            }
            None => Object::default()
                .with("kind", "core")
                .with("items", Vec::from_iter(why.items().iter().map(|item| item.to_string())))
                .maybe("given", some(why.given()))
                .maybe("forbid", some(why.forbidden())),
        };
        Why { text: why.to_string(), json, svg: None }
    }

    /// A reason that is only words, such as the theorems that were used.
    pub fn in_words(notes: &[String]) -> Why {
        let json = Object::default().with("kind", "notes").with("notes", notes);
        Why { text: notes.join("\n"), json, svg: None }
    }
}
