//! The commands that start from a recurrence.

use super::PageArgs;
use crate::values::{NumberRange, parse_digits, usage};
use crate::{engine_args::EngineArgs, output::OutputArgs};
use clap::{ArgGroup, Args};
use matwalk::formula::{Equations, Recurrence, Tail};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, List, Options, Result, parse_integer, read_text};

// The three ways to give a recurrence.
#[derive(Args, Debug)]
#[command(group(ArgGroup::new("given").required(true).args(["text", "signature", "gf"])))]
struct RecurrenceArgs {
    /// Equations and initial values, such as 'a(n) = 2a(n-1) + n; a(0) = 1', or @FILE
    #[arg(value_name = "RECURRENCE")]
    text: Option<String>,
    #[command(flatten)]
    flags: RecurrenceFlags,
}

#[derive(Args, Debug)]
pub struct RecurrenceFlags {
    /// Take this sequence of the equations [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["signature", "gf", "initial"])]
    of: Option<String>,
    /// The coefficients in a(n) = C1 a(n-1) + C2 a(n-2) + ..., or @FILE
    #[arg(
        long,
        value_name = "C1,C2,..",
        allow_hyphen_values = true,
        requires = "initial",
        conflicts_with = "gf"
    )]
    signature: Option<String>,
    /// The first terms of a signature or an equation, or @FILE. The recurrence starts after all of them
    #[arg(long, value_name = "A0,A1,..", allow_hyphen_values = true, conflicts_with = "gf")]
    initial: Option<String>,
    /// Give the first of the initial terms the index I [default: 0]
    #[arg(long, value_name = "I", value_parser = parse_integer, allow_hyphen_values = true)]
    #[arg(conflicts_with = "gf")]
    offset: Option<BigInt>,
    /// A generating function, such as 'x/(1-x-x^2)', or @FILE
    #[arg(long, value_name = "FUNCTION", allow_hyphen_values = true)]
    gf: Option<String>,
}

impl RecurrenceArgs {
    fn read(&self, options: Options) -> Result<Recurrence> {
        self.flags.read(self.text.as_deref(), options)
    }
}

impl RecurrenceFlags {
    pub fn is_given(&self) -> bool {
        self.of.is_some() || self.initial.is_some() || self.offset.is_some()
    }

    pub fn read(&self, text: Option<&str>, options: Options) -> Result<Recurrence> {
        let list = |argument: &Option<String>, flag: &str| {
            let list =
                argument.as_deref().map(|argument| List::new(argument, &options)?.rationals());
            list.unwrap_or(Ok(vec![])).map_err(|error| error.at(flag))
        };
        let (initial, offset) =
            (list(&self.initial, "--initial")?, self.offset.clone().unwrap_or_default());
        if let Some(argument) = text {
            let equations =
                parse(argument, &options, |text| Equations::with_initial(text, initial, offset))?;
            return equations.recurrence(self.of.as_deref(), &options);
        }
        if let Some(argument) = &self.gf {
            let recurrence = parse(argument, &options, Recurrence::from_generating_function);
            return Ok(recurrence.map_err(|error| error.at("--gf"))?.options(options));
        }
        let recurrence =
            Recurrence::from_fractions(list(&self.signature, "--signature")?, initial)?;
        Ok(recurrence.offset(offset).options(options))
    }
}

/// Parses the argument itself, or the file after an `@`, or standard input for `-`.
fn parse<T>(argument: &str, options: &Options, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    match argument.strip_prefix('@').or((argument == "-").then_some(argument)) {
        Some("-") => parse(&read_text("-", options)?),
        Some(path) => parse(&read_text(path, options)?).map_err(|error| error.at(path)),
        None => parse(argument),
    }
}

#[derive(Args, Debug)]
#[command(override_usage = "matwalk term [OPTIONS] <N> <RECURRENCE>
       matwalk term [OPTIONS] <N> --signature .. --initial ..
       matwalk term [OPTIONS] <N> --gf ..")]
#[command(after_help = "Examples:
  matwalk term 30 'a(n) = 3*a(n-1) + 2*n^2 + 1; a(0) = 2'
  matwalk term 10^10^18 --signature 1,1 --initial 0,1 --mod 1e9+7
  matwalk term 0..10 --gf 'x/(1-x-x^2)'
  matwalk term 1e6 --signature 0,6,0,-4 --initial 10,20,46,104,240 --summary
  matwalk term 1e18 --signature @signature.txt --initial @initial.txt --mod 998244353")]
pub struct TermArgs {
    /// The index, a range A..B of them, or inf for the limit. An index before the first runs the recurrence backwards
    #[arg(value_name = "N", allow_hyphen_values = true)]
    indices: NumberRange,
    #[command(flatten)]
    recurrence: RecurrenceArgs,
    /// Add up the terms of the range, which may have no end, as in 0..
    #[arg(long)]
    sum: bool,
    /// With inf, give the limit of the running mean
    #[arg(long)]
    average: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Shorten each long term to its first 20 digits, its last 20 and its number of digits
    #[arg(long)]
    summary: bool,
    /// Give each term to D proved significant digits, at any index
    #[arg(long, value_name = "D", value_parser = parse_digits, allow_negative_numbers = true)]
    digits: Option<usize>,
}

impl TermArgs {
    pub fn run(self) -> Result<()> {
        let (tail, format) = (self.tail()?, self.output.format(Format::Text));
        let recurrence =
            self.engine.timed("read", || self.recurrence.read(self.engine.options()))?;
        let recurrence = match self.digits {
            Some(digits) => recurrence.significant_digits(digits),
            None => recurrence,
        };
        let recurrence = recurrence.summary(self.summary);
        let is_series = self.indices.is_range && !self.sum;
        let indices = self.indices.without_tower(|tower, least| {
            if is_series {
                return Err(usage(format!(
                    "the terms up to {tower} cannot be listed: add --sum for their sum"
                )));
            }
            recurrence.equivalent_index(tower, least)
        })?;
        self.output.write_numbers(|out| match tail {
            Some(tail) => recurrence.write_long_run(tail, format, out),
            None if is_series => recurrence.write_series(indices.closed()?, format, out),
            None => recurrence.write_sum(indices.closed()?, format, out),
        })
    }

    /// What is asked about the long run, if anything is.
    fn tail(&self) -> Result<Option<Tail>> {
        let NumberRange { first, last, is_limit, tower, .. } = &self.indices;
        match (is_limit, self.average, self.sum) {
            (true, _, true) => Err(usage("--sum needs a range: for all the terms, write 0..")),
            (true, true, _) => Ok(Some(Tail::Average)),
            (true, ..) => Ok(Some(Tail::Limit)),
            (_, true, _) => Err(usage("--average goes only with a limit, whose index is inf")),
            (.., sum) => {
                Ok((sum && last.is_none() && tower.is_none()).then(|| Tail::SumFrom(first.clone())))
            }
        }
    }
}

#[derive(Args, Debug)]
#[command(override_usage = "matwalk solve [OPTIONS] <RECURRENCE>
       matwalk solve [OPTIONS] --signature .. --initial ..
       matwalk solve [OPTIONS] --gf ..")]
#[command(after_help = "Examples:
  matwalk solve 'F(n+2) = F(n+1) + F(n), F(1) = F(2) = 1'
  matwalk solve 'a(n) = a(n-1) + 2b(n-1); b(n) = a(n-1) + b(n-1); a(0) = b(0) = 1' --of b
  matwalk solve --gf '1/((1-x)(1-x^2))' --format oeis")]
pub struct SolveArgs {
    #[command(flatten)]
    recurrence: RecurrenceArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    page: PageArgs,
}

impl SolveArgs {
    pub fn run(self) -> Result<()> {
        self.page.write(&self.engine, |options| {
            self.engine.timed("read", || self.recurrence.read(options))?.formula()
        })
    }
}
