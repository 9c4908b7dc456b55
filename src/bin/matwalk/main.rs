//! The matwalk command line: arguments, progress and exit status, on the public API alone.

mod batches;
mod chain;
mod console;
mod counting;
mod destination;
mod engine_args;
mod flags;
mod formula;
mod graph;
mod help;
mod output;
mod problem;
mod reference;
mod screen;
mod selection;
mod signals;
mod slide;
mod source;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod startup;
mod statistic;
mod tour;
mod values;
mod walk;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use matwalk::{Error, ErrorKind, Result};
use std::{error::Error as _, io, io::Write as _, process::ExitCode};

const LIMIT_STATUS: u8 = 3;

/// Exact matrix powers and walk counts: every digit, fast.
#[derive(Parser, Debug)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = values::parse_threads)]
    threads: Option<usize>,
}

#[derive(Subcommand, Debug)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one, for the life of the process")]
enum Command {
    #[command(flatten)]
    Counting(counting::CountingCommand),
    /// List the walks themselves, or give one by its rank, random ones or a best one
    Walk(walk::WalkCommand),
    /// Describe a Markov chain: its classes, stationary distributions and chances of absorption
    Chain(chain::ChainCommand),
    #[command(flatten)]
    Formula(formula::FormulaCommand),
    /// Say how a graph was read, convert it, or draw it
    Graph(graph::GraphCommand),
    /// Make, count and check knight's tours
    Tour(tour::TourCommand),
    /// Solve a sliding puzzle, and print the blank's moves as one line of U, D, L and R
    Slide(slide::SlideCommand),
    #[command(flatten)]
    Reference(reference::ReferenceCommand),
}

/// Reads the arguments. Help, and most mistakes, end the process inside clap.
fn parse() -> Result<Cli> {
    let mut matches = Cli::command().try_get_matches().map_err(|refusal| {
        match (refusal.get(ContextKind::InvalidArg), refusal.get(ContextKind::InvalidValue)) {
            (Some(ContextValue::String(flag)), _) if flag == "--length" => {
                return problem::length_refused();
            }
            (Some(ContextValue::String(flag)), Some(value)) if flag.starts_with("--format") => {
                return unknown_format(value);
            }
            _ => {}
        }
        let cause = refusal.source().and_then(|source| source.downcast_ref::<Error>());
        match cause.filter(|cause| cause.kind() == ErrorKind::Limit) {
            Some(cause) => Error::new(ErrorKind::Limit, cause.to_string()),
            None => show_help_or_mistake(refusal),
        }
    })?;
    problem::check(&matches, Cli::command)?;
    formula::period::check(&matches)?;
    output::check(&matches)?;
    Ok(Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|refusal| refusal.exit()))
}

/// The library would list the formats of every command.
fn unknown_format(name: &ContextValue) -> Error {
    let matches = Cli::command().ignore_errors(true).get_matches();
    let commands = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    let formats = help::formats(commands.last().map_or("", |(command, _)| command));
    values::usage(format!("no format is called {:?}: use {formats}", name.to_string()))
}

/// Ends the process, unless the help cannot be written. clap itself would call that a success.
fn show_help_or_mistake(refusal: clap::Error) -> Error {
    let is_short = std::env::args_os().any(|argument| argument == "-h");
    let refusal =
        help::complete(Cli::command(), is_short).try_get_matches().err().unwrap_or(refusal);
    if refusal.use_stderr() {
        refusal.exit();
    }
    match refusal.print().and_then(|()| io::stdout().flush()) {
        Ok(()) => std::process::exit(0),
        Err(failure) => failure.into(),
    }
}

fn run(cli: Cli) -> Result<()> {
    // This thread is one of the pool's. If the others cannot start, it does all the work.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let pool = {
        startup::prepare_heap();
        // Threads past the cores would come to share a heap, and each would then cost a huge page.
        let cores = cli
            .threads
            .map_or(usize::MAX, |_| std::thread::available_parallelism().map_or(1, usize::from));
        pool.start_handler(move |index| {
            if index < cores {
                startup::prepare_heap();
            }
        })
    };
    // A global pool would wait for its threads to start. This one lasts as long as the process too.
    let pool = pool.use_current_thread().build();
    pool.map(std::mem::forget).ok();
    match cli.command {
        Command::Counting(command) => command.run(),
        Command::Walk(command) => command.run(),
        Command::Chain(command) => command.run(),
        Command::Formula(command) => command.run(),
        Command::Graph(command) => command.run(),
        Command::Tour(command) => command.run(),
        Command::Slide(command) => command.run(),
        Command::Reference(command) => command.run(help::complete(Cli::command(), false)),
    }
}

fn exit_status(error: &Error) -> u8 {
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    match error.kind() {
        _ if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) => 0,
        // Only a dry run cancels.
        ErrorKind::Cancelled => 0,
        ErrorKind::NoSolution => 1,
        ErrorKind::Limit => LIMIT_STATUS,
        ErrorKind::Mismatch => 4,
        ErrorKind::Output => 5,
        _ => 2,
    }
}

fn main() -> ExitCode {
    let outcome = parse().and_then(run);
    console::clear_progress();
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let status = exit_status(&error);
    if status != 0 {
        console::note(format_args!("matwalk: {}", error.mentioning(flags::flag_for)));
    }
    status.into()
}
