//! A graph, with the story of how it was read.

use crate::{Error, Graph};

/// One graph from a [`Source`](crate::Source), with what its user should be told.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(super) graph: Graph,
    pub(super) description: String,
    pub(super) warnings: Vec<String>,
}

impl Reading {
    pub(super) fn new(graph: Graph, description: impl Into<String>) -> Self {
        Self { graph, description: description.into(), warnings: Vec::new() }
    }

    pub(super) fn warning(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }

    /// Replaces each setting that the warnings name, as [`Error::mentioning`] does.
    #[must_use]
    pub fn mentioning(mut self, name: impl Fn(&str) -> Option<String>) -> Self {
        for warning in &mut self.warnings {
            *warning = Error::input(&**warning).mentioning(&name).to_string();
        }
        self
    }

    /// The graph itself.
    pub fn into_graph(self) -> Graph {
        self.graph
    }

    /// One line on how the input was understood. Its wording may change.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Each choice that changes counts and might not be the one meant, with the setting that
    /// settles it. Their wording may change.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
