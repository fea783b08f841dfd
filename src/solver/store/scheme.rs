//! What stored decisions are relative to: an encoding, a cut and a group, each by name and version.
//!
//! Whatever changes the meaning of a stored cube, the key of a stage or the pieces of a shard
//! takes a new version here, and the old one stays for the files that name it.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Scheme {
    pub encoding: Versioned,
    pub cut: Versioned,
    pub group: Versioned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Versioned {
    pub name: String,
    pub version: u32,
}

/// The cut: see `splitter`.
const SPLITTER: &str = "splitter";

/// Up to this many shards, splitter 1 is cheap, and deals the more evenly.
const FEW_SHARDS: usize = 32;

/// The group is the one that the question lists, if any: see `query::group`.
const LISTED: &str = "listed";

/// Where it lists none, one is looked for: see `methods::orbits`. Classes may be counted by Burnside's
/// lemma: see `goals::classes`. The versions differ only in that, which no shard does.
const ORBITS: &str = "orbits";

/// No group prunes the search, unless classes are asked for.
const NONE: &str = "none";

/// A name that goes with any other.
const UNNAMED: &str = "-";

impl Scheme {
    /// The scheme of a new search.
    pub fn new(encoding: &str, version: u32, shards: usize, symmetry: bool) -> Scheme {
        Scheme {
            encoding: Versioned::new(encoding, version),
            cut: Versioned::new(SPLITTER, if shards <= FEW_SHARDS { 1 } else { 2 }),
            group: if symmetry {
                Versioned::new(ORBITS, if shards > 1 { 1 } else { 3 })
            } else {
                Versioned::new(NONE, 1)
            },
        }
    }

    pub fn detects(&self) -> bool {
        self.group.name == ORBITS
    }

    pub fn prunes(&self) -> bool {
        self.group.name != NONE
    }

    /// Why a saved scheme cannot be followed, if `self` is that of a new search.
    pub fn cannot_follow(&self, saved: &Scheme) -> Option<String> {
        let Scheme { encoding, cut, group } = saved;
        let known = [
            encoding.is_named(&self.encoding.name)
                && (1..=self.encoding.version).contains(&encoding.version),
            cut.name == SPLITTER && (1..=2).contains(&cut.version),
            matches!((group.name.as_str(), group.version), (LISTED | NONE, 1) | (ORBITS, 1..=3)),
        ];
        let unknown = saved.parts().into_iter().zip(known).find(|&(_, known)| !known);
        let unknown = unknown.map(|((kind, part), _)| {
            format!("its {kind} is {part}, which this release does not have")
        });
        let began = if saved.prunes() { "with" } else { "without" };
        unknown
            .or((saved.prunes() != self.prunes()).then(|| format!("it was begun {began} symmetry")))
    }

    /// The first part in which two schemes differ: its kind, and what each has.
    pub fn difference<'s>(&'s self, other: &'s Scheme) -> Option<(&'s str, [&'s Versioned; 2])> {
        let pairs = self.parts().into_iter().zip(other.parts());
        let mut pairs = pairs.map(|((kind, ours), (_, theirs))| (kind, [ours, theirs]));
        pairs.find(|(_, [a, b])| a.version != b.version || !a.is_named(&b.name))
    }

    pub fn parts(&self) -> [(&'static str, &Versioned); 3] {
        [("encoding", &self.encoding), ("cut", &self.cut), ("group", &self.group)]
    }
}

impl Versioned {
    fn new(name: &str, version: u32) -> Versioned {
        Versioned { name: name.into(), version }
    }

    fn is_named(&self, name: &str) -> bool {
        self.name == name || [name, &self.name].contains(&UNNAMED)
    }
}

impl fmt::Display for Versioned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name == UNNAMED { "version" } else { &self.name };
        write!(f, "{name} {}", self.version)
    }
}
