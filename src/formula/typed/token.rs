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
    Otherwise,
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
    Power,
    /// LaTeX's `\frac`.
    Fraction,
    Subscript,
    Equals,
    Greater,
    AtLeast,
    Less,
    AtMost,
    /// The two or three dots of a range.
    Dots,
    /// An opening bracket, and the one that closes it.
    Open(char),
    Close(char),
    /// A comma, a semicolon, the end of a line, or a word such as `with`.
    Separator,
    End,
}

impl TokenKind {
    pub(super) fn is_comparison(self) -> bool {
        matches!(self, Self::Greater | Self::AtLeast | Self::Less | Self::AtMost)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

/// Longer spellings come before those that they start with. `None` is passed over.
const SYMBOLS: &[(&str, Option<TokenKind>)] = &[
    ("**", Some(TokenKind::Power)),
    ("*", Some(TokenKind::Times)),
    ("==", Some(TokenKind::Equals)),
    ("=", Some(TokenKind::Equals)),
    (":=", Some(TokenKind::Equals)),
    ("≡", Some(TokenKind::Equals)),
    (":", Some(TokenKind::Separator)),
    ("...", Some(TokenKind::Dots)),
    ("..", Some(TokenKind::Dots)),
    ("…", Some(TokenKind::Dots)),
    (".", Some(TokenKind::Separator)),
    ("/", Some(TokenKind::Over)),
    ("%", Some(TokenKind::Modulo)),
    ("^", Some(TokenKind::Power)),
    ("_", Some(TokenKind::Subscript)),
    ("[", Some(TokenKind::Open(']'))),
    ("]", Some(TokenKind::Close(']'))),
    ("{", Some(TokenKind::Open('}'))),
    ("}", Some(TokenKind::Close('}'))),
    ("⌊", Some(TokenKind::Open('⌋'))),
    ("⌋", Some(TokenKind::Close('⌋'))),
    ("⌈", Some(TokenKind::Open('⌉'))),
    ("⌉", Some(TokenKind::Close('⌉'))),
    ("<=", Some(TokenKind::AtMost)),
    ("<", Some(TokenKind::Less)),
    ("≤", Some(TokenKind::AtMost)),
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
    (r"\leq", Some(TokenKind::AtMost)),
    (r"\le", Some(TokenKind::AtMost)),
    (r"\lfloor", Some(TokenKind::Open('⌋'))),
    (r"\rfloor", Some(TokenKind::Close('⌋'))),
    (r"\lceil", Some(TokenKind::Open('⌉'))),
    (r"\rceil", Some(TokenKind::Close('⌉'))),
    (r"\bmod", Some(TokenKind::Modulo)),
    (r"\quad", None),
    (r"\qquad", None),
    (r"\,", None),
    (r"\ ", None),
    ("$", None),
    ("\u{feff}", None),
];

/// The tokens of `text`, of which the last is [`TokenKind::End`]. Mistakes are shown in `original`.
pub(super) fn tokens(text: &str, original: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut start) = (Vec::<Token>::with_capacity(text.len() / 2), 0);
    let (bytes, mut brackets) = (text.as_bytes(), Brackets::default());
    while let Some(&byte) = bytes.get(start) {
        let next = bytes.get(start + 1).copied().unwrap_or(b' ');
        // Nearly all of a long recurrence is of these few kinds.
        let (length, kind) = match byte {
            b' ' => {
                start += 1;
                continue;
            }
            b'(' => (1, Some(TokenKind::Open(')'))),
            b')' => (1, Some(TokenKind::Close(')'))),
            b'+' => (1, Some(TokenKind::Plus)),
            b'-' => (1, Some(TokenKind::Minus)),
            b',' | b';' => (1, Some(TokenKind::Separator)),
            b'*' if next != b'*' => (1, Some(TokenKind::Times)),
            b'=' if next != b'=' => (1, Some(TokenKind::Equals)),
            b'0'..=b'9' => (number_length(&text[start..]), Some(TokenKind::Number)),
            b'a'..=b'z' if matches!(next, b'(' | b')' | b'-' | b'+') => (1, Some(TokenKind::Name)),
            _ => {
                let previous = tokens.last().map(|token| token.kind);
                rare_token(&text[start..], previous, brackets.depth).map_err(
                    |(length, error)| Span { start, end: start + length }.locate(error, original),
                )?
            }
        };
        let span = Span { start, end: start + length };
        if let Some(kind) = kind {
            tokens.push(Token { kind, span });
            brackets.follow(&mut tokens, text);
        }
        start = span.end;
    }
    let end = text.trim_end().len().max(tokens.last().map_or(0, |last| last.span.end));
    let end = (end..).find(|&at| original.is_char_boundary(at)).expect("the text has an end");
    tokens.push(Token { kind: TokenKind::End, span: Span { start: end, end } });
    Ok(tokens)
}

/// The length and the kind of the token that a text starts with, or the length of a stray letter.
fn rare_token(
    rest: &str,
    previous: Option<TokenKind>,
    depth: usize,
) -> Result<(usize, Option<TokenKind>), (usize, Error)> {
    let first = rest.chars().next().expect("the text goes on");
    Ok(match first {
        '\n' if depth == 0 && !line_goes_on(previous, rest) => (1, Some(TokenKind::Separator)),
        _ if first.is_whitespace() => (first.len_utf8(), None),
        '#' => (rest.find('\n').unwrap_or(rest.len()), None),
        '!' => {
            let reason = "a factorial has no meaning here, since it obeys no linear recurrence \
                          with constant coefficients";
            return Err((1, Error::input(reason)));
        }
        _ if starts_a_number(rest) => (number_length(rest), Some(TokenKind::Number)),
        _ if first.is_alphabetic() && previous == Some(TokenKind::Subscript) => {
            (first.len_utf8(), Some(TokenKind::Name))
        }
        _ if first.is_alphabetic() => word(rest),
        _ => match SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            Some((symbol, kind)) => (symbol.len(), *kind),
            None if [r"\sin", r"\cos", r"\pi"].iter().any(|name| rest.starts_with(name)) => {
                (1, None)
            }
            None => {
                return Err((
                    first.len_utf8(),
                    Error::input(format!("{first:?} has no meaning here")),
                ));
            }
        },
    })
}

/// Finds asides such as `(n > 2)` and `(with a(0) = 1)`, and turns their brackets into separators.
#[derive(Default)]
struct Brackets {
    depth: usize,
    /// The place of the outermost bracket that is open.
    outermost: usize,
    is_aside: bool,
}

impl Brackets {
    #[inline]
    fn follow(&mut self, tokens: &mut [Token], text: &str) {
        let last = tokens.len() - 1;
        let Token { kind, span } = tokens[last];
        match (kind, self.depth) {
            (TokenKind::Open(_), 0) => *self = Self { depth: 1, outermost: last, is_aside: false },
            (TokenKind::Open(_), _) => self.depth += 1,
            (TokenKind::Close(')'), 1) if self.is_aside => {
                self.depth = 0;
                let open = tokens[self.outermost];
                let touches =
                    |name: &Token| name.kind == TokenKind::Name && name.span.end == open.span.start;
                if open.kind == TokenKind::Open(')')
                    && !tokens[..self.outermost].last().is_some_and(touches)
                {
                    tokens[self.outermost].kind = TokenKind::Separator;
                    tokens[last].kind = TokenKind::Separator;
                }
            }
            (TokenKind::Close(_), _) => self.depth = self.depth.saturating_sub(1),
            (TokenKind::Name, 1) => {
                self.is_aside |= matches!(&text.as_bytes()[span.start..span.end], b"even" | b"odd");
            }
            (_, 1) => self.is_aside |= kind == TokenKind::Equals || kind.is_comparison(),
            _ => {}
        }
    }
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
    &text[text.bytes().take_while(u8::is_ascii_digit).count()..]
}

fn starts_a_number(text: &str) -> bool {
    starts_with_digit(text.strip_prefix('.').unwrap_or(text))
}

/// In `2e5` the e brings in an exponent, and in `2e(n-1)` it names a sequence.
fn number_length(text: &str) -> usize {
    let mut rest = after_digits(text);
    if !matches!(rest.as_bytes().first(), Some(b'.' | b'e' | b'E' | b'x' | b'X')) {
        return text.len() - rest.len();
    }
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X"))
        && let length @ 1.. = digits.bytes().take_while(u8::is_ascii_hexdigit).count()
    {
        return "0x".len() + length;
    }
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
        "for" | "For" | "if" | "If" | "when" | "When" => (letters, Some(TokenKind::For)),
        "with" | "and" | "where" | "then" | "thereafter" => (letters, Some(TokenKind::Separator)),
        "otherwise" | "Otherwise" | "else" => (letters, Some(TokenKind::Otherwise)),
        "mod" | "Mod" => (letters, Some(TokenKind::Modulo)),
        "all" if whole == letters => (letters, None),
        _ if text[whole..].starts_with(['(', '[']) && !text[..whole].ends_with('_') => {
            (whole, Some(TokenKind::Name))
        }
        _ if text[with_digits..].starts_with('_') => (with_digits, Some(TokenKind::Name)),
        _ => (letters, Some(TokenKind::Name)),
    }
}
