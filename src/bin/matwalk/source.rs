//! The GRAPH argument and its flags.
