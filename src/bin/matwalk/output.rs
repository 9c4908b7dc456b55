//! Where answers go: stdout, or a file that appears whole or not at all.

use clap::Args;
use matwalk::{Error, Format, Result};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, process};

const BUFFER_BYTES: usize = 1 << 16;
const INTERRUPTED: i32 = 130;

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// text, plain, csv, json, list, mtx, gp, mathematica, latex, edges, dot, graph6, svg, sympy or oeis
    #[arg(long, short, value_name = "F")]
    format: Option<Format>,
    /// Write to this file, whose extension picks the format unless --format does
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// The format asked for by flag or by extension, or else `default`.
    pub fn format(&self, default: Format) -> Format {
        self.format.or_else(|| Format::of_path(self.file()?)).unwrap_or(default)
    }

    pub fn is_terminal(&self) -> bool {
        self.file().is_none() && io::stdout().is_terminal()
    }

    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Gives `answer` a buffered writer. If it fails, an older file stays as it was.
    pub fn write(&self, answer: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(path) = self.file() else {
            return buffered(stdout()?, answer);
        };
        let in_file = |error: io::Error| Error::from(error).at(path.display());
        match fs::metadata(path) {
            // A device or a pipe cannot be replaced, and has no older content to keep.
            Ok(found) if !found.is_file() => {
                buffered(fs::File::create(path).map_err(in_file)?, answer)
            }
            found => {
                let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let draft = draft_beside(&target, found.ok()).map_err(in_file)?;
                buffered(draft.as_file(), answer)?;
                draft.as_file().sync_data().map_err(in_file)?;
                draft.persist(&target).map(drop).map_err(|failure| in_file(failure.error))
            }
        }
    }
}

fn buffered(sink: impl Write, answer: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, sink);
    answer(&mut writer)?;
    Ok(writer.flush()?)
}

/// Standard output without its line buffer, which would scan every digit for a newline.
#[cfg(unix)]
fn stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    Ok(fs::File::from(io::stdout().as_fd().try_clone_to_owned()?))
}

#[cfg(not(unix))]
fn stdout() -> io::Result<impl Write> {
    Ok(io::stdout().lock())
}

/// A temporary file that Ctrl-C removes, with the permissions that `target` has or would get.
fn draft_beside(target: &Path, older: Option<fs::Metadata>) -> io::Result<tempfile::NamedTempFile> {
    static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);
    let mut registered = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    ctrlc::set_handler(|| {
        if let Some(draft) = &*DRAFT.lock().unwrap_or_else(PoisonError::into_inner) {
            fs::remove_file(draft).ok();
        }
        process::exit(INTERRUPTED);
    })
    .map_err(io::Error::other)?;
    if older.as_ref().is_some_and(|older| older.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty());
    let draft = tempfile::Builder::new()
        .prefix(".matwalk-")
        .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))?;
    *registered = Some(draft.path().to_owned());
    if let Some(older) = older {
        draft.as_file().set_permissions(older.permissions())?;
    }
    Ok(draft)
}
