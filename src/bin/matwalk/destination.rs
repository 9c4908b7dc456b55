//! The file that `--output` names. It appears whole or not at all, and an older one keeps its
//! mode and, where the system allows, its owner.

use crate::signals;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// A descriptor, a device or a pipe, which cannot be replaced and is written as it is.
    Open(File),
    /// A temporary file, which is renamed to this path once it is whole.
    Replacing(NamedTempFile, PathBuf),
    /// The same with no name until then, so that nothing is left however the process ends.
    #[cfg(target_os = "linux")]
    Unnamed(File, PathBuf),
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
                return Self::draft(target);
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
        let draft = Self::draft(target)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but its group can often be kept.
            let give_to = |owner| fchown(draft.file(), owner, Some(older.gid()));
            give_to(Some(older.uid())).or_else(|_| give_to(None)).ok();
        }
        draft.file().set_permissions(older.permissions())?;
        Ok(draft)
    }

    fn draft(target: PathBuf) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder(&target)) {
            return Ok(Self::Unnamed(file, target));
        }
        Ok(Self::Replacing(name_beside(&target, |path| File::create_new(path))?, target))
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Open(file) => file,
            Self::Replacing(draft, _) => draft.as_file(),
            #[cfg(target_os = "linux")]
            Self::Unnamed(file, _) => file,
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
            #[cfg(target_os = "linux")]
            Self::Unnamed(draft, target) => {
                draft.sync_data()?;
                let named = name_beside(&target, |path| unnamed::link(&draft, path))?;
                named.persist(target).map_err(|failure| failure.error)
            }
        }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file that a signal removes.
fn name_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    let mut to_remove = signals::hold()?;
    let draft = tempfile::Builder::new().prefix(".matwalk-").make_in(folder(target), make)?;
    *to_remove = Some(draft.path().to_owned());
    Ok(draft)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;
    use std::{fs::File, io, path::Path, path::PathBuf};

    /// It is `None` if the file system has no such files, or there is no way to name one later.
    pub fn create(folder: &Path) -> Option<File> {
        const READ_AND_WRITE: Mode = Mode::from_raw_mode(0o666);
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Some(open(folder, flags, READ_AND_WRITE).ok()?.into()).filter(|file| handle(file).exists())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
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
