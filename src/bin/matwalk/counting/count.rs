//! The `count` command, which answers each graph of its input.

use super::common::{CommonArgs, PerArgs};
use crate::batches;
use crate::problem::ProblemArgs;
use crate::selection::{LengthArgs, SelectionArgs};
use crate::source::announce;
use clap::Args;
use matwalk::{ErrorKind, Format, Graph, Options, Reading, Result};
use std::io::Write;
use std::time::Instant;

#[derive(Args, Debug)]
pub struct CountArgs {
    #[command(flatten)]
    graph: ProblemArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    per: PerArgs,
    #[command(flatten)]
    common: CommonArgs,
}

impl CountArgs {
    pub fn run(self) -> Result<()> {
        self.common.output.write_numbers(|out| self.count_each_graph(out))
    }

    fn count_each_graph(&self, out: &mut dyn Write) -> Result<()> {
        /// Fewer graphs than this are not worth waking other threads for.
        const LONG_STREAM: usize = 64;

        let (engine, format) = (&self.common.engine, self.common.output.format(Format::Text));
        let (mut began, mut dry_run) = (Instant::now(), Ok(()));
        let mut is_first = true;
        let mut answer = |reading: Reading, out: &mut dyn Write| {
            if !std::mem::take(&mut is_first) {
                engine.restart();
            }
            let reading = announce(reading, engine.explains());
            engine.note_time("read", began.elapsed());
            match self.count(reading.graph(), engine.options(), format, out) {
                // A dry run explains every graph of the input.
                Err(error) if error.kind() == ErrorKind::Cancelled => dry_run = Err(error),
                outcome => outcome?,
            }
            began = Instant::now();
            Ok(())
        };
        let mut source = self.common.source(self.graph.source(engine.options())?)?;
        if self.length.range().is_some_and(|range| range.is_limit) {
            source = source.whole_rows(true);
        }
        let (mut readings, mut answered) = (source.readings()?, 0);
        while let Some(reading) = readings.next() {
            answer(reading?, out)?;
            answered += 1;
            if answered == LONG_STREAM && !engine.writes_notes() {
                let quick_answer = |graph: &Graph, out: &mut dyn Write| {
                    self.count(graph, engine.options_for_quick_work(), format, out)
                };
                return batches::answer_all(readings, &quick_answer, answer, out);
            }
        }
        dry_run
    }

    fn count(
        &self,
        graph: &Graph,
        options: Options,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.common.check_lengths(graph, &self.length)?;
        let walks = self.common.configure(graph.walks(), options);
        let walks = self
            .length
            .apply(self.selection.apply(walks, &self.common.engine)?, self.per.shape())?;
        self.per.write(&walks, format, out)
    }
}
