//! Every way to answer.

use crate::digits::{BallRoute, EnclosedCoefficients, FractionSummaries, IterativeRefinement};
use crate::method::recurrence::{cayley_hamilton, interpolation, krylov, terms::Terms};
use crate::method::{
    Algorithm, by_lengths, coefficients, components, dp, fraction_stepping, keypad, long_run,
    min_plus, multimodular, self_avoiding, sparse, squaring, tiny,
};

/// The algorithms that the planner chooses among, in the order in which it asks them. Those that must
/// study the graph come late, since a quick one before them spares that.
pub(crate) static ALGORITHMS: &[&dyn Algorithm] = &[
    &tiny::Tiny,
    &keypad::Keypad,
    &dp::Stepping,
    &squaring::Squaring,
    &multimodular::MultimodularSquaring,
    &Terms::BostanMori,
    &Terms::Fiduccia,
    &interpolation::Interpolation,
    &cayley_hamilton::CayleyHamilton,
    &krylov::Krylov,
    &sparse::Maps,
    &sparse::Triangles,
    &sparse::Acyclic,
    &sparse::Neighbourhoods,
    &sparse::Traces,
    &sparse::SparseSquaring,
    &components::ByComponents,
    &by_lengths::ByLengths,
    &fraction_stepping::FractionStepping,
    &BallRoute::FixedPoint,
    &BallRoute::FloatingPoint,
    &BallRoute::Stepping,
    &BallRoute::DoubleDouble,
    &BallRoute::Recurrence,
    &FractionSummaries,
    &coefficients::PolynomialSquaring,
    &coefficients::Halves,
    &EnclosedCoefficients,
    &min_plus::ByVectors::Stepping,
    &min_plus::ByVectors::Cyclicity,
    &min_plus::MinPlusSquaring,
    &long_run::LinearSolving::Lifting,
    &long_run::LinearSolving::Residues,
    &long_run::GeneratingFunctions,
    &IterativeRefinement,
    &self_avoiding::Backtracking,
];
