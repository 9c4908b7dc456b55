//! KONECT's `out.*` files: `% sym`, `% asym` or `% bip`, then an edge on each line.
//!
//! A weight and a time may follow the ends. A bipartite network numbers each side from 1, so its
//! vertices are labelled `L1`, `L2`, ... and `R1`, `R2`, ...

use super::document::{Document, counted};
use super::entry::natural;
use super::fields::Records;
use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::Result;
use crate::graph::labels::Labels;

#[derive(Clone, Copy, PartialEq, Eq)]
enum KonectKind {
    Undirected,
    Directed,
    Bipartite,
}

fn kind(line: &str) -> Option<KonectKind> {
    let mut words = line.strip_prefix('%')?.split_whitespace();
    let kind = match &*words.next()?.to_ascii_lowercase() {
        "sym" => KonectKind::Undirected,
        "asym" => KonectKind::Directed,
        "bip" => KonectKind::Bipartite,
        _ => return None,
    };
    words.nth(1).is_none().then_some(kind)
}

pub(super) fn starts(line: &str) -> bool {
    kind(line).is_some()
}

pub(super) fn read(document: Document) -> Result<Reading> {
    let mut lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let missing = || {
        document
            .error(document.body, "a KONECT file starts with \"% sym\", \"% asym\" or \"% bip\"")
    };
    let kind = lines.next().and_then(kind).ok_or_else(missing)?;
    let promised = lines.next().and_then(|line| {
        let sizes: Option<Vec<_>> =
            line.strip_prefix('%')?.split_whitespace().map(natural).collect();
        sizes.filter(|sizes| sizes.len() == 3).map(|sizes| sizes[0])
    });
    let directed = document.conventions.directed.unwrap_or(kind == KonectKind::Directed);
    let mut sides = [(); 2].map(|()| VertexNames::new(document.body.len()));
    let target_side = usize::from(kind == KonectKind::Bipartite);
    let (mut links, mut records, mut fields) =
        (Links::new(document), Records::of(document), Vec::new());
    while let Some(place) = records.next_filled(&mut fields)? {
        let [source, target, ref rest @ ..] = fields[..] else {
            return Err(document.error(place, "this edge has no target"));
        };
        let ends = (sides[0].vertex(source.text()), sides[target_side].vertex(target.text()));
        links.add(ends, directed, rest.first().map(|weight| weight.0), place)?;
    }
    let shortfall = promised.filter(|&promised| promised > links.len()).map(|promised| {
        format!(
            "it promises {} but holds {}: it may be cut off",
            counted(promised, "edge"),
            links.len()
        )
    });
    let [left, right] = sides;
    let reading = match kind {
        KonectKind::Bipartite => finish_bipartite(left, right, links),
        _ => left.finish(links, Repeats::Unstated, "a KONECT network"),
    };
    Ok(reading?.warning(shortfall))
}

fn finish_bipartite(left: VertexNames, right: VertexNames, mut links: Links) -> Result<Reading> {
    let mut labels = Vec::new();
    let [sources, targets] = [('L', left), ('R', right)].map(|(side, names)| {
        let (sorted, before) = (names.sorted(), labels.len() as u32);
        labels
            .extend((0..sorted.count).map(|vertex| format!("{side}{}", sorted.labels.get(vertex))));
        sorted.new_numbers.into_iter().map(|number| before + number).collect::<Vec<_>>()
    });
    links.renumber(&sources, &targets);
    links.finish(
        (labels.len(), Labels::Names(labels)),
        Repeats::Unstated,
        "a bipartite KONECT network",
    )
}
