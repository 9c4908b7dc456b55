//! The values that arguments take: ranges, sizes of boards, amounts of memory and lengths of time.

use matwalk::formula::Tower;
use matwalk::num_bigint::BigInt;
use matwalk::{Error, ErrorKind, Result, Shape, Walks, parse_integer};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// The error for a mistake in the arguments.
pub fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// One number `N`, a range `A..B`, a range `A..` that has no end, or `inf` for the limit.
#[derive(Clone, Debug)]
pub struct NumberRange {
    pub first: BigInt,
    pub last: Option<BigInt>,
    /// If so, there is no last number, and the first means nothing.
    pub is_limit: bool,
    /// A number that is too long to write, which takes the place of the last.
    pub tower: Option<Tower>,
    /// Whether it was typed with two dots. If not, a tower takes the place of the first number too.
    pub is_range: bool,
}

impl FromStr for NumberRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if is_infinity(text) {
            return Ok(Self {
                first: 1.into(),
                last: None,
                is_limit: true,
                tower: None,
                is_range: false,
            });
        }
        if let Some((first, last)) = misspelt_range(text) {
            return Err(usage(format!("a range is written with two dots, as in {first}..{last}")));
        }
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        if text.starts_with("..") {
            return Err(usage("a range needs a start, as in 0..10"));
        }
        let last = last.trim_start_matches('=');
        let last = Some(last).filter(|last| !last.trim().is_empty() && !is_infinity(last));
        let (last, tower) = match last.map(|text| (text, parse_integer(text))) {
            Some((text, Err(error))) if error.kind() == ErrorKind::Limit => {
                (None, Some(text.parse()?))
            }
            last => (last.map(|(_, value)| value).transpose()?, None),
        };
        let is_range = text.contains("..");
        let first = if tower.is_some() && !is_range { 1.into() } else { parse_integer(first)? };
        Ok(Self { first, last, is_limit: false, tower, is_range })
    }
}

fn is_infinity(text: &str) -> bool {
    ["inf", "infinity", "oo", "∞"].contains(&&*text.trim().trim_start_matches('+').to_lowercase())
}

/// The ends of `1-10`, `1:10` or `1...10`. The first would otherwise be read as the number -9.
fn misspelt_range(text: &str) -> Option<(u64, u64)> {
    let (first, last) = text.split_once("...").or_else(|| text.split_once(['-', ':']))?;
    let ends = first.parse::<u64>().ok().zip(last.parse::<u64>().ok());
    ends.filter(|(first, last)| first < last)
}

impl NumberRange {
    /// The same, with a number in place of a tower. `equivalent` finds one from a least number on.
    pub fn without_tower(
        &self,
        equivalent: impl FnOnce(&Tower, BigInt) -> Result<BigInt>,
    ) -> Result<Self> {
        let Some(tower) = &self.tower else { return Ok(self.clone()) };
        let last = equivalent(tower, self.first.clone())?;
        let first = if self.is_range { self.first.clone() } else { last.clone() };
        Ok(Self { first, last: Some(last), tower: None, ..*self })
    }

    pub fn as_moves<'a>(&self, walks: Walks<'a>, shape: Shape) -> Result<Walks<'a>> {
        let Self { first, last, .. } =
            self.without_tower(|tower, least| walks.equivalent_length(tower, shape, least))?;
        Ok(match last {
            Some(last) => walks.moves_in(first..=last),
            None if self.is_limit => walks.limit(),
            None => walks.moves_from(first),
        })
    }

    pub fn as_vertices<'a>(&self, walks: Walks<'a>, shape: Shape) -> Result<Walks<'a>> {
        let Self { first, last, .. } =
            self.without_tower(|tower, least| walks.equivalent_length(tower, shape, least))?;
        Ok(match last {
            Some(last) => walks.vertices_in(first..=last),
            None if self.is_limit => walks.limit(),
            None => walks.vertices_from(first),
        })
    }

    /// The range, which must have an end.
    pub fn closed(&self) -> Result<RangeInclusive<BigInt>> {
        let Self { first, last, .. } = self;
        let unending = || {
            usage(format!(
                "the range {first}.. needs an end, as in {first}..100, or --sum to add it up"
            ))
        };
        Ok(first.clone()..=last.clone().ok_or_else(unending)?)
    }
}

/// The rows and the columns of `RxC`, as they were typed.
pub fn split_sides(text: &str) -> Result<[&str; 2]> {
    let sides = Vec::from_iter(text.split(['x', 'X', '×']));
    let sides = <[&str; 2]>::try_from(sides).ok().filter(|sides| !sides.contains(&""));
    sides.ok_or_else(not_a_board)
}

pub fn parse_rows_and_columns(text: &str) -> Result<(usize, usize)> {
    let [rows, columns] = split_sides(text)?.map(|side| side.trim().parse::<usize>().ok());
    rows.zip(columns).ok_or_else(not_a_board)
}

fn not_a_board() -> Error {
    usage("write the board as its rows and columns, such as 8x8")
}

/// A small natural number, in any spelling of an integer.
pub fn parse_count(text: &str) -> Result<usize> {
    usize::try_from(parse_integer(text)?).map_err(|_| usage("it is negative, or too large"))
}

pub fn parse_seed(text: &str) -> Result<u64> {
    parse_integer(text)?.try_into().map_err(|_| usage("a seed is a number from 0 to 2^64-1"))
}

pub fn parse_threads(text: &str) -> Result<usize> {
    const MOST_THREADS: usize = 1024;
    let threads = Some(parse_count(text)?).filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.ok_or_else(|| usage(format!("the number of threads is from 1 to {MOST_THREADS}")))
}

/// A count of significant digits. The library refuses zero, and a count that is too large.
pub fn parse_digits(text: &str) -> Result<usize> {
    let digits = parse_integer(text)?;
    if digits < BigInt::ZERO {
        return Err(usage("the number of digits must be 1 or more"));
    }
    Ok(usize::try_from(digits).unwrap_or(usize::MAX))
}

/// A number and its unit, such as `1.5` and `gb`.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    let value = number.trim().parse().ok().or_else(|| {
        parse_integer(number).ok().and_then(|integer| integer.to_string().parse().ok())
    });
    Some((value.filter(|value| *value >= 0.0)?, unit))
}

pub fn parse_size(text: &str) -> Result<u64> {
    let bytes = split_unit(text).and_then(|(value, unit)| {
        let unit = unit.strip_suffix('b').unwrap_or(&unit);
        let (prefix, step) = unit.strip_suffix('i').map_or((unit, 1000f64), |rest| (rest, 1024.0));
        let power = ["", "k", "m", "g", "t", "p"].iter().position(|known| *known == prefix)?;
        Some((value * step.powi(power as i32)) as u64)
    });
    bytes.ok_or_else(|| usage("write a size such as 500M, 2GB or 4GiB"))
}

pub fn parse_duration(text: &str) -> Result<Duration> {
    let seconds = split_unit(text).and_then(|(value, unit)| {
        let unit = match &*unit {
            "ms" => 1e-3,
            "" | "s" | "sec" | "second" | "seconds" => 1.0,
            "m" | "min" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86400.0,
            "y" | "year" | "years" => 365.25 * 86400.0,
            _ => return None,
        };
        Some(Duration::try_from_secs_f64(value * unit).unwrap_or(Duration::MAX))
    });
    seconds.ok_or_else(|| usage("write a time such as 90s, 10m, 2h or 7d"))
}
