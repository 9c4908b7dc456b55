//! The `chain` command.

use crate::engine_args::EngineArgs;
use crate::output::OutputArgs;
use crate::source::{GraphArgs, read};
use crate::values::parse_digits;
use matwalk::{Format, Result};

#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  matwalk chain '[[0.9,0.1],[0.5,0.5]]'
  matwalk chain '[[1,0,0],[1/3,0,2/3],[0,0,1]]' --format json
  matwalk chain board:3x3 --piece king --random-walk --digits 4")]
pub struct ChainCommand {
    #[command(flatten)]
    matrix: GraphArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Give each number to D proved significant digits
    #[arg(long, value_name = "D", value_parser = parse_digits, allow_negative_numbers = true, help_heading = "Output")]
    digits: Option<usize>,
}

impl ChainCommand {
    pub fn run(self) -> Result<()> {
        let Self { matrix, engine, output, digits } = self;
        let source = matrix.source(engine.options()).expect_matrix(true).any_weights(true);
        let graph = read(&source, &engine)?;
        let chain = graph.chain()?.options(engine.options());
        output.write(|out| chain.write(output.format(Format::Text), digits, out))
    }
}
