//! A formula as lines for an entry of the On-Line Encyclopedia of Integer Sequences.
//!
//! By its style sheet, the data are known integers, and a conjecture gets no index link or program.

use super::Page;
use crate::formula::dialect::joined;
use crate::{Context, Error, Rational, Result};
use std::io::Write;

/// An entry's data are about this many characters long.
const DATA_CHARACTERS: usize = 260;
const LEAST_TERMS: usize = 4;

impl Page<'_> {
    pub(super) fn oeis(&self, out: &mut dyn Write) -> Result<()> {
        let Self { formula, signature, .. } = self;
        let terms = self.data()?;
        if !terms.iter().all(Rational::is_integer) {
            return Err(Error::input(
                "an OEIS entry holds integers, and these terms are fractions: submit their numerators \
 and denominators, or use another format",
            ));
        }
        let doubt = if formula.is_proved() { "" } else { "Conjecture: " };
        let modulo = formula.modulus().map_or(String::new(), |modulus| format!(" (mod {modulus})"));
        writeln!(out, "{}", joined(&terms, ", "))?;
        writeln!(out, "{doubt}{}{modulo} for n >= {}.", self.recurrence(), formula.holds_from())?;
        writeln!(out, "{doubt}G.f.: {}{modulo}.", self.generating_function(self.factors))?;
        if formula.is_proved() {
            if formula.modulus().is_none() && !signature.is_empty() {
                writeln!(
                    out,
                    "<a href=\"/index/Rec#order_{:02}\">Index entries for linear recurrences with \
                     constant coefficients</a>, signature ({}).",
                    signature.len(),
                    joined(signature, ",")
                )?;
            }
            let program = self.linear_recurrence(terms.len().max(self.initial.len() + 1));
            let program =
                formula.modulus().iter().fold(program, |list, m| format!("Mod[{list}, {m}]"));
            writeln!(out, "{program}")?;
        }
        // The second number is the place of the first term whose size is over 1.
        let place = terms.iter().position(|term| term.numer().bits() > 1).unwrap_or(0) + 1;
        Ok(writeln!(out, "Offset: {},{place}", formula.offset)?)
    }

    fn data(&self) -> Result<Vec<Rational>> {
        let recurrence = self.formula.recurrence();
        // A guess knows only the terms that it was given.
        let known = self
            .formula
            .spare()
            .map_or(usize::MAX, |spare| spare.saturating_add(2 * self.initial.len()));
        let context = &Context::new(&recurrence.options);
        let mut terms = recurrence.plain_terms(LEAST_TERMS.min(known), context)?;
        loop {
            let more = recurrence.plain_terms(terms.len() + 1, context)?;
            if more.len() > known || joined(&more, ", ").len() > DATA_CHARACTERS {
                return Ok(terms);
            }
            terms = more;
        }
    }

    /// `LinearRecurrence` takes just as many terms as the order, so any before those are joined on.
    fn linear_recurrence(&self, count: usize) -> String {
        let (head, window) = self.initial.split_at(self.initial.len() - self.signature.len());
        let [head_text, window, signature] =
            [head, window, &self.signature].map(|list| joined(list, ", "));
        if self.signature.is_empty() {
            return format!("PadRight[{{{head_text}}}, {count}]");
        }
        let rest =
            format!("LinearRecurrence[{{{signature}}}, {{{window}}}, {}]", count - head.len());
        if head.is_empty() { rest } else { format!("Join[{{{head_text}}}, {rest}]") }
    }
}
