//! Notices a number that is too long for the terminal's screen.

use crate::console;
use matwalk::Result;
use std::io::{self, Write};
use terminal_size::{Height, Width, terminal_size};

/// Lets `answer` write to a terminal, and then points to `--summary` if a number has scrolled by.
pub fn with_hint(
    out: &mut dyn Write,
    answer: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut watched = DigitRuns { out, current: 0, longest: 0 };
    answer(&mut watched)?;
    watched.flush()?;
    let (Width(columns), Height(rows)) = terminal_size().unwrap_or((Width(80), Height(24)));
    if watched.longest > usize::from(columns) * usize::from(rows) {
        console::note(format_args!(
            "matwalk: a number of {} digits does not fit on the screen. Add --summary to see its \
             first and last digits, or --output FILE to save it.",
            watched.longest
        ));
    }
    Ok(())
}

/// Passes text on, and keeps the length of its longest run of digits.
struct DigitRuns<'a> {
    out: &'a mut dyn Write,
    current: usize,
    longest: usize,
}

impl Write for DigitRuns<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let written = self.out.write(text)?;
        for byte in &text[..written] {
            self.current = if byte.is_ascii_digit() { self.current + 1 } else { 0 };
            self.longest = self.longest.max(self.current);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
