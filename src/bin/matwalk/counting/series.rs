//! The `series` command.

use super::common::{CommonArgs, PerArgs};
use crate::problem::ProblemArgs;
use crate::selection::{LengthArgs, SelectionArgs, StepArgs};
use clap::Args;
use matwalk::{Format, Result, Shape};

#[derive(Args, Debug)]
#[command(mut_arg("per", |arg| arg.help("Give a column for each start, or for each end")))]
pub struct SeriesArgs {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    step: StepArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl SeriesArgs {
    pub fn run(self) -> Result<()> {
        let Self { graph, length, step, selection, per, common } = self;
        let graph = common.read(graph.source(common.engine.options())?)?;
        common.check_lengths(&graph, &length)?;
        let walks = selection.apply(common.walks(&graph), &common.engine)?;
        let walks = length.apply(step.apply(walks), Shape::Series)?;
        let format = common.output.format(Format::Text);
        common.output.write_numbers(|out| match per.side() {
            Some(per) => walks.write_series_each(per, format, out),
            None => walks.write_series(format, out),
        })
    }
}
