//! Telling the format from the text, where no setting, extension or header has stated it.

pub(crate) mod detect;
mod doubts;
pub(crate) mod foreign;
pub(crate) mod lines;
