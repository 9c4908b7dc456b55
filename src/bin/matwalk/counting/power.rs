//! The commands whose answer is a matrix: `table` and `power`.

use super::common::CommonArgs;
use crate::selection::{EndArgs, LengthArgs, VectorArgs};
use crate::source::GraphArgs;
use crate::values::{NumberRange, usage};
use clap::Args;
use matwalk::formula::TableFormula;
use matwalk::{Format, Result, Shape};
use std::str::FromStr;

#[derive(Args, Debug)]
#[command(mut_arg("length", |arg| arg.hide(true)))]
pub struct TableArgs {
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    length: LengthArgs,
    #[command(flatten)]
    ends: EndArgs,
    #[command(flatten)]
    common: CommonArgs,
    /// Leave the zeros out of --format mtx, as --format edges always does
    #[arg(long, help_heading = "Output")]
    nonzero: bool,
}

impl TableArgs {
    pub fn run(self) -> Result<()> {
        let Self { graph, length, ends, common, nonzero } = self;
        let graph = common.read(graph.source(common.engine.options()))?;
        common.check_lengths(&graph, &length)?;
        let walks =
            length.apply(ends.apply(common.walks(&graph), &common.engine)?, Shape::Table)?;
        let walks = walks.nonzero(nonzero).shorten(common.output.is_terminal());
        let format = common.output.format(Format::Text);
        common.output.write_numbers(|out| walks.write_table(format, out))
    }
}

#[derive(Args, Debug)]
pub struct PowerArgs {
    #[command(flatten)]
    matrix: GraphArgs,
    /// The exponent, a range A..B or A.. of them to add up, inf for the limit, or the letter n for a
    /// closed form. A negative exponent raises the inverse
    #[arg(value_name = "N", allow_hyphen_values = true)]
    exponent: Exponent,
    #[command(flatten)]
    vectors: VectorArgs,
    #[command(flatten)]
    common: CommonArgs,
    /// Leave the zeros out of --format mtx, as --format edges always does
    #[arg(long, help_heading = "Output")]
    nonzero: bool,
}

impl PowerArgs {
    pub fn run(self) -> Result<()> {
        match &self.exponent {
            Exponent::Numbers(exponents) => self.write_power(exponents),
            Exponent::Letter => self.write_closed_form(),
        }
    }

    fn write_power(&self, exponents: &NumberRange) -> Result<()> {
        let Self { matrix, vectors, common, nonzero, .. } = self;
        let matrix = common.read(matrix.source(common.engine.options()).expect_matrix(true))?;
        common.check_rounding(
            &matrix,
            exponents.last.clone().map(|last| last.max(-&exponents.first)),
        )?;
        // A terminal gets its columns lined up, and every digit unless it asks for text.
        let is_terminal = common.output.is_terminal();
        let format = common.output.format(if is_terminal { Format::Text } else { Format::Plain });
        let asks_for_text = common.output.format(Format::Plain) == Format::Text;
        let walks = exponents
            .as_moves(vectors.apply(common.power(&matrix), &common.engine)?, Shape::Table)?
            .nonzero(*nonzero)
            .shorten(is_terminal && asks_for_text);
        common.output.write_numbers(|out| walks.write_matrix(format, out))
    }

    fn write_closed_form(&self) -> Result<()> {
        let Self { matrix, vectors, common, nonzero, .. } = self;
        if *nonzero {
            return Err(usage("--nonzero needs a number for the exponent"));
        }
        let format = common.output.format(Format::Text);
        TableFormula::check_output(format)?;
        let matrix = common.read(matrix.source(common.engine.options()).expect_matrix(true))?;
        let formula = vectors.apply(common.power(&matrix), &common.engine)?.table_formula()?;
        common.output.write(|out| formula.write(format, out))
    }
}

#[derive(Clone, Debug)]
enum Exponent {
    Numbers(Box<NumberRange>),
    Letter,
}

impl FromStr for Exponent {
    type Err = matwalk::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "n" => Ok(Self::Letter),
            _ if text.len() == 1 && text.starts_with(char::is_alphabetic) => {
                Err(usage("give a number, or the letter n for a closed form"))
            }
            _ => text.parse().map(Box::new).map(Self::Numbers),
        }
    }
}
