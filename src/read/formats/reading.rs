//! A graph, together with how it was read and any warnings.

use crate::read::text::document::counted;
use crate::{Error, Graph};
use std::borrow::Cow;

/// One graph from a [`Source`](crate::Source), with what its user should be told.
#[derive(Clone, Debug)]
pub struct Reading {
    /// It is boxed because a stream hands each reading through several iterators.
    pub(crate) graph: Box<Graph>,
    pub(crate) description: Cow<'static, str>,
    pub(crate) warnings: Vec<String>,
    /// Warnings about the whole input. The first graph that is handed out adds them to its own.
    pub(crate) warnings_about_input: Vec<String>,
    pub(crate) is_guess: bool,
}

impl Reading {
    pub(crate) fn new(graph: Graph, description: impl Into<Cow<'static, str>>) -> Self {
        let (graph, description) = (Box::new(graph), description.into());
        Self {
            graph,
            description,
            warnings: Vec::new(),
            warnings_about_input: Vec::new(),
            is_guess: false,
        }
    }

    pub(crate) fn warning(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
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

    /// The graph that was read.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The graph, without the rest.
    pub fn into_graph(self) -> Graph {
        *self.graph
    }

    /// One line on how the input was understood. Its wording may change.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// If the format was told from the content alone, the [description](Self::description) with the
    /// graph's vertices and edges, for the user to check. Only an input's first graph has it.
    ///
    /// ```
    /// let reading = matwalk::Source::text("a -> b").read()?;
    /// assert!(reading.guess().unwrap().ends_with("2 vertices and 1 arc"));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn guess(&self) -> Option<String> {
        let graph = Some(&self.graph).filter(|_| self.is_guess)?;
        let links = if graph.is_symmetric() {
            counted(graph.matrix().entries().filter(|(from, to, _)| from <= to).count(), "edge")
        } else {
            counted(graph.arc_count(), "arc")
        };
        let vertices = match graph.vertex_count() {
            1 => "1 vertex".into(),
            count => format!("{count} vertices"),
        };
        Some(format!("{}: {vertices} and {links}", self.description))
    }

    /// What was passed over, and each convention that was applied, with the setting that changes
    /// it. Their wording may change.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
