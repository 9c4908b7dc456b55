//! Where answers go, and in which format.

use crate::destination::{Destination, stdout};
use crate::screen;
use clap::{ArgMatches, Args};
use matwalk::{Error, Format, Result};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

const BUFFER_BYTES: usize = 1 << 16;

/// Refuses an `--output` that would put text where something else is expected, before any work.
pub fn check(mut matches: &ArgMatches) -> Result<()> {
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    let Ok(Some(path)) = matches.try_get_one::<PathBuf>("output") else { return Ok(()) };
    Format::check_path(path, matches.contains_id("format"))
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The format, which `help` lists for each command
    #[arg(long, short, value_name = "F")]
    format: Option<Format>,
    /// Write to this file. Without --format, its extension picks the format. A name that ends in .gz
    /// or .bz2 is compressed
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Bzip2,
}

impl OutputArgs {
    /// The format asked for by flag or by extension, or else `default`.
    pub fn format(&self, default: Format) -> Format {
        self.format
            .or_else(|| Format::of_path(split_compression(self.file()?).0))
            .unwrap_or(default)
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    pub fn is_file(&self) -> bool {
        self.file().is_some()
    }

    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Gives `answer` a buffered writer. If it fails, an older file stays as it was.
    pub fn write(&self, answer: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(path) = self.file() else {
            return buffered(stdout()?, answer).map(drop);
        };
        let (_, compression) = split_compression(path);
        let in_file = |error: io::Error| Error::from(error).at(path.display());
        let destination = Destination::open(path).map_err(in_file)?;
        let file = destination.file();
        let finished = match compression {
            None => buffered(file, answer).map(Ok)?,
            Some(Compression::Gzip) => {
                buffered(flate2::write::GzEncoder::new(file, Default::default()), answer)?.finish()
            }
            Some(Compression::Bzip2) => {
                buffered(bzip2::write::BzEncoder::new(file, Default::default()), answer)?.finish()
            }
        };
        finished.map_err(in_file)?;
        destination.finish().map_err(in_file)
    }

    /// The same for a command that has `--summary`. On a terminal, a long number is followed by a
    /// hint about that flag.
    pub fn write_numbers(&self, answer: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.write(
            |out| if self.is_terminal() { screen::with_hint(out, answer) } else { answer(out) },
        )
    }
}

/// The name that the file would have once unpacked, and how it is compressed.
fn split_compression(path: &Path) -> (PathBuf, Option<Compression>) {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
        "gz" => (path.with_extension(""), Some(Compression::Gzip)),
        "bz2" => (path.with_extension(""), Some(Compression::Bzip2)),
        _ => (path.into(), None),
    }
}

fn buffered<W: Write>(sink: W, answer: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<W> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, sink);
    answer(&mut writer)?;
    writer.flush()?;
    Ok(writer.into_parts().0)
}
