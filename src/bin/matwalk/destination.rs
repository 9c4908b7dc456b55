//! The file that `--output` names. It appears whole or not at all, and an older one keeps its
//! mode, its owner and its links.

use crate::signals;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// A descriptor, a device or a pipe, which cannot be replaced and is written as it is.
    Open(File),
    /// A temporary file, which is renamed to this path once it is whole.
    Replacing(NamedTempFile, PathBuf),
    /// A temporary file, which is copied into the older one. This keeps the hard links or the owner
    /// that renaming would lose.
    Refilling(File, File),
}

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut target = path.to_owned();
        for _ in 0..MAX_LINKS {
            if let Some(file) = descriptor(&target) {
                return file.map(Self::Open);
            }
            let Ok(link) = fs::read_link(&target) else { break };
            target = folder(&target).join(link);
        }
        let older = match fs::metadata(&target) {
            Ok(older) => older,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::Replacing(draft_beside(&target)?, target));
            }
            Err(error) => return Err(error),
        };
        if older.is_file() && older.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let file = OpenOptions::new().write(true).open(&target)?;
        if !older.is_file() {
            return Ok(Self::Open(file));
        }
        match draft_beside(&target) {
            Ok(draft) if stands_in(draft.as_file(), &older) => Ok(Self::Replacing(draft, target)),
            _ => Ok(Self::Refilling(tempfile::tempfile()?, file)),
        }
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Open(file) | Self::Refilling(file, _) => file,
            Self::Replacing(draft, _) => draft.as_file(),
        }
    }

    /// Puts what was written in its place.
    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Open(_) => Ok(()),
            Self::Replacing(draft, target) => {
                draft.as_file().sync_data()?;
                draft.persist(target).map(drop).map_err(|failure| failure.error)
            }
            Self::Refilling(mut draft, mut older) => {
                let _signals_wait = signals::hold()?;
                draft.rewind()?;
                let length = io::copy(&mut draft, &mut older)?;
                older.set_len(length)?;
                older.sync_data()
            }
        }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file that a signal removes.
fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let mut to_remove = signals::hold()?;
    let mut builder = tempfile::Builder::new();
    let draft =
        builder.prefix(".matwalk-").make_in(folder(target), |path| File::create_new(path))?;
    *to_remove = Some(draft.path().to_owned());
    Ok(draft)
}

/// Gives `draft` the owner and mode of `older`, and says whether it can now take its place.
fn stands_in(draft: &File, older: &fs::Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if older.nlink() > 1 || fchown(draft, Some(older.uid()), Some(older.gid())).is_err() {
            return false;
        }
    }
    draft.set_permissions(older.permissions()).is_ok()
}

/// The open descriptor that a path such as `/dev/fd/1` names.
#[cfg(unix)]
fn descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    let number: u32 = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(folder(path)).ok()?;
    let is_own = |descriptors| fs::canonicalize(descriptors).is_ok_and(|own| own == folder);
    ["/dev/fd", "/proc/self/fd"].into_iter().any(is_own).then(|| match number {
        1 => stdout(),
        2 => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        // Safe Rust cannot borrow any other, so it is opened again, and what it holds is kept.
        _ => OpenOptions::new().append(true).open(path),
    })
}

#[cfg(not(unix))]
fn descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

/// Standard output without its line buffer, which would scan every digit for a newline.
#[cfg(unix)]
pub fn stdout() -> io::Result<File> {
    use std::os::fd::AsFd;
    Ok(File::from(io::stdout().as_fd().try_clone_to_owned()?))
}

#[cfg(not(unix))]
pub fn stdout() -> io::Result<impl io::Write> {
    Ok(io::stdout().lock())
}
