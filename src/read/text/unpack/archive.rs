//! One layer of packing, taken off. Every checksum and length is checked, so that a damaged file
//! is an error and never a smaller graph.

use super::members::Members;
use super::{Container, TAR_BLOCK};
use crate::progress::Progress;
use crate::read::text::input::{self, Input, unreadable};
use crate::{Context, Error, Result};
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::{fmt, path::Path};

/// How much of an unwanted member is passed over between two reports of progress.
const SKIPPED_AT_ONCE: u64 = 1 << 20;

pub(super) fn open(
    packing: Container,
    input: Input,
    member: Option<&str>,
    context: &Context,
) -> Result<Input> {
    let inner = input.path.with_extension("");
    match packing {
        Container::Gzip => {
            const BUFFER_BYTES: usize = 1 << 15;
            let first = GzDecoder::new(BufReader::with_capacity(BUFFER_BYTES, input.into_reader()));
            Input::of(&inner, Unpacking(packing, GzipMembers(Some(first))))
        }
        Container::Bzip2 => Input::of(
            &inner,
            Unpacking(packing, bzip2::read::MultiBzDecoder::new(input.into_reader())),
        ),
        Container::Zip => from_zip(input.into_bytes(context)?, Members::new(member), context),
        Container::Tar => from_tar(input.into_reader(), Members::new(member), context),
    }
}

/// The members of a gzip file, one after another. Zeros may pad it, as gzip itself allows.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| has_more).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// A reader whose errors say which layer is at fault.
struct Unpacking<R>(Container, R);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|cause| damaged(self.0, cause))
    }
}

fn damaged(packing: Container, cause: impl Into<io::Error>) -> io::Error {
    let cause: io::Error = cause.into();
    // The system's own errors, and those that an outer layer has put in words, stay as they are.
    if cause.raw_os_error().is_some() || cause.get_ref().is_some_and(|cause| cause.is::<Damaged>())
    {
        return cause;
    }
    io::Error::other(Damaged(packing.name()))
}

#[derive(Debug)]
struct Damaged(&'static str);

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} file is damaged or cut off", self.0)
    }
}

impl std::error::Error for Damaged {}

fn from_zip(bytes: Vec<u8>, mut members: Members, context: &Context) -> Result<Input> {
    let fault = |error| match error {
        zip::result::ZipError::UnsupportedArchive(_)
        | zip::result::ZipError::CompressionMethodNotSupported(_) => {
            Error::input("this zip archive is encrypted or unusually compressed: unpack it first")
        }
        error => unreadable(damaged(Container::Zip, error)),
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(fault)?;
    let mut best = 0;
    for (index, name) in archive.file_names().enumerate() {
        if members.is_best_yet(&name.map_err(fault)?) {
            best = index;
        }
    }
    let (name, warning) = members.choice()?;
    let member = Unpacking(Container::Zip, archive.by_index(best).map_err(fault)?);
    Ok(Input::held(Path::new(&name), input::read_all(member, context)?, warning))
}

/// A tar archive has no index, so the best member so far is held until a better one comes.
fn from_tar(reader: impl Read, mut members: Members, context: &Context) -> Result<Input> {
    let fault = |cause: io::Error| unreadable(damaged(Container::Tar, cause));
    let cut_off = || fault(io::ErrorKind::UnexpectedEof.into());
    let (mut archive, mut best) = (tar::Archive::new(reader), Vec::new());
    for entry in archive.entries().map_err(fault)? {
        let mut entry = entry.map_err(fault)?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let length = if entry.header().entry_type().is_file() && members.is_best_yet(&name) {
            drop(best);
            best = input::read_all(&mut entry, context)?;
            best.len() as u64
        } else {
            skip(&mut entry, context)?
        };
        if length < entry.size() {
            return Err(cut_off());
        }
    }
    // This finds the second empty block, and the checksum of a compressed archive.
    if skip(archive.into_inner(), context)? < TAR_BLOCK as u64 {
        return Err(cut_off());
    }
    let (name, warning) = members.choice()?;
    Ok(Input::held(Path::new(&name), best, warning))
}

/// Reads to the end, and gives the number of bytes.
fn skip(mut reader: impl Read, context: &Context) -> Result<u64> {
    let mut total = 0;
    loop {
        let piece = &mut reader.by_ref().take(SKIPPED_AT_ONCE);
        match io::copy(piece, &mut io::sink()).map_err(unreadable)? {
            0 => return Ok(total),
            length => total += length,
        }
        Progress::of(context, input::STAGE).report(0.0)?;
    }
}
