//! Which file of an archive is the graph.
//!
//! The collections pack notes beside it: KONECT has `meta.*` and `ent.*`, Network Repository has
//! `readme.html` and files of labels, and SuiteSparse puts `NAME_b.mtx` beside `NAME/NAME.mtx`.

use crate::InputFormat;
use crate::{Error, Result};
use std::path::Path;

/// How many names a message lists.
const NAMES_SHOWN: usize = 10;

const NOTE_NAMES: [&str; 6] = ["", "readme", "license", "licence", "citing", "copying"];
const KONECT_NOTES: [&str; 3] = ["meta.", "ent.", "rel."];
const NOTE_EXTENSIONS: [&str; 7] = ["html", "htm", "pdf", "png", "jpg", "bib", "rst"];

/// How sure a name makes it that the file is the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Note,
    Unknown,
    GraphFile,
    /// `NAME/NAME.mtx`, or the member that was asked for.
    Main,
}

/// The names met so far.
pub(super) struct Members<'a> {
    wanted: Option<&'a str>,
    files: Vec<(String, Rank)>,
    best: Option<usize>,
}

impl<'a> Members<'a> {
    pub(super) fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, files: Vec::new(), best: None }
    }

    /// Notes the next name, and says whether it is a better choice than all before it.
    pub(super) fn is_best_yet(&mut self, name: &str) -> bool {
        if name.ends_with('/') {
            return false;
        }
        let rank = match self.wanted {
            Some(wanted) if Path::new(name).ends_with(wanted) => Rank::Main,
            Some(_) => Rank::Note,
            None => rank(Path::new(name)),
        };
        let is_best = rank > self.best.map_or(Rank::Note, |best| self.files[best].1);
        if is_best {
            self.best = Some(self.files.len());
        }
        self.files.push((name.into(), rank));
        is_best
    }

    /// The name of the best member, if it has no rival, and a warning of matrices left unread.
    pub(super) fn choice(self) -> Result<(String, Option<String>)> {
        let all = || self.files.iter().map(|file| &*file.0);
        if self.wanted.is_none() {
            refuse_documents(all())?;
        }
        let Some(best) = self.best else {
            let lacking = self.wanted.map_or("graph file".into(), |name| format!("file {name:?}"));
            let held = if self.files.is_empty() { "nothing".into() } else { listed(all()) };
            return Err(Error::input(format!("the archive has no {lacking}: it holds {held}")));
        };
        let others =
            self.files.iter().enumerate().filter(|(at, file)| *at != best && file.1 > Rank::Note);
        let (companions, rivals): (Vec<_>, Vec<_>) = others
            .map(|other| other.1)
            .partition(|other| self.wanted.is_none() && accompanies(other, &self.files[best]));
        let name = &self.files[best].0;
        if !rivals.is_empty() {
            let names = listed([&**name].into_iter().chain(rivals.iter().map(|file| &*file.0)));
            return Err(Error::input(format!(
                "the archive holds several files that could be graphs: choose one of {names} \
                 with `Source::member`"
            )));
        }
        let mut unread = companions.iter().filter(|file| file.1 >= Rank::GraphFile).peekable();
        let warning = unread.peek().is_some().then(|| {
            let unread = listed(unread.map(|file| &*file.0));
            format!("{name:?} was read, and not {unread}; `Source::member` chooses another file")
        });
        Ok((name.clone(), warning))
    }
}

fn rank(path: &Path) -> Rank {
    let lowered =
        |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
    let (name, extension) = (lowered(path.file_name()), lowered(path.extension()));
    if NOTE_NAMES.contains(&name.split('.').next().unwrap_or(&name))
        && InputFormat::of_path(path).is_none()
        || name.starts_with('.')
        || NOTE_EXTENSIONS.contains(&&*extension)
    {
        return Rank::Note;
    }
    match InputFormat::of_path(path) {
        Some(InputFormat::Mtx) if path.parent().and_then(Path::file_name) == path.file_stem() => {
            Rank::Main
        }
        Some(_) => Rank::GraphFile,
        None if name.starts_with("out.") => Rank::GraphFile,
        None => Rank::Unknown,
    }
}

/// Whether a file only adds to the best one, as `karate.txt` does to `karate.gml`.
fn accompanies((name, rank): &(String, Rank), (best, best_rank): &(String, Rank)) -> bool {
    let file = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
    if file(best).starts_with("out.")
        && KONECT_NOTES.iter().any(|note| file(name).starts_with(note))
    {
        return true;
    }
    let stem = |name: &str| Path::new(name).with_extension("").to_string_lossy().into_owned();
    match stem(name).strip_prefix(&stem(best)) {
        Some("") => *rank == Rank::Unknown && *best_rank > Rank::Unknown,
        Some(suffix) => suffix.starts_with('_') && *best_rank == Rank::Main,
        None => false,
    }
}

/// Refuses the documents that are zip archives underneath.
fn refuse_documents<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let advice = names.find_map(|name| match name {
        "xl/workbook.xml" => Some("it is an Excel .xlsx workbook: save the sheet as CSV"),
        "content.xml" => Some("it is an OpenDocument file: save the sheet as CSV"),
        _ => name.ends_with(".npy").then_some(
            "it is a NumPy .npz file: save the matrix with numpy.savetxt or scipy.io.mmwrite",
        ),
    });
    advice.map_or(Ok(()), |advice| Err(Error::input(advice)))
}

fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown: Vec<_> = names.by_ref().take(NAMES_SHOWN).map(|name| format!("{name:?}")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
