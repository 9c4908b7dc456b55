//! The commands about recurrences.

pub mod period;
mod recurrence;

use crate::problem::ProblemArgs;
use crate::selection::{LengthArgs, SelectionArgs, StepArgs};
use crate::statistic::StatisticArgs;
use crate::values::{parse_digits, usage};
use crate::{engine_args::EngineArgs, output::OutputArgs, source::GraphArgs, source::read};
use clap::{Args, Subcommand};
use matwalk::formula::{self, Formula, Polynomial};
use matwalk::num_bigint::BigInt;
use matwalk::{Format, List, Options, Rational, Result, Terms, parse_integer};
use recurrence::{SolveArgs, TermArgs};
use std::path::Path;

#[derive(Subcommand, Debug)]
#[command(defer = true)]
pub enum FormulaCommand {
    /// Prove the recurrence of a graph's walks, with its generating function and closed form
    Formula(Box<FormulaArgs>),
    /// Give a matrix's characteristic or minimal polynomial
    Polynomial(PolynomialArgs),
    /// Give a term of a linear recurrence, or a range of terms, or their sum
    Term(TermArgs),
    /// Solve a linear recurrence: give its generating function, growth and closed form
    Solve(SolveArgs),
    /// Give the least period of a matrix's powers or of a recurrence, modulo M
    Period(Box<period::PeriodArgs>),
    /// Find the shortest recurrence that fits a list of terms
    Guess(GuessArgs),
}

impl FormulaCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Formula(args) => args.run(),
            Self::Polynomial(args) => args.run(),
            Self::Term(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Period(args) => args.run(),
            Self::Guess(args) => args.run(),
        }
    }
}

#[derive(Args, Debug)]
#[command(after_help = "Examples:
  matwalk formula keypad --from 1
  matwalk formula keypad --vertices 1.. --format json
  matwalk formula hypercube:3 --from 0 --to 0 --step 2 --format gp")]
#[command(mut_arg("moves", |arg| arg.value_name("A..").help("Start at A moves [default: 0..]")))]
#[command(mut_arg("vertices", |arg| arg.value_name("A..").help("Start at A vertices, or A-1 moves")))]
#[command(mut_arg("length", |arg| arg.value_name("A..").help("For words and tilings: start at this length")))]
#[command(mut_arg("up_to", |arg| arg.hide(true)))]
#[command(mut_arg("self_avoiding", |arg| arg.hide(true)))]
pub struct FormulaArgs {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    step: StepArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    statistic: StatisticArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    page: PageArgs,
}

impl FormulaArgs {
    fn run(self) -> Result<()> {
        let Self { graph, length, step, selection, statistic, engine, page } = &self;
        let format = page.output.format(Format::Text);
        // Only a generating function in x and y can be written plain, which is not known before reading.
        if format != Format::Plain {
            Formula::check_output(format)?;
        }
        let source = statistic.source(graph.source(engine.options())?, engine)?;
        let graph = read(&source, engine)?;
        let walks = length
            .apply_start(statistic.apply(step.apply(selection.apply(graph.walks(), engine)?)))?;
        if walks.is_split() {
            let formula = walks.options(engine.options()).bivariate_formula()?;
            return page.output.write(|out| formula.write(format, out));
        }
        page.write(engine, |options| walks.options(options).formula())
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
        let graph = self.graph.matrix(&self.engine)?;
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
  matwalk guess b327692.txt --format json
  matwalk series keypad --moves 0..20 --mod 1000003 | matwalk guess - --mod 1000003")]
pub struct GuessArgs {
    /// Numbers separated by commas or spaces, a file of them, a b-file, or - for standard input
    #[arg(value_name = "TERMS", allow_hyphen_values = true)]
    terms: String,
    #[arg(hide = true, allow_negative_numbers = true)]
    more_terms: Vec<String>,
    /// Allow fractions as coefficients, as in 16,8,4,2,1. Terms that are fractions imply it
    #[arg(long)]
    fractions: bool,
    /// Give the first term the index I [default: the file's own, or 0]
    #[arg(long, value_name = "I", value_parser = parse_integer, allow_hyphen_values = true)]
    offset: Option<BigInt>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    page: PageArgs,
}

impl GuessArgs {
    fn run(self) -> Result<()> {
        let argument = [&[self.terms][..], &self.more_terms].concat().join(" ");
        self.page.write(&self.engine, |options| {
            let terms = self.engine.timed("read", || terms(&argument, &options))?;
            if self.offset.is_none() && terms.step != 1.into() {
                return Err(usage(format!(
                    "the indices rise by {}, but a recurrence numbers its terms one by one: pass \
 --offset I to number them from I",
                    terms.step
                )));
            }
            let formula = if self.fractions || !terms.values.iter().all(Rational::is_integer) {
                formula::guess_fractions(terms.values, &options)?
            } else {
                let integers = terms.values.into_iter().map(|term| term.into_raw().0);
                formula::guess(&Vec::from_iter(integers), &options)?
            };
            formula.offset(self.offset.or(terms.first_index).unwrap_or_default())
        })
    }
}

/// The terms that are typed in the argument, or are in the file that it names, with or without `@`.
fn terms(argument: &str, options: &Options) -> Result<Terms> {
    if Path::new(argument).exists() {
        return List::file(argument, options)?.terms();
    }
    let is_name =
        argument.contains(char::is_alphabetic) && !argument.contains([',', ' ', '\n', '@']);
    match List::new(argument, options)?.terms() {
        Err(_) if is_name => List::file(argument, options)?.terms(),
        terms => terms,
    }
}

// How a formula is shown. A doc comment here would become the help of the commands that use it.
#[derive(Args, Debug)]
struct PageArgs {
    #[command(flatten)]
    output: OutputArgs,
    /// Give D significant digits in the growth rate and the asymptotic form, up to 10000
    #[arg(long, value_name = "D", default_value = "20", value_parser = parse_digits, allow_negative_numbers = true)]
    digits: usize,
}

impl PageArgs {
    fn write(
        &self,
        engine: &EngineArgs,
        find: impl FnOnce(Options) -> Result<Formula>,
    ) -> Result<()> {
        let format = self.output.format(Format::Text);
        Formula::check_output(format)?;
        let formula = find(engine.options_for_a_first_stage())?;
        let formula = formula.options(engine.options()).digits(self.digits)?;
        self.output.write(|out| formula.write(format, out))
    }
}
