//! The `keypad` command.

use super::common::{CommonArgs, PerArgs};
use crate::console;
use crate::selection::SelectionArgs;
use crate::values::{NumberRange, usage};
use clap::Args;
use matwalk::num_bigint::BigInt;
use matwalk::{Format, Pick, Piece, Result, Source, VertexList};

#[derive(Args, Debug)]
pub struct KeypadArgs {
    /// How many keys are pressed, or a range A..B of lengths to add up. Numbers start at key 1
    /// unless --from says otherwise
    #[arg(value_name = "N", allow_negative_numbers = true)]
    keys: NumberRange,
    /// The piece that dials: knight, king, queen, rook, bishop, wazir, camel, zebra, or a leaper A,B
    #[arg(long, default_value = "knight")]
    piece: Piece,
    /// Remove these keys, or those listed in @FILE
    #[arg(long, value_name = "V,..")]
    without: Vec<VertexList>,
    /// Give the probability of a random walk, in place of the number of walks
    #[arg(long)]
    random_walk: bool,
    /// Print the numbers themselves, as the command walk does
    #[arg(long, conflicts_with = "per")]
    list: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl KeypadArgs {
    pub fn run(self) -> Result<()> {
        let Self { keys, piece, without, random_walk, list, selection, per, common } = self;
        if keys.first < BigInt::from(1) {
            return Err(usage(format!("a number cannot have {} keys: the least is 1", keys.first)));
        }
        let source = common.source(Source::new("keypad"))?.piece(piece).random_walk(random_walk);
        let graph = without.into_iter().fold(source, Source::without_list).read()?.into_graph();
        if common.engine.explains() {
            console::note(format_args!(
                "read as the keypad: {} keys, {} arcs",
                graph.vertex_count(),
                graph.arc_count()
            ));
        }
        let walks = selection.apply(common.walks(&graph), &common.engine)?;
        let walks = if selection.ends.has_starts() { walks } else { walks.from("1") };
        let walks = keys.as_vertices(walks, per.shape())?;
        if list {
            common.statistic.require_exactly("--list")?;
            return common.output.write(|out| {
                walks.write_walks(&Pick::All, common.output.format(Format::Text), out)
            });
        }
        common
            .output
            .write_numbers(|out| per.write(&walks, common.output.format(Format::Text), out))
    }
}
