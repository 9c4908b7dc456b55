//! Best walks: powers in which the lesser of two costs takes the place of a sum, and a sum that of a
//! product.
//!
//! The kernels here know only min-plus. Max-plus is the same on negated costs, and reachability is the
//! same where every arc costs nothing. A matrix holds the cost c as the odd number 2c + 1, so that an
//! arc that costs nothing has an entry, and whatever rearranges a matrix serves costs too.

pub(crate) mod critical_cycles;
pub(crate) mod dense;
mod lanes;
pub(crate) mod periods;
pub(crate) mod relaxation;
mod scalars;
pub(crate) mod steps;

pub(crate) use scalars::{Dioid, LongCost, Tropical, costs_of};

use crate::{Error, Rational, Result};
use std::{fmt, str::FromStr};

/// What takes the place of adding up the walks. See [`Walks::semiring`](crate::Walks::semiring).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Semiring {
    /// The least total cost of a walk.
    MinPlus,
    /// The greatest total cost of a walk.
    MaxPlus,
    /// 1 if there is a walk, and else 0.
    Boolean,
}

impl Semiring {
    /// Which of two costs is the better, as it compares with the other. Reachability has no costs.
    pub(crate) fn preference(self) -> Option<std::cmp::Ordering> {
        match self {
            Self::MinPlus => Some(std::cmp::Ordering::Less),
            Self::MaxPlus => Some(std::cmp::Ordering::Greater),
            Self::Boolean => None,
        }
    }
}

impl fmt::Display for Semiring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MinPlus => "min-plus",
            Self::MaxPlus => "max-plus",
            Self::Boolean => "boolean",
        })
    }
}

impl FromStr for Semiring {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_named = |semiring: &Self| name.eq_ignore_ascii_case(&semiring.to_string());
        [Self::MinPlus, Self::MaxPlus, Self::Boolean].into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!(
                "no semiring is called {name:?}: use min-plus, max-plus or boolean"
            ))
        })
    }
}

/// The total cost of a best walk, on the extended number line.
///
/// Where there is no walk, it is the worst value: infinity under min-plus, and negative infinity under
/// max-plus. It is the opposite one where a cycle improves the cost without end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Optimum {
    /// It prints as `-inf`.
    NegativeInfinity,
    /// An exact cost.
    Finite(Rational),
    /// It prints as `inf`.
    Infinity,
}

impl fmt::Display for Optimum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NegativeInfinity => f.pad("-inf"),
            Self::Finite(cost) => cost.fmt(f),
            Self::Infinity => f.pad("inf"),
        }
    }
}

/// What the zeros of a full matrix of costs stand for. See [`Source::zeros`](crate::Source::zeros).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zeros {
    /// Each is an arc that costs nothing.
    Arcs,
    /// Each says that there is no arc.
    Gaps,
}

impl FromStr for Zeros {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "arcs" => Ok(Self::Arcs),
            "gaps" => Ok(Self::Gaps),
            _ => Err(Error::input(format!("zeros are arcs or gaps, and not {name:?}"))),
        }
    }
}
