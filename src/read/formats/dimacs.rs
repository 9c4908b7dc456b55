//! DIMACS: `p edge N M` with `e U V`, or `p sp N M` with directed `a U V W`.

use super::contest::add_numbered;
use super::links::{Links, Repeats};
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::number::excerpt;
use crate::read::text::document::{Document, counted};
use crate::read::text::entry::natural;

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.trim_end_matches([',', ';', ' ', '\t']).split_whitespace()
}

/// The vertices and edges that a problem line promises.
pub(crate) fn problem(line: &str) -> Option<(usize, usize)> {
    // The line may be a whole file, which must not be split into words for nothing.
    if !line.trim_start().starts_with(['p', 'P']) {
        return None;
    }
    let mut words = words(line);
    let [Some("p" | "P"), Some(kind), Some(n), Some(m), None] =
        std::array::from_fn(|_| words.next())
    else {
        return None;
    };
    natural(n).zip(natural(m)).filter(|_| kind.starts_with(char::is_alphabetic))
}

pub(crate) fn is_comment(line: &str) -> bool {
    matches!(line.as_bytes(), [b'c' | b'C'] | [b'c' | b'C', ..=b' ', ..])
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let lines = document.body.lines().map(str::trim);
    let mut lines = lines.filter(|line| !line.starts_with(['c', 'C', '#', '%']));
    let first = lines.find(|line| !line.is_empty()).unwrap_or(document.end());
    let Some((vertices, edges)) = problem(first) else {
        return Err(document.error(first, "DIMACS starts with \"p edge N M\" or \"p sp N M\""));
    };
    require_vertices(vertices).map_err(|error| document.locate(first, error))?;
    let mut links = Links::new(document);
    for line in lines {
        let mut words = words(line).peekable();
        let kind = words.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        let directed = match kind {
            None if words.peek().is_none() => continue,
            // Vertex weights, sources and sinks.
            Some("n" | "N" | "v" | "V") => continue,
            // The PACE challenge's files leave the letter out.
            Some("e" | "E") | None => false,
            Some("a" | "A") => true,
            Some(_) => {
                let message = format!("{:?} is neither an edge nor an arc", excerpt(line));
                return Err(document.error(line, message));
            }
        };
        let directed = document.conventions.directed.unwrap_or(directed);
        add_numbered(document, &mut links, (1, vertices), directed, words, line)?;
    }
    let mismatch = format!("it promises {} but holds {}", counted(edges, "edge"), links.len());
    if links.len() < edges {
        let message = format!("{mismatch}: if the file is whole, correct this line");
        return Err(document.error(first, message));
    }
    // A file that lists each edge both ways may count it once.
    let surprising = links.len() != edges && links.len() != 2 * edges;
    let warning = surprising.then(|| format!("line {}: {mismatch}", document.line(first)));
    let reading = links.finish((vertices, Labels::From(1)), Repeats::Unstated, "a DIMACS file")?;
    Ok(reading.warning(warning))
}
