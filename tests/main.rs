//! Every test of the public interface. They are one program, so that it is compiled and linked once.

mod common;

mod best_walks;
mod boards;
mod cli;
mod digits;
mod engine;
mod formula;
mod fractions;
mod known;
mod long_run;
mod matrices;
mod methods;
mod numbers;
mod read;
mod recurrences;
mod round_trips;
mod self_avoiding;
mod slide;
mod statistic;
mod tour_cli;
mod tour_count;
mod tour_make;
mod words;
mod write;
