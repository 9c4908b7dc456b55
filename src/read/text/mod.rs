//! From bytes to text, and from text to fields, values and entries: what the readers of all formats share.

pub(crate) mod arcs;
pub(crate) mod decode;
pub(crate) mod document;
pub(crate) mod dot_tokens;
pub(crate) mod entry;
pub(crate) mod fields;
pub(crate) mod heading;
pub(crate) mod input;
pub(crate) mod spellings;

pub(crate) mod polynomial;
pub(crate) mod unpack;
pub(crate) mod value;
pub(crate) mod xml;
