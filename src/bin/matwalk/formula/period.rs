//! The command that finds periods.

use super::recurrence::RecurrenceFlags;
use crate::selection::VectorArgs;
use crate::values::usage;
use crate::{engine_args::EngineArgs, output::OutputArgs, source::GraphArgs};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};
use matwalk::formula::{Equations, Period};
use matwalk::{Format, Result};

#[derive(Args, Debug)]
#[command(override_usage = "matwalk period [OPTIONS] <MATRIX> --mod M
       matwalk period [OPTIONS] <RECURRENCE> --mod M
       matwalk period [OPTIONS] --signature .. --initial .. --mod M
       matwalk period [OPTIONS] --gf .. --mod M")]
#[command(after_help = "Examples:
  matwalk period '[[1,1],[1,0]]' --mod 1000
  matwalk period '[[1,1],[1,0]]' --mod 5 --right 1,2
  matwalk period 'x(n) = 1664525*x(n-1) + 1013904223; x(0) = 0' --mod 2^32
  matwalk period --signature 1,1 --initial 0,1 --mod 1e9+7 --format json")]
#[command(mut_arg("graph", |arg| arg.required(false).required_unless_present_any(["signature", "gf"]).conflicts_with_all(["signature", "gf"])))]
pub struct PeriodArgs {
    #[command(flatten)]
    matrix: Option<GraphArgs>,
    #[command(flatten)]
    recurrence: RecurrenceFlags,
    #[command(flatten)]
    vectors: VectorArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl PeriodArgs {
    pub fn run(self) -> Result<()> {
        let format = self.output.format(Format::Text);
        Period::check_output(format)?;
        let typed = self.matrix.as_ref().map(GraphArgs::argument);
        let is_recurrence =
            |argument: &str| names_a_recurrence(argument, self.recurrence.is_given());
        let period = match &self.matrix {
            Some(matrix) if !typed.as_deref().is_some_and(is_recurrence) => {
                self.of_matrix(matrix)?
            }
            _ => self.of_recurrence(typed.as_deref())?,
        };
        self.output.write(|out| period.write(format, out))
    }

    fn of_matrix(&self, matrix: &GraphArgs) -> Result<Period> {
        if self.recurrence.is_given() {
            return Err(usage(
                "--of, --initial and --offset go with a recurrence, and this is a matrix",
            ));
        }
        let matrix = matrix.matrix(&self.engine)?;
        self.vectors.apply(matrix.power(0), &self.engine)?.options(self.engine.options()).period()
    }

    fn of_recurrence(&self, argument: Option<&str>) -> Result<Period> {
        if self.vectors.is_given() {
            return Err(usage("--left and --right go with a matrix, and this is a recurrence"));
        }
        self.engine
            .timed("read", || self.recurrence.read(argument, self.engine.options()))?
            .period()
    }
}

/// Standard input holds a matrix, unless a flag for recurrences says otherwise.
fn names_a_recurrence(argument: &str, has_its_flags: bool) -> bool {
    argument.starts_with('@') || Equations::resembles(argument) || argument == "-" && has_its_flags
}

/// Refuses the flags that shape a graph, where `period` is given a recurrence.
pub fn check(matches: &ArgMatches) -> Result<()> {
    let Some(("period", matches)) = matches.subcommand() else { return Ok(()) };
    let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
    let argument =
        matches.get_one::<std::path::PathBuf>("graph").map(|path| path.to_string_lossy());
    let has_its_flags = ["of", "initial", "offset"].into_iter().any(is_given);
    if argument.is_some_and(|argument| !names_a_recurrence(&argument, has_its_flags)) {
        return Ok(());
    }
    let graph = GraphArgs::augment_args(Command::new("period"));
    let given = graph
        .get_arguments()
        .filter(|flag| is_given(flag.get_id().as_str()))
        .find_map(Arg::get_long);
    given.map_or(Ok(()), |flag| {
        Err(usage(format!("--{flag} goes with a matrix, and this is a recurrence")))
    })
}
