//! Arithmetic modulo a machine word.
