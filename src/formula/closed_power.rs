//! Each entry of a matrix's n-th power as a closed form.
//!
//! Every entry obeys the matrix's minimal polynomial. So the roots are found once, and each entry is
//! fitted to its first values and checked against them.

use super::closed_form::{ClosedForm, SolutionBasis};
use super::dialect::Dialect;
use super::factors::Factorization;
use super::write::{closed_definition, comment, preamble, term};
use super::{cost, minimal_polynomial};
use crate::machine::cost::Cost;
use crate::matrix::sparse::SparseMatrix;
use crate::polynomial::integer_polynomial::delay;
use crate::polynomial::lift::most_bits;
use crate::progress::Progress;
use crate::walks::TableSides;
use crate::write::label::{json_list, terminal};
use crate::{Context, Error, Format, Graph, Plan, Result, Walks};
use num_bigint::BigInt;
use num_traits::{One, Pow};
use std::f64::consts::LOG10_2;
use std::io::{self, Write};

const WAY_OUT: &str = "ask for the formula of one entry, or multiply by a vector (`Walks::left`)";

/// A closed form in n for each entry of a table of walks, or of a matrix's n-th power.
///
/// ```
/// let matrix = matwalk::Graph::from_rows([[2, 1], [0, 2]])?;
/// let power = matrix.walks().table_formula()?;
/// assert_eq!(power.entry(0, 1).unwrap(), "a(n) = n*2^n/2 for n >= 0");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TableFormula {
    /// Row by row. There is at least one.
    entries: Vec<ClosedForm>,
    rows: Vec<String>,
    columns: Vec<String>,
}

impl Walks<'_> {
    /// The closed form of each entry of [`Self::table`], where n is the number of moves.
    ///
    /// Each is checked exactly. Lengths play no part, and there must be no modulus.
    pub fn table_formula(&self) -> Result<TableFormula> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a closed form")?;
        if context.options.modulus.is_some() {
            return Err(Error::input(
                "a closed form is exact, and takes no modulus (`Options::modulo`)",
            ));
        }
        let matrix = &self.graph().entries().cleared(context)?.numerators;
        let sides = self.table_sides()?;
        if sides.row_labels.is_empty() || sides.column_labels.is_empty() {
            return Err(Error::input("a closed form needs at least one start and one end"));
        }
        let integers = Graph::from_sparse(matrix.clone());
        let quiet = context.for_a_verified_part().delegated();
        let polynomial = context.timed("polynomial", || minimal_polynomial(&integers, &quiet))?;
        let polynomial = polynomial.coefficients();
        let delay = delay(polynomial);
        let factors = Factorization::of(&polynomial[delay..], context)?;
        let basis = SolutionBasis::new(&factors, &sides.scale.base, context)?;
        context.admit(&plan(matrix, &sides, polynomial, &basis), WAY_OUT)?;

        let values = first_values(matrix, &sides, delay..polynomial.len() - 1, context)?;
        let divisor = &sides.scale.factor * Pow::pow(&sides.scale.base, delay);
        let entries =
            context.timed("closed form", || basis.fit(values, delay as i64, &divisor, context))?;
        if context.options.verify {
            let what = "each closed form gives as many values as the minimal polynomial has roots";
            context.tell(crate::Event::Verified(what))?;
        }
        Ok(TableFormula { entries, rows: sides.row_labels, columns: sides.column_labels })
    }
}

fn plan(
    matrix: &SparseMatrix,
    sides: &TableSides,
    polynomial: &[BigInt],
    basis: &SolutionBasis,
) -> Plan {
    let (degree, bits) = (polynomial.len() - 1, most_bits(polynomial) + matrix.bits());
    let (rows, columns) = (sides.rows.height() as f64, sides.columns.height() as f64);
    let each = basis.cost(&vec![BigInt::one() << bits; degree]);
    let stepping =
        rows * (degree * matrix.len()) as f64 * cost::product(bits as f64, matrix.bits() as f64);
    let total = Cost::serial(stepping + rows * columns * each.seconds, rows * columns * each.bytes);
    Plan {
        dimension: matrix.height(),
        notes: vec![format!(
            "closed forms: {rows} by {columns}, from a polynomial of degree {degree}"
        )],
        digits: bits as f64 * LOG10_2,
        bytes: total.bytes,
        seconds: total.seconds,
        ..Plan::default()
    }
}

/// The values of each entry at these exponents, by one sparse step at a time.
fn first_values(
    matrix: &SparseMatrix,
    TableSides { rows, columns, .. }: &TableSides,
    exponents: std::ops::Range<usize>,
    context: &Context,
) -> Result<Vec<Vec<BigInt>>> {
    let mut values = vec![vec![]; rows.height() * columns.height()];
    for (row, entries) in values.chunks_mut(columns.height()).enumerate() {
        let mut state = vec![BigInt::ZERO; matrix.height()];
        rows.row(row).for_each(|(vertex, entry)| state[vertex] = rows.value(entry));
        for exponent in 0..exponents.end {
            Progress::of(context, "stepping").report(row as f64 / rows.height() as f64)?;
            for (column, entry) in
                entries.iter_mut().enumerate().filter(|_| exponents.contains(&exponent))
            {
                entry.push(
                    columns
                        .row(column)
                        .map(|(vertex, at)| columns.value(at) * &state[vertex])
                        .sum(),
                );
            }
            let mut next = vec![BigInt::ZERO; matrix.height()];
            matrix
                .entries()
                .for_each(|(from, to, entry)| next[to] += matrix.value(entry) * &state[from]);
            state = next;
        }
    }
    Ok(values)
}

impl TableFormula {
    /// The least n from which every entry's form holds.
    pub fn holds_from(&self) -> i64 {
        self.entries[0].from
    }

    /// One entry, written as [`Formula::closed_form`](super::Formula::closed_form) writes a sequence.
    pub fn entry(&self, row: usize, column: usize) -> Option<String> {
        Some(self.entries.chunks(self.columns.len()).nth(row)?.get(column)?.line(term))
    }

    /// Refuses a format that [`Self::write`] would, before any work is done.
    pub fn check_output(format: Format) -> Result<()> {
        use Format::{Gp, Json, Latex, Mathematica, Sympy, Text};
        format.among(&[Text, Json, Gp, Mathematica, Latex, Sympy], "a closed form").map(drop)
    }

    /// Writes every entry as text, json or latex, or defines the matrix `closed(n)` in gp,
    /// mathematica or sympy.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        Self::check_output(format)?;
        let dialect = Dialect::of(format);
        Ok(match format {
            Format::Json => self.json(&mut out),
            Format::Text => self.equations(dialect, &mut out),
            Format::Latex if self.entries[0].period() > 1 => self.equations(dialect, &mut out),
            Format::Latex => {
                let (matrix, from) = (self.matrix(dialect), self.holds_from());
                writeln!(out, r"\[ A^{{n}} = {matrix} \qquad (n \ge {from}) \]")
            }
            _ => preamble(dialect, &mut out).and_then(|()| {
                closed_definition(&self.entries, &self.matrix(dialect), dialect, &mut out)
            }),
        }?)
    }

    fn equations(&self, dialect: Dialect, out: &mut dyn Write) -> io::Result<()> {
        let range = format!("closed form, for n >= {}:", self.holds_from());
        let is_text = dialect == Dialect::Text;
        writeln!(out, "{}", if is_text { range } else { comment(&range, dialect) })?;
        for (place, form) in self.entries.iter().enumerate() {
            let (row, column) = (place / self.columns.len(), place % self.columns.len());
            let subject = |index: &str| match dialect {
                Dialect::Latex => format!("(A^{{{index}}})_{{{row},{column}}}"),
                _ => {
                    let [row, column] =
                        [&self.rows[row], &self.columns[column]].map(|label| terminal(label));
                    let exponent = if index == "n" { index.into() } else { dialect.bracket(index) };
                    format!("A^{exponent}[{row},{column}]")
                }
            };
            for line in form.equations(subject, dialect) {
                if is_text { writeln!(out, "  {line}") } else { writeln!(out, r"\[ {line} \]") }?;
            }
        }
        Ok(())
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.entries.chunks(self.columns.len());
        let forms =
            Vec::from_iter(rows.map(|row| json_list(row.iter().map(|form| form.line(term)))));
        let [rows, columns] =
            [&self.rows, &self.columns].map(|labels| json_list(labels.iter().cloned()));
        let (from, forms) = (self.holds_from(), forms.join(", "));
        writeln!(
            out,
            r#"{{"holds_from": {from}, "from": {rows}, "to": {columns}, "closed_form": [{forms}]}}"#
        )
    }

    fn matrix(&self, dialect: Dialect) -> String {
        let [open, between_entries, between_rows, close] = match dialect {
            Dialect::Gp if self.rows.len() == 1 => ["Mat([", ", ", "", "])"],
            Dialect::Mathematica => ["{{", ", ", "}, {", "}}"],
            Dialect::Sympy => ["Matrix([[", ", ", "], [", "]]).applyfunc(exact)"],
            Dialect::Latex => [r"\begin{pmatrix} ", " & ", r" \\ ", r" \end{pmatrix}"],
            Dialect::Gp | Dialect::Text => ["[", ", ", "; ", "]"],
        };
        let row = |row: &[ClosedForm]| {
            Vec::from_iter(row.iter().map(|form| form.expression(dialect))).join(between_entries)
        };
        let rows = Vec::from_iter(self.entries.chunks(self.columns.len()).map(row));
        format!("{open}{}{close}", rows.join(between_rows))
    }
}
