//! The flags that say which walks are meant.

use crate::engine_args::EngineArgs;
use crate::values::{NumberRange, usage};
use clap::Args;
use matwalk::num_bigint::BigInt;
use matwalk::{Result, Shape, VertexList, Walks, parse_integer};

#[derive(Args, Debug)]
#[command(next_help_heading = "Walks")]
pub struct VectorArgs {
    /// Multiply by this row on the left: a number for each vertex, pairs such as a=5,c=7, or @FILE
    #[arg(long, value_name = "U", allow_hyphen_values = true)]
    left: Option<VertexList>,
    /// Multiply by this column on the right, given in the same way
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    right: Option<VertexList>,
}

impl VectorArgs {
    pub fn is_given(&self) -> bool {
        self.left.is_some() || self.right.is_some()
    }

    pub fn apply<'a>(&self, mut walks: Walks<'a>, engine: &EngineArgs) -> Result<Walks<'a>> {
        let graph = walks.graph();
        let weights = |list: &VertexList, flag: &str| {
            list.weights(graph, &engine.options()).map_err(|error| error.at(flag))
        };
        if let Some(left) = &self.left {
            walks = walks.left(weights(left, "--left")?);
        }
        if let Some(right) = &self.right {
            walks = walks.right(weights(right, "--right")?);
        }
        Ok(walks)
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Walks")]
pub struct EndArgs {
    /// Where walks start: labels separated by commas, all, or @FILE with a label on each line
    #[arg(long, value_name = "V,..", allow_negative_numbers = true, conflicts_with = "left")]
    from: Vec<VertexList>,
    /// Where walks end, given in the same way
    #[arg(long, value_name = "V,..", allow_negative_numbers = true, conflicts_with = "right")]
    to: Vec<VertexList>,
    /// Stop each walk when it first reaches one of these, and count only such walks
    #[arg(long, value_name = "V,..", allow_negative_numbers = true, conflicts_with_all = ["to", "right"])]
    until: Vec<VertexList>,
    #[command(flatten)]
    vectors: VectorArgs,
}

impl EndArgs {
    pub fn has_starts(&self) -> bool {
        !self.from.is_empty() || self.vectors.left.is_some()
    }

    pub fn apply<'a>(&self, mut walks: Walks<'a>, engine: &EngineArgs) -> Result<Walks<'a>> {
        let graph = walks.graph();
        for list in &self.from {
            walks = walks.from_indices(list.indices(graph, &engine.options())?);
        }
        for list in &self.to {
            walks = walks.to_indices(list.indices(graph, &engine.options())?);
        }
        for list in &self.until {
            walks = walks.until_indices(list.indices(graph, &engine.options())?);
        }
        self.vectors.apply(walks, engine)
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Walks")]
pub struct SelectionArgs {
    #[command(flatten)]
    pub ends: EndArgs,
    /// Keep walks that end where they began
    #[arg(long)]
    closed: bool,
    /// Keep walks that repeat no vertex; this takes exponential time
    #[arg(long)]
    self_avoiding: bool,
}

impl SelectionArgs {
    pub fn apply<'a>(&self, walks: Walks<'a>, engine: &EngineArgs) -> Result<Walks<'a>> {
        let walks = self.ends.apply(walks, engine)?;
        let walks = if self.closed { walks.closed() } else { walks };
        Ok(if self.self_avoiding { walks.self_avoiding() } else { walks })
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Walks")]
pub struct LengthArgs {
    /// How many moves (edges) a walk has, a range A..B with both ends included, A.. for no end, or inf for the limit
    #[arg(long, value_name = "N", allow_hyphen_values = true, conflicts_with = "vertices")]
    moves: Option<NumberRange>,
    /// How many vertices a walk has, which is one more than its moves, or a range A..B
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    vertices: Option<NumberRange>,
    /// For words and tilings: the letters of a word or the rows of a strip, or a range A..B
    #[arg(long, value_name = "N", allow_hyphen_values = true, conflicts_with_all = ["moves", "vertices"])]
    length: Option<NumberRange>,
}

impl LengthArgs {
    fn moves(&self) -> Option<&NumberRange> {
        self.moves.as_ref().or(self.length.as_ref())
    }

    /// The lengths, by moves or by vertices.
    pub fn range(&self) -> Option<&NumberRange> {
        self.moves().or(self.vertices.as_ref())
    }

    /// The most moves that a walk has, if a last length is given.
    pub fn most_moves(&self) -> Option<BigInt> {
        Some(self.range()?.last.as_ref()? - u8::from(self.vertices.is_some()))
    }

    pub fn apply<'a>(&self, walks: Walks<'a>, shape: Shape) -> Result<Walks<'a>> {
        match (self.moves(), &self.vertices) {
            (Some(moves), _) => moves.as_moves(walks, shape),
            (_, Some(vertices)) => vertices.as_vertices(walks, shape),
            _ => Ok(walks),
        }
    }

    /// For a formula, which has a first length and no last.
    pub fn apply_start<'a>(&self, walks: Walks<'a>) -> Result<Walks<'a>> {
        let start = |span: &NumberRange| match &span.last {
            _ if span.is_limit => {
                Err(usage("a formula is for every length: for the limit, use count"))
            }
            _ if span.tower.is_some() => Err(usage("a formula cannot start or end at a tower")),
            Some(last) if *last != span.first => {
                Err(usage(format!("a formula has no last term: write {}..", span.first)))
            }
            _ => Ok(span.first.clone()),
        };
        Ok(match (self.moves(), &self.vertices) {
            (Some(moves), _) => walks.moves(start(moves)?),
            (_, Some(vertices)) => walks.vertices(start(vertices)?),
            _ => walks,
        })
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Walks")]
pub struct StepArgs {
    /// Keep every K-th length, from the first
    #[arg(long, value_name = "K", value_parser = parse_integer, allow_hyphen_values = true)]
    step: Option<BigInt>,
    /// Number the terms I, I+1, ...
    #[arg(long, value_name = "I", value_parser = parse_integer, allow_hyphen_values = true)]
    offset: Option<BigInt>,
}

impl StepArgs {
    pub fn apply<'a>(&self, walks: Walks<'a>) -> Walks<'a> {
        let walks = self.step.iter().cloned().fold(walks, Walks::step);
        self.offset.iter().cloned().fold(walks, Walks::offset)
    }
}
