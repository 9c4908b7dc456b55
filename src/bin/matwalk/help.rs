//! Finishes the help pages. That happens only when one is asked for, so other runs do not pay for it.

use clap::{Arg, Command};

const EXAMPLES: &str = "Examples:
  matwalk keypad 10
  matwalk count board:8x8 --from a1 --to h8 --moves 6
  matwalk power '[[1,1],[1,0]]' 2^64 --mod 1e9+7
  matwalk term 30 'a(n) = 3*a(n-1) + n; a(0) = 2'
  matwalk formula words:01 --avoid 11

Run matwalk COMMAND --help for the options of a command.";

/// The flags that `-h` shows. `--help` shows them all.
const COMMON_FLAGS: &str = "moves length from to closed per signature initial gf sum minimal \
    open optimal rank sample size mod digits summary format output help";

const COUNT: &str = "text, plain, csv, tsv, json, list, gp, mathematica or latex";
const FORMULA: &str = "text, json, gp, mathematica, latex, sympy or oeis";

/// The formats that a command writes.
pub fn formats(command: &str) -> &'static str {
    match command {
        "formula" | "solve" | "guess" => FORMULA,
        "table" => "text, plain, csv, tsv, json, latex, svg, mtx, gp, mathematica or edges",
        "power" => {
            "text, plain, csv, tsv, json, latex, svg, mtx, gp, mathematica or edges. With n for \
             the exponent: text, json, gp, mathematica, latex or sympy"
        }
        "series" => "text, plain, csv, tsv, json, list, gp or mathematica",
        "polynomial" => "text, plain, list, json, gp, mathematica or latex",
        "graph" => {
            "text, json, edges, dot, graph6, sparse6, digraph6, graphml, gexf, gml, pajek, dimacs, \
             contest, adjlist, metis, svg, mtx, plain, csv, tsv, gp, mathematica or latex"
        }
        "make" | "check" => "text, plain, json or svg",
        "chain" => "text or json",
        "walk" => "text, plain, csv, tsv, json or svg",
        "slide" | "period" => "text, plain or json",
        _ => COUNT,
    }
}

/// The program with examples and each command's own formats. Short help has only the common flags.
///
/// The caller must say which is wanted. clap would take `--help` for `-h`, because it has decided
/// that the two are alike by the time that the flags can be reached.
pub fn complete(program: Command, is_short: bool) -> Command {
    let mut program = program.after_help(EXAMPLES);
    program.build();
    complete_command(program, is_short)
}

fn complete_command(command: Command, is_short: bool) -> Command {
    if command.has_subcommands() {
        return command.mut_subcommands(|command| complete_command(command, is_short));
    }
    let name = command.get_name().to_owned();
    command.mut_args(|argument| {
        let is_common = |flag| COMMON_FLAGS.split(' ').any(|common| common == flag);
        let is_rare = argument.get_long().is_some_and(|flag| !is_common(flag));
        fitted(argument, &name, is_short).hide_short_help(is_short && is_rare)
    })
}

/// An argument that several commands share, in the words of one of them.
fn fitted(argument: Arg, command: &str, is_short: bool) -> Arg {
    match (argument.get_id().as_str(), command) {
        ("format", _) => argument.help(format!("Write {}", formats(command))),
        ("graph", "power" | "polynomial" | "chain") => argument.value_name("MATRIX").help(
            "A literal such as '[[1,1],[1,0]]', a file, - for standard input, or a graph such as \
             board:8x8",
        ),
        ("graph", "period") => argument.value_name("MATRIX").help(
            "A matrix as for power, or equations such as 'a(n) = 2a(n-1) + 1; a(0) = 0', or @FILE \
             with equations",
        ),
        ("help", _) if is_short => argument.help("Print help; --help lists every option"),
        _ => argument,
    }
}
