//! KONECT's `out.*` files: `% sym`, `% asym` or `% bip`, then an edge on each line.
//!
//! The second word says what a repeat means, and the next line may give the edges and the size of
//! each side. A weight and a time may follow the ends. A bipartite network numbers each side from 1, so its
//! vertices are labelled `L1`, `L2`, ... and `R1`, `R2`, ...

use super::links::{Links, Repeats};
use super::names::VertexNames;
use super::reading::Reading;
use crate::Result;
use crate::graph::{labels::Labels, require_vertices};
use crate::read::text::document::{Document, counted};
use crate::read::text::entry::natural;
use crate::read::text::fields::Records;
use indexmap::IndexMap;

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

pub(crate) fn starts(line: &str) -> bool {
    kind(line).is_some()
}

pub(crate) fn read(document: Document) -> Result<Reading> {
    let mut lines = document.body.lines().map(str::trim).filter(|line| !line.is_empty());
    let missing = || {
        document
            .error(document.body, "a KONECT file starts with \"% sym\", \"% asym\" or \"% bip\"")
    };
    let first = lines.next().unwrap_or("");
    let kind = kind(first).ok_or_else(missing)?;
    let weighting = first.split_whitespace().last().unwrap_or("").to_ascii_lowercase();
    let sizes = lines
        .next()
        .and_then(|line| line.strip_prefix('%')?.split_whitespace().map(natural).collect());
    let sizes: Vec<usize> = sizes.unwrap_or_default();
    let directed = document.conventions.directed.unwrap_or(kind == KonectKind::Directed);
    let mut sides = [(); 2].map(|()| VertexNames::new(document.body.len()));
    let target_side = usize::from(kind == KonectKind::Bipartite);
    let (mut links, mut records, mut fields) =
        (Links::new(document), Records::of(document), Vec::new());
    links.weighs |= weighting == "positive";
    // In a dynamic network, the latest event of each edge: its time, whether it adds, and its place.
    let (mut events, mut listed) = (IndexMap::<_, (f64, bool, &str)>::new(), 0);
    while let Some(place) = records.next_filled(&mut fields)? {
        let [source, target, ref rest @ ..] = fields[..] else {
            return Err(document.error(place, "this edge has no target"));
        };
        let (from, to) = (sides[0].vertex(source.text()), sides[target_side].vertex(target.text()));
        let weight = rest.first().map(|weight| weight.0);
        listed += 1;
        if weighting != "dynamic" {
            links.add((from, to), directed, weight, place)?;
            continue;
        }
        let time = rest.get(1).and_then(|time| time.0.parse().ok()).unwrap_or(0.0);
        let event = (time, !weight.is_some_and(|weight| weight.starts_with('-')), place);
        let ends =
            if directed || target_side == 1 { (from, to) } else { (from.min(to), from.max(to)) };
        let latest = events.entry(ends).or_insert(event);
        if time >= latest.0 {
            *latest = event;
        }
    }
    for (ends, (_, _, place)) in events.into_iter().filter(|(_, event)| event.1) {
        links.add(ends, directed, None, place)?;
    }
    if let Some(&promised) = sizes.first().filter(|&&promised| promised > listed) {
        let promised = counted(promised, "edge");
        return Err(document.error(
            first,
            format_args!("it promises {promised} but holds {listed}, so it is cut off"),
        ));
    }
    for (names, &size) in sides.iter_mut().zip(sizes.iter().skip(1)).take(target_side + 1) {
        if names.len() < size {
            require_vertices(size)?;
            document.admit_unweighted(size, 0.0, 0.0)?;
            (1..=size).for_each(|number| _ = names.vertex(number.to_string().into()));
        }
    }
    let has_repeats = weighting == "positive" || weighting.starts_with("multi");
    let repeats = if has_repeats { Repeats::Parallel } else { Repeats::Unstated };
    let [left, right] = sides;
    match kind {
        KonectKind::Bipartite => finish_bipartite([left, right], links, repeats),
        _ => left.finish(links, repeats, None, "a KONECT network"),
    }
}

fn finish_bipartite(
    [left, right]: [VertexNames; 2],
    mut links: Links,
    repeats: Repeats,
) -> Result<Reading> {
    let mut labels = Vec::new();
    let [sources, targets] = [('L', left), ('R', right)].map(|(side, names)| {
        let (sorted, before) = (names.sorted(), labels.len() as u32);
        labels
            .extend((0..sorted.count).map(|vertex| format!("{side}{}", sorted.labels.get(vertex))));
        sorted.new_numbers.into_iter().map(|number| before + number).collect::<Vec<_>>()
    });
    links.renumber(&sources, &targets);
    links.finish((labels.len(), Labels::Names(labels)), repeats, "a bipartite KONECT network")
}
