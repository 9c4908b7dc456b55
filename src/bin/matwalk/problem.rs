//! The GRAPH argument of the commands that also take words, arrays and tilings.

use crate::source::{GRAPH, GraphArgs, READING};
use crate::values::{parse_count, usage};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};
use matwalk::{Error, Options, Result, Source, Wrap, read_text};
use std::path::PathBuf;

#[derive(Args, Debug)]
pub struct ProblemArgs {
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Words, arrays and tilings")]
struct ConditionArgs {
    /// With words:LETTERS as the GRAPH, keep the words that hold none of these patterns. A dot is
    /// any letter, [AT] is either of two, and @FILE reads the list from a file
    #[arg(long, value_name = "P,..", allow_hyphen_values = true)]
    avoid: Vec<String>,
    /// Keep the words that hold each of these patterns
    #[arg(long, value_name = "P,..", allow_hyphen_values = true)]
    contain: Vec<String>,
    /// Keep the words that match this regular expression as a whole
    #[arg(long = "match", value_name = "REGEX", allow_hyphen_values = true)]
    regexes: Vec<String>,
    /// Count arrays with rows of K letters. A slash separates the rows of a pattern
    #[arg(long, value_name = "K", value_parser = parse_count)]
    width: Option<usize>,
    /// With tilings:WIDTH as the GRAPH, use these tiles: domino, RxC, a polyomino such as L3, or a
    /// drawing such as '##/#.'. 2*domino has the weight 2
    #[arg(long, value_name = "T,..")]
    tiles: Vec<String>,
    /// Do not turn or flip the tiles
    #[arg(long)]
    fixed: bool,
    /// Count a word as the product of its letters' weights, such as A=0.3,C=0.2. The others have 1
    #[arg(long, value_name = "L=W,..", allow_hyphen_values = true)]
    letter_weights: Vec<String>,
    /// Join the ends of a word, array or strip: length, width or both
    #[arg(long, value_name = "WHAT")]
    wrap: Option<Wrap>,
}

impl ProblemArgs {
    pub fn source(&self, options: Options) -> Result<Source> {
        let ConditionArgs { avoid, contain, regexes, width, tiles, fixed, letter_weights, wrap } =
            &self.conditions;
        let mut source = self.graph.source(options.clone()).fixed(*fixed);
        source = lists(avoid, &options)?.into_iter().fold(source, Source::avoid);
        source = lists(contain, &options)?.into_iter().fold(source, Source::contain);
        source = lists(tiles, &options)?.into_iter().fold(source, Source::tiles);
        source = lists(letter_weights, &options)?.into_iter().fold(source, Source::letter_weights);
        source = wrap.iter().copied().fold(source, Source::wrap);
        source = regexes.iter().fold(source, Source::matching);
        Ok(width.iter().copied().fold(source, Source::width))
    }
}

/// The arguments, with each `@FILE` replaced by its text. A file may list nothing.
pub fn lists(arguments: &[String], options: &Options) -> Result<Vec<String>> {
    let list = |argument: &String| match argument.strip_prefix('@') {
        Some(path) => Ok(Some(read_text(path, options)?).filter(|text| !text.trim().is_empty())),
        None => Ok(Some(argument.clone())),
    };
    arguments.iter().map(list).filter_map(Result::transpose).collect()
}

pub fn length_refused() -> Error {
    usage(
        "people mean two things by length, so there is no --length: \
         use --moves N for N edges, or --vertices N for N-1 edges",
    )
}

/// Words and tilings have a length, and bring their own start and ends. Other graphs do not.
///
/// This refuses the flags that are for the other kind. `program` describes every command.
pub fn check(matches: &ArgMatches, program: impl FnOnce() -> Command) -> Result<()> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(()) };
    let is_given = |id: &str| {
        matches.ids().any(|given| given == id)
            && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    let graph = matches.try_get_one::<PathBuf>("graph").ok().flatten();
    let form = graph.and_then(|graph| Some(graph.to_str()?.split_once(':')?.0.to_lowercase()));
    let Some(form) = form.filter(|form| ["words", "tilings"].contains(&&**form)) else {
        return if is_given("length") { Err(length_refused()) } else { Ok(()) };
    };
    let mut program = program();
    program.build();
    let flags =
        Vec::from_iter(program.find_subcommand(name).into_iter().flat_map(Command::get_arguments));
    if !flags.iter().any(|flag| flag.get_id() == "avoid") {
        return Err(usage(format!(
            "{name} does not take {form}: use count, series, walk, formula or graph"
        )));
    }
    if let Some(flag) = flags.iter().find(|flag| is_given(flag.get_id().as_str()) && !suits(flag)) {
        return Err(usage(format!(
            "--{} does not go with {form}, which bring their own graph, start and ends",
            flag.get_long().unwrap_or_default()
        )));
    }
    if ["count", "series", "walk"].contains(&name) && !is_given("length") && !is_given("moves") {
        return Err(usage(format!(
            "say how long the {form} are, with --length N or --length A..B"
        )));
    }
    Ok(())
}

/// Of the flags that shape a graph or choose its walks, only those about lengths suit a problem.
fn suits(flag: &Arg) -> bool {
    !matches!(flag.get_help_heading(), Some(GRAPH | READING | "Walks"))
        || ["length", "moves", "step", "offset", "discount"].contains(&flag.get_id().as_str())
}
