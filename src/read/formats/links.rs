//! Listed edges on their way to a matrix. The four conventions are applied here and nowhere else:
//! direction, repeats, weights and loops.

use super::reading::Reading;
use crate::graph::{labels::Labels, require_vertices};
use crate::machine::heartbeat::pulsing;
use crate::machine::sort;
use crate::matrix::limits;
use crate::number::cell::small_integer;
use crate::read::text::arcs::Arcs;
use crate::read::text::document::{Document, counted};
use crate::read::text::entry::{Entries, Entry};
use crate::{Error, Graph, Result};

/// A listed edge has at most this many fields: its two ends and a weight.
pub(crate) const EDGE_FIELDS: usize = 3;

/// Memory is checked, and progress reported, each time this many more edges are read.
const CHECK_EVERY: usize = 1 << 15;

/// What an edge that is listed again means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// The format does not say: one edge and a warning, or each with `Source::multi`.
    Unstated,
    Parallel,
}

#[derive(Clone, Copy, Default)]
struct Link {
    from: u32,
    to: u32,
    offset: u32,
    /// An index into `weights`.
    weight: u32,
}

pub(crate) struct Links<'a> {
    pub(super) document: Document<'a>,
    entries: Entries,
    edges: Vec<Link>,
    arcs: Vec<Link>,
    /// The first is the 1 of every edge that has no weight.
    weights: Vec<Entry>,
    first_weighted: Option<u32>,
    /// Whether the weights of the next edges count. A format may say so without the setting.
    pub(crate) weighs: bool,
}

impl<'a> Links<'a> {
    pub(crate) fn new(document: Document<'a>) -> Self {
        let (entries, weights) = (Entries::of(document), vec![Entry::Narrow(1)]);
        let weighs = document.conventions.weighs();
        Self {
            document,
            entries,
            edges: vec![],
            arcs: vec![],
            weights,
            first_weighted: None,
            weighs,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.edges.len() + self.arcs.len()
    }

    /// Adds the edge that is written at `place`.
    #[inline]
    pub(crate) fn add(
        &mut self,
        (from, to): (usize, usize),
        directed: bool,
        weight: Option<&str>,
        place: &str,
    ) -> Result<()> {
        let offset = self.document.offset(place) as u32;
        let mut link = Link { from: from as u32, to: to as u32, offset, weight: 0 };
        if let Some(weight) = weight {
            // To ignore a weight of 1 changes nothing.
            let is_ignored = !self.weighs && small_integer(weight) != Some(1);
            if self.first_weighted.is_none() && (is_ignored || self.document.conventions.weights) {
                self.first_weighted = Some(offset);
            }
            if self.weighs {
                let weight = self.entries.read(weight);
                link.weight = self.weights.len() as u32;
                self.weights.push(weight.map_err(|error| self.document.locate(place, error))?);
            }
        }
        if directed { &mut self.arcs } else { &mut self.edges }.push(link);
        if self.len().is_multiple_of(CHECK_EVERY) {
            self.admit(0)?;
            self.document.report(place)?;
        }
        Ok(())
    }

    /// Refuses the graph if it would be too large with `more` arcs.
    pub(crate) fn admit(&self, more: usize) -> Result<()> {
        self.admit_graph(0, 0.0, more)
    }

    fn admit_graph(&self, vertices: usize, label_bytes: f64, more_arcs: usize) -> Result<()> {
        let links = self.len() as f64 + more_arcs as f64;
        // An undirected edge is one link, and becomes two arcs.
        let arcs = links + self.edges.len() as f64;
        let mut bytes = label_bytes + links * size_of::<Link>() as f64;
        if self.has_weights() {
            bytes += links * size_of::<Entry>() as f64 + arcs * limits::BYTES_PER_WEIGHT;
        }
        self.document.admit_unweighted(vertices, arcs, bytes)
    }

    fn has_weights(&self) -> bool {
        self.weights.len() > 1
    }

    pub(crate) fn renumber(&mut self, sources: &[u32], targets: &[u32]) {
        for link in pulsing(self.edges.iter_mut().chain(&mut self.arcs)) {
            (link.from, link.to) = (sources[link.from as usize], targets[link.to as usize]);
        }
    }

    pub(crate) fn finish(
        mut self,
        (count, labels): (usize, Labels),
        repeats: Repeats,
        format: &str,
    ) -> Result<Reading> {
        require_vertices(count)?;
        let has_names = matches!(labels, Labels::Names(_) | Labels::Aliased { .. });
        let label_bytes = if has_names { count as f64 * limits::BYTES_PER_NAME } else { 0.0 };
        self.admit_graph(count, label_bytes, 0)?;
        let conventions = self.document.conventions;
        if conventions.directed == Some(true)
            && repeats == Repeats::Parallel
            && self.arcs.is_empty()
            && !self.edges.is_empty()
        {
            return Err(Error::input(
                "it says that its edges are undirected: leave out `Source::directed`, or correct the file",
            ));
        }
        let mut warnings = Vec::from_iter(self.weight_warning());
        let (mut edges, mut arcs) =
            (std::mem::take(&mut self.edges), std::mem::take(&mut self.arcs));
        for edge in &mut edges {
            (edge.from, edge.to) = (edge.from.min(edge.to), edge.from.max(edge.to));
        }
        let are_costs = conventions.preference().is_some();
        if repeats == Repeats::Unstated && !conventions.multi && !are_costs {
            warnings.extend(self.merge(
                &mut edges,
                count,
                ". If \"u v\" and \"v u\" are two arcs, pass `Source::directed`",
            )?);
            warnings.extend(self.merge(&mut arcs, count, "")?);
        }
        let kind = match (edges.len(), arcs.len()) {
            (_, 0) => counted(edges.len(), "undirected edge"),
            (0, _) => counted(arcs.len(), "directed edge"),
            (both, one) => format!("{both} undirected and {}", counted(one, "directed edge")),
        };
        let weights = match (self.has_weights(), are_costs) {
            (true, true) => ", with weights as costs",
            (true, false) if conventions.by_weight => ", with weights to add up",
            (true, false) => ", with weights as multiplicities",
            _ => "",
        };

        let mut triplets = Arcs::new(self.document.conventions);
        for (links, mirrored) in [(edges, true), (arcs, false)] {
            for (done, Link { from, to, weight, .. }) in links.into_iter().enumerate() {
                if (done + 1).is_multiple_of(CHECK_EVERY) {
                    self.document.report_end()?;
                }
                let weight = &self.weights[weight as usize];
                triplets.push(from as usize, to as usize, weight);
                if mirrored && (from != to || conventions.loops_twice) {
                    triplets.push(to as usize, from as usize, weight);
                }
            }
        }
        let graph = Graph::labelled(triplets.listed(count)?, labels);
        Ok(Reading::new(graph, format!("{format} of {kind}{weights}")).warning(warnings))
    }

    fn weight_warning(&self) -> Option<String> {
        match (self.first_weighted, self.document.conventions.weights) {
            (Some(offset), false) if !self.document.conventions.pattern => Some(format!(
                "line {}: weights are ignored; `Source::weights` makes them multiplicities",
                self.line(offset)
            )),
            (None, true) => {
                Some("`Source::weights` changes nothing, as no edge has a weight".into())
            }
            _ => None,
        }
    }

    /// Keeps one of each run of equal links, and warns if that was a choice.
    fn merge(&self, links: &mut Vec<Link>, vertices: usize, hint: &str) -> Result<Option<String>> {
        *links = sort::by_small_key(std::mem::take(links), vertices, |link| link.from as usize);
        for row in pulsing(links.chunk_by_mut(|a, b| a.from == b.from)) {
            row.sort_unstable_by_key(|link| (link.to, link.offset));
        }
        let (listed, mut first_repeat) = (links.len(), u32::MAX);
        let same_ends = |a: &Link, b: &Link| (a.from, a.to) == (b.from, b.to);
        for same in pulsing(links.chunk_by(same_ends)).filter(|same| same.len() > 1) {
            first_repeat = first_repeat.min(same[1].offset);
            let weight = |link: &Link| &self.weights[link.weight as usize];
            if let Some(other) = same.iter().find(|link| weight(link) != weight(&same[0])) {
                return Err(Error::input(format!(
                    "line {}: the edge of line {} is listed again with another weight. \
                     Pass `Source::multi` to add the weights up{hint}",
                    self.line(other.offset),
                    self.line(same[0].offset)
                )));
            }
        }
        links.dedup_by(|a, b| same_ends(a, b));
        Ok((links.len() < listed).then(|| {
            let (line, dropped) = (self.line(first_repeat), listed - links.len());
            let dropped = counted(dropped, "repeat");
            format!(
                "line {line}: an edge is listed again and counts once ({dropped} in all). \
                 Pass `Source::multi` to count it each time{hint}"
            )
        }))
    }

    fn line(&self, offset: u32) -> usize {
        self.document.line_at(offset as usize)
    }
}
