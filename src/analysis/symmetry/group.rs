//! A group of automorphisms, held by generators and a stabiliser chain (Sims).

use foldhash::HashSet;

use crate::Count;

#[derive(Clone, Default)]
pub(crate) struct Group {
    /// Permutations of the vertices. Those of the deepest link come first.
    pub generators: Vec<Vec<u32>>,
    /// The chain, deepest first. Each link's group fixes the base points of the links after it.
    pub links: Vec<Link>,
    /// Whether it is known to hold every automorphism.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub base: u32,
    /// The size of the base point's orbit, and how many of the generators make this link's group.
    pub orbit: u32,
    pub generators: usize,
}

impl Group {
    pub fn order(&self) -> Count {
        self.links.iter().fold(1.into(), |order, link| order * u64::from(link.orbit).into())
    }

    pub fn is_trivial(&self) -> bool {
        self.links.is_empty()
    }

    /// Passes to the stabiliser of the last base point.
    pub fn descend(&mut self) {
        self.links.pop();
        self.generators.truncate(self.links.last().map_or(0, |link| link.generators));
    }
}

/// By point, of this many: the least point of its orbit.
pub(crate) fn orbits(points: usize, generators: &[impl AsRef<[u32]>]) -> Vec<u32> {
    let mut least = vec![u32::MAX; points];
    let mut stack = Vec::new();
    for start in 0..points as u32 {
        stack.push(start);
        while let Some(point) = stack.pop() {
            if least[point as usize] == u32::MAX {
                least[point as usize] = start;
                stack.extend(generators.iter().map(|map| map.as_ref()[point as usize]));
            }
        }
    }
    least
}

/// Adds the orbit of a point to a set.
pub(super) fn add_orbit(set: &mut HashSet<u32>, point: u32, generators: &[impl AsRef<[u32]>]) {
    let mut stack = vec![point];
    while let Some(point) = stack.pop() {
        if set.insert(point) {
            stack.extend(generators.iter().map(|map| map.as_ref()[point as usize]));
        }
    }
}

/// For each point of a base point's orbit: the generators whose inverses take it there, in turn.
pub(super) type Words = Vec<(u32, Vec<usize>)>;

/// For each point of an orbit, a shortest list of generators whose inverses take it to `base`.
pub(super) fn words(base: u32, generators: &[Vec<u32>]) -> Words {
    let mut words = indexmap::IndexMap::<u32, Vec<usize>, foldhash::fast::FixedState>::default();
    words.insert(base, Vec::new());
    let mut next = 0;
    while let Some((&point, word)) = words.get_index(next) {
        let word = word.clone();
        for (generator, map) in generators.iter().enumerate() {
            words.entry(map[point as usize]).or_insert_with(|| [&[generator], &word[..]].concat());
        }
        next += 1;
    }
    words.into_iter().collect()
}
