//! Splits typed mathematics into tokens.

use crate::{Error, Result};

/// A range of bytes in the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub(super) fn locate(self, error: Error, text: &str) -> Error {
        error.shown_in(text, self.start..self.end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Number,
    Name,
    /// A word that brings in a range, such as `for`.
    For,
    Plus,
    Minus,
    Times,
    Over,
    Power,
    /// LaTeX's `\frac`.
    Fraction,
    Subscript,
    Equals,
    Greater,
    AtLeast,
    /// An opening bracket, and the one that closes it.
    Open(char),
    Close(char),
    /// A comma, a semicolon, the end of a line, or a word such as `with`.
    Separator,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

/// Longer spellings come before those that they start with. `None` is passed over.
const SYMBOLS: &[(&str, Option<TokenKind>)] = &[
    ("(", Some(TokenKind::Open(')'))),
    (")", Some(TokenKind::Close(')'))),
    ("-", Some(TokenKind::Minus)),
    ("+", Some(TokenKind::Plus)),
    ("**", Some(TokenKind::Power)),
    ("*", Some(TokenKind::Times)),
    ("==", Some(TokenKind::Equals)),
    ("=", Some(TokenKind::Equals)),
    (":=", Some(TokenKind::Equals)),
    (",", Some(TokenKind::Separator)),
    (";", Some(TokenKind::Separator)),
    (":", Some(TokenKind::Separator)),
    (".", Some(TokenKind::Separator)),
    ("/", Some(TokenKind::Over)),
    ("^", Some(TokenKind::Power)),
    ("_", Some(TokenKind::Subscript)),
    ("[", Some(TokenKind::Open(']'))),
    ("]", Some(TokenKind::Close(']'))),
    ("{", Some(TokenKind::Open('}'))),
    ("}", Some(TokenKind::Close('}'))),
    (">=", Some(TokenKind::AtLeast)),
    (">", Some(TokenKind::Greater)),
    ("≥", Some(TokenKind::AtLeast)),
    ("\u{2212}", Some(TokenKind::Minus)),
    ("\u{2013}", Some(TokenKind::Minus)),
    ("·", Some(TokenKind::Times)),
    ("⋅", Some(TokenKind::Times)),
    ("×", Some(TokenKind::Times)),
    (r"\cdot", Some(TokenKind::Times)),
    (r"\times", Some(TokenKind::Times)),
    (r"\frac", Some(TokenKind::Fraction)),
    (r"\dfrac", Some(TokenKind::Fraction)),
    (r"\tfrac", Some(TokenKind::Fraction)),
    (r"\geq", Some(TokenKind::AtLeast)),
    (r"\ge", Some(TokenKind::AtLeast)),
    (r"\\", Some(TokenKind::Separator)),
    (r"\left", None),
    (r"\right", None),
    (r"\quad", None),
    (r"\qquad", None),
    (r"\,", None),
    (r"\ ", None),
    ("$", None),
    ("\u{feff}", None),
];

/// The tokens of a text, of which the last is [`TokenKind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut start, mut depth) = (Vec::<Token>::new(), 0, 0usize);
    while let Some(first) = text[start..].chars().next() {
        let (rest, previous) = (&text[start..], tokens.last().map(|token| token.kind));
        let (length, kind) = match first {
            '\n' if depth == 0 && !line_goes_on(previous, rest) => (1, Some(TokenKind::Separator)),
            _ if first.is_whitespace() => (first.len_utf8(), None),
            '#' => (rest.find('\n').unwrap_or(rest.len()), None),
            _ if starts_a_number(rest) => (number_length(rest), Some(TokenKind::Number)),
            _ if first.is_alphabetic() && previous == Some(TokenKind::Subscript) => {
                (first.len_utf8(), Some(TokenKind::Name))
            }
            _ if first.is_alphabetic() => word(rest),
            _ => match SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
                Some((symbol, kind)) => (symbol.len(), *kind),
                None => {
                    let stray = Error::input(format!("{first:?} has no meaning here"));
                    return Err(Span { start, end: start + first.len_utf8() }.locate(stray, text));
                }
            },
        };
        match kind {
            Some(TokenKind::Open(_)) => depth += 1,
            Some(TokenKind::Close(_)) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let span = Span { start, end: start + length };
        tokens.extend(kind.map(|kind| Token { kind, span }));
        start = span.end;
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: TokenKind::End, span: Span { start: end, end } });
    Ok(tokens)
}

/// A long equation may be broken before or after a sign. Blank lines add nothing.
fn line_goes_on(previous: Option<TokenKind>, rest: &str) -> bool {
    use TokenKind::{Equals, Minus, Over, Plus, Separator, Times};
    matches!(previous, None | Some(Plus | Minus | Times | Over | Equals | Separator))
        || rest[1..].trim_start_matches([' ', '\t']).starts_with(['+', '-', '\u{2212}'])
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn after_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

fn starts_a_number(text: &str) -> bool {
    starts_with_digit(text.strip_prefix('.').unwrap_or(text))
}

/// In `2e5` the e brings in an exponent, and in `2e(n-1)` it names a sequence.
fn number_length(text: &str) -> usize {
    let mut rest = after_digits(text);
    rest = rest.strip_prefix('.').filter(|next| starts_with_digit(next)).map_or(rest, after_digits);
    let exponent = rest.strip_prefix(['e', 'E']);
    let exponent = exponent.map(|next| next.strip_prefix(['+', '-']).unwrap_or(next));
    rest = exponent.filter(|next| starts_with_digit(next)).map_or(rest, after_digits);
    text.len() - rest.len()
}

/// Digits and underscores belong to a name only if an index follows, so `n2^n` is a product.
fn word(text: &str) -> (usize, Option<TokenKind>) {
    let length_of = |belongs: fn(char) -> bool| text.len() - text.trim_start_matches(belongs).len();
    let letters = length_of(char::is_alphabetic);
    let with_digits = length_of(|c| c.is_alphabetic() || c.is_ascii_digit());
    let whole = length_of(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
    match &text[..letters] {
        "for" | "For" | "if" | "when" => (letters, Some(TokenKind::For)),
        "with" | "and" | "where" => (letters, Some(TokenKind::Separator)),
        "all" if whole == letters => (letters, None),
        _ if text[whole..].starts_with(['(', '[']) && !text[..whole].ends_with('_') => {
            (whole, Some(TokenKind::Name))
        }
        _ if text[with_digits..].starts_with('_') => (with_digits, Some(TokenKind::Name)),
        _ => (letters, Some(TokenKind::Name)),
    }
}
