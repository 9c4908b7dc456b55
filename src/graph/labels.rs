//! The names of the vertices. Numbers are not stored as text.

use rustc_hash::FxHashMap;
use std::borrow::Cow;

#[derive(Clone, Debug)]
pub(crate) enum Labels {
    /// Consecutive numbers from this one.
    From(u64),
    /// Rising numbers.
    Numbers(Vec<u64>),
    Names(Vec<String>),
    /// Names, with the vertex for each of them and for each further name that selects one.
    Aliased {
        names: Vec<String>,
        vertices: FxHashMap<String, usize>,
    },
}

impl Labels {
    pub(crate) fn get(&self, vertex: usize) -> Cow<'_, str> {
        match self {
            Self::From(first) => (first + vertex as u64).to_string().into(),
            Self::Numbers(numbers) => numbers[vertex].to_string().into(),
            Self::Names(names) | Self::Aliased { names, .. } => names[vertex].as_str().into(),
        }
    }

    /// The label, if it is stored as a number.
    #[inline]
    pub(crate) fn number(&self, vertex: usize) -> Option<u64> {
        match self {
            Self::From(first) => Some(first + vertex as u64),
            Self::Numbers(numbers) => Some(numbers[vertex]),
            Self::Names(_) | Self::Aliased { .. } => None,
        }
    }

    /// The vertex with this label, among the first `count`.
    pub(super) fn find(&self, label: &str, count: usize) -> Option<usize> {
        match self {
            Self::From(first) => {
                let vertex = plain_number(label)?.checked_sub(*first)?;
                (vertex < count as u64).then_some(vertex as usize)
            }
            Self::Numbers(numbers) => numbers.binary_search(&plain_number(label)?).ok(),
            Self::Names(names) => names.iter().position(|name| name == label),
            Self::Aliased { vertices, .. } => vertices.get(label).copied(),
        }
    }

    /// The labels of some vertices, which are given in order.
    pub(super) fn keeping(&self, kept: &[usize]) -> Self {
        let kept = kept.iter();
        match self {
            Self::From(first) => Self::Numbers(kept.map(|&at| first + at as u64).collect()),
            Self::Numbers(numbers) => Self::Numbers(kept.map(|&at| numbers[at]).collect()),
            Self::Names(names) => Self::Names(kept.map(|&at| names[at].clone()).collect()),
            Self::Aliased { names, vertices } => {
                let renumbered = |(name, old): (&String, _)| {
                    Some((name.clone(), kept.as_slice().binary_search(old).ok()?))
                };
                let vertices = vertices.iter().filter_map(renumbered).collect();
                Self::Aliased { names: kept.map(|&at| names[at].clone()).collect(), vertices }
            }
        }
    }
}

/// The value of a label that is spelt just as its number prints: `7`, but not `07` or `+7`.
#[inline]
pub(crate) fn plain_number(label: &str) -> Option<u64> {
    match label.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] => label.parse().ok(),
        _ => None,
    }
}
