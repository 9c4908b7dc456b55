//! The commands about recurrences.

mod lists;

use crate::{console, engine_args::EngineArgs, output::OutputArgs, source::GraphArgs};
use clap::{Args, Subcommand};
use lists::List;
use matwalk::formula::{self, Formula, Polynomial};
use matwalk::num_bigint::BigInt;
use matwalk::{Error, ErrorKind, Format, Result, parse_integer};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Give a matrix's characteristic or minimal polynomial
    Polynomial(PolynomialArgs),
    /// Find the shortest recurrence that fits a list of terms
    Guess(GuessArgs),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Polynomial(args) => args.run(),
            Self::Guess(args) => args.run(),
        }
    }
}

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk polynomial keypad
  matwalk polynomial board:8x8 --minimal --format plain
  matwalk polynomial '[[1,2],[3,4]]' --mod 7")]
pub struct PolynomialArgs {
    /// Give the minimal polynomial; a modulus must then be prime
    #[arg(long)]
    minimal: bool,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl PolynomialArgs {
    fn run(self) -> Result<()> {
        let format = self.output.format(Format::Text);
        Polynomial::check_output(format)?;
        let graph = self.engine.timed("read", || self.graph.matrix(self.engine.explains()))?;
        let find = if self.minimal {
            formula::minimal_polynomial
        } else {
            formula::characteristic_polynomial
        };
        let polynomial = find(&graph, &self.engine.options())?;
        self.output.write(|out| polynomial.write(format, out))
    }
}

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk guess 1,2,5,10,26,52,136,272,712
  matwalk guess b327692.txt --offset 1 --format json
  matwalk series keypad --moves 0..20 --mod 1000003 | matwalk guess - --mod 1000003")]
pub struct GuessArgs {
    /// Integers apart by commas or spaces, a file of them, a b-file, or - for standard input
    #[arg(value_name = "TERMS", allow_hyphen_values = true)]
    terms: String,
    #[arg(hide = true, allow_negative_numbers = true)]
    more_terms: Vec<String>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl GuessArgs {
    fn run(self) -> Result<()> {
        let format = self.output.format(Format::Text);
        Formula::check_output(format)?;
        let argument = [&[self.terms][..], &self.more_terms].concat().join(" ");
        let terms =
            self.engine.timed("read", || List::of_either(&argument, "the terms")?.terms())?;
        if let Some(first) =
            terms.first_index.filter(|first| *first != BigInt::ZERO && self.page.offset.is_none())
        {
            console::note(format_args!(
                "matwalk: note: terms are counted from 0; --offset {first} counts from the file's first index"
            ));
        }
        let formula = self.page.apply(formula::guess(&terms.values, &self.engine.options())?)?;
        self.output.write(|out| formula.write(format, out))
    }
}

/// How a formula is shown.
#[derive(Args, Debug)]
struct PageArgs {
    /// Give the first term the index I [default: 0]
    #[arg(long, value_name = "I", value_parser = parse_integer, allow_hyphen_values = true)]
    offset: Option<BigInt>,
    /// Give D significant digits of the growth rate, up to 10000
    #[arg(long, value_name = "D", default_value = "20", value_parser = parse_digits)]
    digits: usize,
}

impl PageArgs {
    fn apply(&self, formula: Formula) -> Result<Formula> {
        formula.offset(self.offset.clone().unwrap_or_default())?.digits(self.digits)
    }
}

fn parse_digits(text: &str) -> Result<usize> {
    let digits = parse_integer(text)?.try_into();
    digits.map_err(|_| Error::new(ErrorKind::Input, "write a count of digits, such as 50"))
}
