//! Knight's tours: making, checking and counting them.
//!
//! A tour visits every cell of a board once by knight's moves. It is closed if its last cell is a
//! move from its first.
//!
//! ```
//! use matwalk::{Format, tour};
//!
//! let mut grid = Vec::new();
//! tour::make(8, 8).obfuscate(true).build()?.write(Format::Plain, &mut grid)?;
//! assert!(tour::check(&grid[..])?.is_closed());
//! # Ok::<(), matwalk::Error>(())
//! ```

mod check;
mod existence;
mod make;
mod route;
mod shares;
mod tourney;
mod write;

pub use check::check;
pub use make::{Generator, Maker, make};
pub use route::Tour;
pub use shares::Shares;
