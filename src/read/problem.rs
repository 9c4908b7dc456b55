//! The settings that go with `words:LETTERS` and `tilings:WIDTH`.

use super::Source;

/// The settings of `words:LETTERS` and `tilings:WIDTH`. Any other source refuses them.
impl Source {
    /// See [`Words::avoid`](crate::Words::avoid).
    ///
    /// ```
    /// let words = matwalk::Source::new("words:01").avoid("11").read()?.into_graph();
    /// assert_eq!(words.walks().moves(10).count()?, 144.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn avoid(mut self, patterns: impl Into<String>) -> Self {
        self.conditions.avoid.push(patterns.into());
        self
    }

    /// See [`Words::contain`](crate::Words::contain).
    pub fn contain(mut self, patterns: impl Into<String>) -> Self {
        self.conditions.contain.push(patterns.into());
        self
    }

    /// See [`Words::matching`](crate::Words::matching).
    pub fn matching(mut self, regex: impl Into<String>) -> Self {
        self.conditions.regexes.push(regex.into());
        self
    }

    /// See [`Words::width`](crate::Words::width).
    pub fn width(mut self, width: usize) -> Self {
        self.conditions.width = Some(width);
        self
    }

    /// See [`Tilings::tiles`](crate::Tilings::tiles).
    pub fn tiles(mut self, tiles: impl Into<String>) -> Self {
        self.conditions.tiles.push(tiles.into());
        self
    }

    /// See [`Tilings::fixed`](crate::Tilings::fixed).
    pub fn fixed(mut self, fixed: bool) -> Self {
        self.conditions.fixed = fixed;
        self
    }

    /// See [`Words::letter_weights`](crate::Words::letter_weights).
    pub fn letter_weights(mut self, weights: impl Into<String>) -> Self {
        self.conditions.letter_weights.push(weights.into());
        self
    }

    /// See [`Words::wrap`](crate::Words::wrap) and [`Tilings::wrap`](crate::Tilings::wrap).
    pub fn wrap(mut self, wrap: crate::Wrap) -> Self {
        self.conditions.wrap = Some(wrap);
        self
    }

    /// Builds arrays and tilings as [`Words::transfer_matrix`](crate::Words::transfer_matrix) does, with an arc for a whole row.
    /// It changes nothing for other graphs.
    pub fn whole_rows(mut self, whole_rows: bool) -> Self {
        self.conditions.whole_rows = whole_rows;
        self
    }
}

/// The settings that give a graph a [statistic](crate::Marks).
impl Source {
    /// Marks the visits to these vertices, the occurrences of these patterns, or the tiles of these shapes.
    ///
    /// Commas separate them, and calls add up.
    pub fn by(mut self, what: impl Into<String>) -> Self {
        self.alterations.by.push(what.into());
        self
    }

    /// Lets entries be polynomials in one letter, such as `1+2*x^3`. The powers of that letter are the marks.
    ///
    /// ```
    /// let matrix = matwalk::Source::new("[[1,x],[1,0]]").polynomials(true).read()?.into_graph();
    /// assert_eq!(matrix.walks().from("0").to("0").moves(5).distribution()?, [1, 4, 3].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn polynomials(mut self, polynomials: bool) -> Self {
        self.conventions.polynomials = polynomials;
        self
    }

    /// Takes the weight of each edge for its mark. In a list of edges, one of weight 0 is still an edge.
    pub fn by_weight(mut self, by_weight: bool) -> Self {
        self.conventions.by_weight = by_weight;
        self
    }
}
