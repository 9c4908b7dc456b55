//! What the pictures share.

use super::label;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// The most characters of a label that a picture shows.
const LONGEST_LABEL: usize = 24;

/// The width of a character, as a share of the font's size.
const CHARACTER_WIDTH: f64 = 0.64;

/// Opens a picture on a white ground, so that it reads on a dark page too.
pub(super) fn open(width: f64, height: f64, out: &mut dyn Write) -> io::Result<()> {
    let (width, height) = (width.ceil(), height.ceil());
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>"
    )
}

pub(super) fn square(x: f64, y: f64, side: f64, fill: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"{fill}\"/>")
}

/// About how wide a label is drawn, in a font of size 1.
pub(super) fn text_width(label: &str) -> f64 {
    clipped(label).width() as f64 * CHARACTER_WIDTH
}

/// A label, level with `y`.
pub(super) fn text(x: f64, y: f64, label: &str, out: &mut dyn Write) -> io::Result<()> {
    let label = label::xml(&clipped(label));
    writeln!(out, "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\">{label}</text>")
}

fn clipped(label: &str) -> String {
    let label = label::terminal(label);
    match label.char_indices().nth(LONGEST_LABEL) {
        Some((cut, _)) => format!("{}…", &label[..cut]),
        None => label.into(),
    }
}
