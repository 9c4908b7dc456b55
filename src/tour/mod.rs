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
//! assert_eq!(tour::on(6, 6).count()?, 9862.into());
//! # Ok::<(), matwalk::Error>(())
//! ```

mod check;
mod count;
mod existence;
mod make;
mod route;
mod shares;
mod tourney;
mod write;

pub use check::check;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub use count::count_plainly;
pub use count::{Tours, on};
pub use make::{Generator, Maker, make};
pub use route::Tour;
pub use shares::Shares;
