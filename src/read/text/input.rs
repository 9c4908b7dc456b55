//! Files and standard input, opened, unpacked and read whole within the limits.

use super::{decode, unpack};
use crate::matrix::limits;
use crate::progress::Progress;
use crate::{Context, Error, Options, Result};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

/// The name of the stage that reading reports its progress under.
pub(crate) const STAGE: &str = "reading";

/// Places in the text are kept in 32 bits.
const MAX_BYTES: usize = 4_000_000_000;

/// Enough to tell a stream of graphs, or a file that is no text, before the rest is read.
pub(crate) const HEAD_BYTES: usize = 1 << 16;

/// How much is read between two reports of progress.
const PIECE_BYTES: usize = 1 << 20;

/// The text of a file, or of standard input for `-`, as matwalk's own readers see it.
///
/// It may be compressed, and in any common encoding. Its lines come back ended by `\n`.
/// A text past the memory limit of `options` is refused.
pub fn read_text(path: impl AsRef<Path>, options: &Options) -> Result<String> {
    let context = &Context::new(options);
    let read = || unpack::unpacked(Input::open(path.as_ref())?, None, context)?.text(context);
    read().map_err(|error| error.at(name(path.as_ref())))
}

/// An open file or stream, whose first bytes have been read so that its format can be told.
pub(crate) struct Input {
    /// Its extension hints at the format. After unpacking, it is the name of what was inside.
    pub(crate) path: PathBuf,
    /// The first [`HEAD_BYTES`], or all if there are fewer.
    pub(crate) head: Vec<u8>,
    rest: Rest,
    /// What unpacking has to say.
    pub(crate) warning: Option<String>,
}

enum Rest {
    /// A regular file of this size.
    File(File, usize),
    Stream(Box<dyn Read + Send>),
    /// All the bytes, the head's too.
    #[cfg(feature = "archives")]
    Held(Vec<u8>),
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") { Self::of(path, io::stdin()) } else { Self::open_file(path) }
    }

    pub(crate) fn open_file(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_or(0, |found| if found.is_file() { found.len() } else { 0 });
        if size <= HEAD_BYTES as u64 {
            return Self::of(path, file);
        }
        let head = head(&mut file)?;
        let rest = Rest::File(file, size.try_into().unwrap_or(usize::MAX));
        Ok(Self { path: path.into(), head, rest, warning: None })
    }

    pub(crate) fn of(path: &Path, mut reader: impl Read + Send + 'static) -> Result<Self> {
        let head = head(&mut reader)?;
        Ok(Self { path: path.into(), head, rest: Rest::Stream(Box::new(reader)), warning: None })
    }

    #[cfg(feature = "archives")]
    pub(crate) fn held(path: &Path, bytes: Vec<u8>, warning: Option<String>) -> Self {
        let head = bytes[..bytes.len().min(HEAD_BYTES)].to_vec();
        Self { path: path.into(), head, rest: Rest::Held(bytes), warning }
    }

    /// All the bytes, from the first, as they are asked for.
    pub(crate) fn into_reader(self) -> impl Read + Send {
        let rest: Box<dyn Read + Send> = match self.rest {
            // A terminal would wait for a second end of input.
            _ if self.head.len() < HEAD_BYTES => Box::new(io::empty()),
            Rest::File(file, _) => Box::new(file),
            Rest::Stream(stream) => stream,
            #[cfg(feature = "archives")]
            Rest::Held(bytes) => {
                let mut rest = Cursor::new(bytes);
                rest.set_position(HEAD_BYTES as u64);
                Box::new(rest)
            }
        };
        Cursor::new(self.head).chain(rest)
    }

    pub(crate) fn into_bytes(self, context: &Context) -> Result<Vec<u8>> {
        match self.rest {
            #[cfg(feature = "archives")]
            Rest::Held(bytes) => Ok(bytes),
            Rest::File(file, size) => read_file(&file, size, context),
            Rest::Stream(_) if self.head.len() < HEAD_BYTES => Ok(self.head),
            Rest::Stream(_) => read_all(self.into_reader(), context),
        }
    }

    pub(crate) fn text(self, context: &Context) -> Result<String> {
        decode::require_text(&self.head)?;
        decode::decode(self.into_bytes(context)?, |bytes| admit(bytes, context))
    }
}

/// What messages call the input that [`Input::open`] opens.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") {
        return "standard input".into();
    }
    path.to_string_lossy().replace(char::is_control, "?")
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => Error::limit("it is larger than the free memory"),
        _ => Error::input(format!("cannot read it: {error}")),
    }
}

fn head(reader: &mut impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    reader.take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
    Ok(head)
}

fn admit(bytes: usize, context: &Context) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Error::limit(format!("it is past the limit of {MAX_BYTES} bytes")));
    }
    limits::admit_bytes(bytes as f64, "its text", context)
}

/// Reads to the end, and stops as soon as that is past the limits.
pub(crate) fn read_all(mut reader: impl Read, context: &Context) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        if bytes.len() == bytes.capacity() {
            let grown = (bytes.len() + bytes.len() / 2).clamp(HEAD_BYTES, MAX_BYTES);
            let grown = grown.max(bytes.len() + 1);
            admit(grown, context)?;
            let reserved = bytes.try_reserve_exact(grown - bytes.len());
            reserved.map_err(|error| unreadable(error.into()))?;
        }
        let asked = PIECE_BYTES.min(bytes.capacity() - bytes.len());
        if reader.by_ref().take(asked as u64).read_to_end(&mut bytes).map_err(unreadable)? < asked {
            return Ok(bytes);
        }
        Progress::of(context, STAGE).report(0.0)?;
    }
}

/// Reads on all threads, since most of the time goes to the first touch of each page.
#[cfg(unix)]
fn read_file(file: &File, size: usize, context: &Context) -> Result<Vec<u8>> {
    use std::os::unix::fs::FileExt;

    admit(size, context)?;
    let mut bytes = vec![0; size];
    let failure = std::sync::OnceLock::new();
    let (pieces, progress) = (bytes.chunks_mut(PIECE_BYTES), Progress::unmeasured(context, STAGE));
    progress.try_for_each(size > PIECE_BYTES, pieces.enumerate(), |(index, piece)| {
        if let Err(error) = file.read_exact_at(piece, (index * PIECE_BYTES) as u64) {
            failure.get_or_init(|| error);
        }
        Ok(())
    })?;
    failure.into_inner().map_or(Ok(()), |error| Err(unreadable(error)))?;
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_file(mut file: &File, size: usize, context: &Context) -> Result<Vec<u8>> {
    admit(size, context)?;
    io::Seek::rewind(&mut file).map_err(unreadable)?;
    read_all(file, context)
}
