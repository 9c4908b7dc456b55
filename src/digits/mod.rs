//! Proved digits of an answer, at any exponent.
//!
//! Each number is enclosed in a ball, by powers of the matrix or from its own recurrence, and
//! digits are given only where the whole ball agrees on them. The numbers that are left open are
//! asked for again, and the planner then weighs more precision against the exact answer.

mod balls;
mod bostan_mori;
mod coefficients;
mod expansion;
mod fraction_summary;
mod long_run;
mod loss;
mod part;
mod powers;
mod reader;
mod rounding;
mod route;
mod summary;
mod tail;

pub(crate) use coefficients::EnclosedCoefficients;
pub(crate) use fraction_summary::FractionSummaries;
pub(crate) use long_run::IterativeRefinement;
pub(crate) use reader::significant_digits;
pub(crate) use rounding::Rounder;
pub(crate) use route::BallRoute;
pub(crate) use summary::{last_digits_question, summary_text};
