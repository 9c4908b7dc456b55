//! The flags that split a count by a statistic.

use crate::engine_args::EngineArgs;
use crate::problem::lists;
use crate::values::{NumberRange, parse_count, usage};
use clap::Args;
use matwalk::num_bigint::{BigInt, Sign};
use matwalk::{Result, Source, Walks};
use std::ops::RangeInclusive;

#[derive(Args, Debug)]
#[command(next_help_heading = "Counting by a statistic")]
pub struct StatisticArgs {
    /// Split the count by k: the visits to these vertices, the occurrences of these patterns, or the
    /// tiles of these shapes. @FILE reads the list from a file
    #[arg(long, value_name = "WHAT,..", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Split the count by k, the sum of a walk's weights
    #[arg(long, conflicts_with = "by")]
    by_weight: bool,
    /// Keep the walks with this k, or with one in a range A..B or A..
    #[arg(long, value_name = "K", value_parser = parse_marks, allow_hyphen_values = true)]
    exactly: Option<RangeInclusive<u64>>,
    /// Give the counts only for k from 0 to K, which costs little at any length
    #[arg(long, value_name = "K", value_parser = parse_count, conflicts_with = "exactly")]
    up_to: Option<usize>,
}

fn parse_marks(text: &str) -> Result<RangeInclusive<u64>> {
    let NumberRange { first, last, is_limit, tower, .. } = text.parse()?;
    let mark = |number: BigInt| {
        if is_limit || number.sign() == Sign::Minus {
            return Err(usage("k is a whole number from 0"));
        }
        let mark = u64::try_from(number).ok().filter(|_| tower.is_none());
        mark.ok_or_else(|| usage("k must be under 2^64"))
    };
    Ok(mark(first)?..=last.map_or(Ok(u64::MAX), mark)?)
}

impl StatisticArgs {
    pub fn source(&self, source: Source, engine: &EngineArgs) -> Result<Source> {
        let source = source.polynomials(true);
        if self.by.is_empty() {
            return Ok(source.by_weight(self.by_weight));
        }
        let lists = lists(&self.by, &engine.options())?;
        if lists.is_empty() {
            return Err(usage("--by: the file lists nothing"));
        }
        Ok(lists.into_iter().fold(source, Source::by))
    }

    pub fn apply<'a>(&self, walks: Walks<'a>) -> Walks<'a> {
        let walks = self.exactly.iter().cloned().fold(walks, Walks::exactly);
        self.up_to.into_iter().fold(walks, |walks, most| walks.up_to(most as u64))
    }

    /// For a command whose answer cannot be split.
    pub fn require_exactly(&self, command: &str) -> Result<()> {
        if (!self.by.is_empty() || self.by_weight || self.up_to.is_some()) && self.exactly.is_none()
        {
            return Err(usage(format!(
                "{command} keeps the walks with some k: say which with --exactly K"
            )));
        }
        Ok(())
    }
}
