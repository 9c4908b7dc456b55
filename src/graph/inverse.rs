//! The inverse of a graph's matrix, which is what a negative exponent raises.

use super::Graph;
use crate::rewrite::inversion::Inversion;
use crate::{Context, Options, Result, verify};

impl Graph {
    /// The graph of the inverse matrix, with the same labels.
    ///
    /// Under the modulus of `options`, its entries are residues. A matrix that has no inverse is an
    /// error of the kind [`NoSolution`](crate::ErrorKind::NoSolution).
    ///
    /// ```
    /// use matwalk::{Graph, Options};
    ///
    /// let inverse = Graph::from_rows([[1, 2], [3, 4]])?.inverse(&Options::new())?;
    /// let entries: Vec<_> = inverse.arcs().map(|arc| arc.2.to_string()).collect();
    /// assert_eq!(entries, ["-2", "1", "3/2", "-1/2"]);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn inverse(&self, options: &Options) -> Result<Self> {
        let context = &Context::new(options);
        let matrix = self.entries.cleared(context)?;
        let inversion = Inversion {
            numerators: &matrix.numerators,
            denominator: &matrix.denominator,
            modulus: context.options.checked_modulus()?,
        };
        let inverse = inversion.run(context)?;
        if context.options.verify {
            context.timed("verify", || verify::inverse(inversion, &inverse, context))?;
        }
        Ok(Self::labelled(inverse, self.labels.clone()))
    }
}
