//! Where walks start and end: from the caller's labels, indices and weights to two vectors.

use super::{Shape, Walks};
use crate::graph::vector::{Vector, require_within};
use crate::machine::heartbeat::{pulse_at, pulsing};
use crate::matrix::sparse::SparseMatrix;
use crate::{Error, Graph, Number, Rational, Result};
use num_bigint::BigInt;
use num_traits::Zero;
use rustc_hash::FxHashSet;

/// What the caller has said about the starts, or about the ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    picks: Vec<Pick>,
    /// A weight for each vertex.
    weights: Option<Vec<Rational>>,
}

#[derive(Clone, Debug)]
enum Pick {
    /// A label, labels separated by commas, or `all`.
    List(String),
    Labels(Vec<String>),
    Indices(Vec<usize>),
}

// `from` and `to` are prepositions here, and not conversions.
#[allow(clippy::wrong_self_convention)]
impl Walks<'_> {
    /// Lets walks start here: at a label, at labels separated by commas, or at `all`.
    ///
    /// Calls add up, and so do those of [`Self::from_labels`] and [`Self::from_indices`].
    pub fn from(mut self, labels: impl Into<String>) -> Self {
        self.from.picks.push(Pick::List(labels.into()));
        self
    }

    /// Lets walks end here, as [`Self::from`] lets them start.
    pub fn to(mut self, labels: impl Into<String>) -> Self {
        self.to.picks.push(Pick::List(labels.into()));
        self
    }

    /// Lets walks start at these labels, each taken whole. With no labels there are no walks.
    pub fn from_labels(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.from.picks.push(Pick::Labels(labels.into_iter().map(Into::into).collect()));
        self
    }

    /// Lets walks end at these labels, each taken whole. With no labels there are no walks.
    pub fn to_labels(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.to.picks.push(Pick::Labels(labels.into_iter().map(Into::into).collect()));
        self
    }

    /// Lets walks start at these rows of the matrix. With no rows there are no walks.
    ///
    /// ```
    /// let path = matwalk::Graph::path(5)?;
    /// assert_eq!(path.walks().from_indices(0..2).to_indices([2]).moves(2).count()?, 1.into());
    /// assert_eq!(path.walks().from_indices([]).moves(2).count()?, 0.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_indices(mut self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.from.picks.push(Pick::Indices(vertices.into_iter().collect()));
        self
    }

    /// Lets walks end at these columns of the matrix. With no columns there are no walks.
    pub fn to_indices(mut self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.to.picks.push(Pick::Indices(vertices.into_iter().collect()));
        self
    }

    /// Takes the place of [`Self::to`]. A walk stops when it first reaches one of these, and only such walks count.
    pub fn until(mut self, labels: impl Into<String>) -> Self {
        self.stops.picks.push(Pick::List(labels.into()));
        self
    }

    /// The same as [`Self::until`], for rows of the matrix.
    pub fn until_indices(mut self, vertices: impl IntoIterator<Item = usize>) -> Self {
        self.stops.picks.push(Pick::Indices(vertices.into_iter().collect()));
        self
    }

    /// Multiplies by the row u on the left, which has a weight for each vertex.
    ///
    /// It takes the place of [`Self::from`]: a walk counts as often as its start's weight says.
    /// A table becomes the one row u·Aⁿ.
    ///
    /// ```
    /// let fibonacci = matwalk::Graph::from_rows([[1, 1], [1, 0]])?;
    /// let lucas = fibonacci.walks().left([1, 2]).moves(10).table()?;
    /// assert_eq!(lucas.as_slice(), [199.into(), 123.into()]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn left(mut self, weights: impl IntoIterator<Item = impl Number>) -> Self {
        self.from.weights = Some(weights.into_iter().map(|weight| weight.to_rational()).collect());
        self
    }

    /// Multiplies by the column v on the right, in place of [`Self::to`].
    ///
    /// A table becomes the one column Aⁿ·v.
    pub fn right(mut self, weights: impl IntoIterator<Item = impl Number>) -> Self {
        self.to.weights = Some(weights.into_iter().map(|weight| weight.to_rational()).collect());
        self
    }

    pub(super) fn has_stops(&self) -> bool {
        !self.stops.is_unset()
    }

    pub(super) fn ends(&self, shape: Shape) -> Result<Ends> {
        self.require_whole_moves(shape)?;
        if self.has_stops() && !self.to.is_unset() {
            return Err(Error::input(
                "`Walks::until` takes the place of `Walks::to` and `Walks::right`: give only one",
            ));
        }
        if self.has_stops() && self.closed {
            return Err(Error::input(
                "a walk that stops at its start has no moves: give `Walks::until` or `Walks::closed`, but not both",
            ));
        }
        // A power is of the matrix alone.
        let own = |vector| Option::filter(vector, |_| !self.is_power);
        let mut from = self.from.side(self, own(self.graph.own_starts()), STARTS)?;
        let mut to = if self.has_stops() { &self.stops } else { &self.to }.side(
            self,
            own(self.graph.own_ends()),
            ENDS,
        )?;
        if self.closed && shape == Shape::Table {
            return Err(Error::input(
                "a table's closed walks are its diagonal: count them with `Walks::each`",
            ));
        }
        if self.closed && (from.has_costs || to.has_costs) {
            return Err(Error::input(
                "closed walks take no costs for their ends: leave out `Walks::left` and `Walks::right`",
            ));
        }
        if self.closed {
            from.vector = from.vector.times(&to.vector);
            to.vector = Vector::ones(from.vector.vertices.clone());
        }
        if shape != Shape::Table {
            (from.merged, to.merged) = (None, None);
        }
        Ok(Ends { from, to })
    }

    /// Where a move takes several arcs, only the graph's own start and ends lie between moves.
    fn require_whole_moves(&self, shape: Shape) -> Result<()> {
        let is_total = matches!(shape, Shape::Count | Shape::Series);
        let is_plain = !(self.closed || self.has_stops() || self.self_avoiding || self.is_power);
        if self.graph.arcs_per_move() == 1
            || (self.from.is_unset() && self.to.is_unset() && is_total && is_plain)
        {
            return Ok(());
        }
        Err(Error::input(
            "this graph takes several arcs to fill a row, so it can only count from its own start \
             to its own ends; for other questions, build it with `Source::whole_rows`",
        ))
    }
}

/// What one side's settings are called.
struct SettingNames {
    picks: &'static str,
    weights: &'static str,
    /// The label of the row or column that a vector makes of a table.
    label: &'static str,
}

const STARTS: SettingNames =
    SettingNames { picks: "`Walks::from`", weights: "`Walks::left`", label: "left" };
const ENDS: SettingNames =
    SettingNames { picks: "`Walks::to`", weights: "`Walks::right`", label: "right" };

impl Selection {
    pub(super) fn is_unset(&self) -> bool {
        self.picks.is_empty() && self.weights.is_none()
    }

    fn side(&self, walks: &Walks<'_>, own: Option<&Vector>, names: SettingNames) -> Result<Side> {
        let (graph, has_costs) = (walks.graph, walks.has_costs());
        let size = graph.vertex_count();
        let Some(weights) = &self.weights else {
            let vector = match own {
                _ if !self.picks.is_empty() => Vector::ones(self.picked(graph)?),
                Some(own) => own.clone(),
                None => Vector::ones(pulsing(0..size).collect()),
            };
            return Ok(Side { vector, merged: None, has_costs: false });
        };
        let SettingNames { picks, weights: setting, label } = names;
        if !self.picks.is_empty() {
            return Err(Error::input(format!(
                "{setting} takes the place of {picks}: give only one"
            )));
        }
        if weights.len() != size {
            let length = weights.len();
            return Err(Error::input(format!(
                "{setting} needs a number for each of the {size} vertices, and has {length}"
            )));
        }
        let pairs = weights
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, weight)| has_costs || !weight.is_zero());
        Ok(Side { vector: Vector::weighted(pairs, size)?, merged: Some(label), has_costs })
    }

    /// The vertices in the order given, each once.
    fn picked(&self, graph: &Graph) -> Result<Vec<usize>> {
        let (mut chosen, mut seen) = (Vec::new(), FxHashSet::default());
        let mut choose = |vertex| chosen.extend(seen.insert(vertex).then_some(vertex));
        let mut finder = graph.finder();
        for pick in &self.picks {
            match pick {
                Pick::List(list) => finder.resolve(list, true, &mut choose)?,
                Pick::Labels(labels) => {
                    pulsing(labels).try_for_each(|label| finder.require(label).map(&mut choose))?;
                }
                Pick::Indices(vertices) => {
                    for &vertex in pulsing(vertices) {
                        require_within(vertex, graph.vertex_count())?;
                        choose(vertex);
                    }
                }
            }
        }
        Ok(chosen)
    }
}

/// The vertices that walks may start and end at.
pub(crate) struct Ends {
    pub(crate) from: Side,
    pub(crate) to: Side,
}

/// The starts or the ends, with their weights.
pub(crate) struct Side {
    pub(crate) vector: Vector,
    /// If the vertices add up to one line of a table, that line's label.
    pub(super) merged: Option<&'static str>,
    /// Whether the vector holds costs. Otherwise it costs nothing to start or end at its vertices.
    pub(super) has_costs: bool,
}

impl Side {
    /// How many lines of a table or list this side makes.
    pub(crate) fn len(&self) -> usize {
        if self.merged.is_some() { 1 } else { self.vector.vertices.len() }
    }

    /// A row for each of those lines.
    pub(super) fn each(&self, width: usize) -> SparseMatrix {
        if self.merged.is_some() { self.vector.row(width) } else { self.vector.rows(width) }
    }

    /// The label of each of those lines.
    pub(crate) fn labels<'a>(
        &'a self,
        graph: &'a Graph,
    ) -> impl Iterator<Item = String> + Clone + 'a {
        (0..self.len()).inspect(|&line| pulse_at(line)).map(|line| match self.merged {
            Some(label) => label.to_owned(),
            None => graph.label(self.vector.vertices[line]).into_owned(),
        })
    }
}

impl Ends {
    /// The denominator that the two vectors have between them.
    pub(super) fn denominator(&self) -> BigInt {
        &self.from.vector.denominator * &self.to.vector.denominator
    }

    /// The side that counts are listed by.
    pub(crate) fn side(&self, per: super::Per) -> &Side {
        if per == super::Per::Start { &self.from } else { &self.to }
    }
}
