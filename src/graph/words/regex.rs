//! A regular expression as a deterministic automaton, in which each word has at most one route.
//!
//! Thompson's construction (1968) gives an automaton with choices, and the subset construction
//! removes them. Both work on the given letters alone, and within the limits.

use super::alphabet::{Alphabet, LetterClass};
use super::automaton::Automaton;
use crate::graph::explore::Exploration;
use crate::graph::strip::typed::mistake;
use crate::{Context, Error, Result};
use indexmap::IndexSet;
use regex_syntax::ast::{self, AssertionKind, Ast};
use regex_syntax::hir::{self, Hir, HirKind, Look, translate::TranslatorBuilder};

/// The most parts that an expression may have once its repetitions are written out.
const MAX_PARTS: usize = 2_000_000;

/// Subsets are slow to make, so an explosion is cut off well before the limit on any graph.
const MAX_SUBSETS: usize = 3_000_000;

/// The node at which a match is complete.
const MATCH: u32 = 0;

/// Each node names those that may follow it.
#[derive(Clone, Copy)]
enum Node {
    Match,
    /// One letter of the set with this number.
    Letter(usize, u32),
    Either(u32, u32),
    AtStart(u32),
    AtEnd(u32),
}

pub(super) struct Regex {
    nodes: Vec<Node>,
    entry: u32,
    /// Sets of letters, each as rising ranges.
    sets: IndexSet<Vec<(char, char)>>,
    parts: usize,
}

impl Regex {
    pub(super) fn parse(text: &str, alphabet: &Alphabet<'_>) -> Result<Self> {
        let refuse = |span: &ast::Span, why: String| mistake(text, span.start.offset, &why);
        let syntax = ast::parse::Parser::new().parse(text);
        let syntax = syntax.map_err(|error| refuse(error.span(), error.kind().to_string()))?;
        ast::visit(&syntax, Checker { text, alphabet, may_ignore_case: false })?;
        let mut translator = TranslatorBuilder::new().dot_matches_new_line(true).build();
        let meaning = translator.translate(text, &syntax);
        let meaning = meaning.map_err(|error| refuse(error.span(), error.kind().to_string()))?;
        let mut regex =
            Self { nodes: vec![Node::Match], entry: MATCH, sets: IndexSet::new(), parts: 0 };
        regex.entry = regex.compile(&meaning, MATCH)?;
        Ok(regex)
    }

    /// Whether each of the expression's sets holds this letter.
    pub(super) fn tests(&self, letter: char) -> impl Iterator<Item = bool> {
        self.sets.iter().map(move |ranges| {
            let after = ranges.partition_point(|(first, _)| *first <= letter);
            ranges[..after].last().is_some_and(|(_, last)| letter <= *last)
        })
    }

    pub(super) fn automaton(
        &self,
        classes: &[LetterClass],
        context: &Context,
    ) -> Result<Automaton> {
        let holds: Vec<Vec<bool>> =
            classes.iter().map(|class| self.tests(class.letter).collect()).collect();
        let mut closure = Closure::new(&self.nodes);
        let start = closure.of([self.entry].into_iter(), true);
        let next = |subset: &Vec<u32>, class: usize| {
            let after = subset.iter().filter_map(|&node| match self.nodes[node as usize] {
                Node::Letter(set, next) if holds[class][set] => Some(next),
                _ => None,
            });
            Some(closure.of(after, false)).filter(|subset| !subset.is_empty())
        };
        let search = Exploration::within(context).max_states(MAX_SUBSETS);
        Automaton::explore(search, classes.len(), start, next, |subset| subset.contains(&MATCH))
    }

    /// Adds the nodes that match `hir` and go on to `next`, and gives the first of them.
    fn compile(&mut self, hir: &Hir, next: u32) -> Result<u32> {
        self.count_a_part()?;
        match hir.kind() {
            HirKind::Empty => Ok(next),
            HirKind::Literal(literal) => {
                let letters = String::from_utf8_lossy(&literal.0);
                letters.chars().try_rfold(next, |next, one| self.letter(vec![(one, one)], next))
            }
            HirKind::Class(hir::Class::Unicode(set)) => {
                self.letter(set.iter().map(|range| (range.start(), range.end())).collect(), next)
            }
            HirKind::Class(hir::Class::Bytes(set)) => {
                let ranges = set.iter().map(|range| (range.start().into(), range.end().into()));
                self.letter(ranges.collect(), next)
            }
            HirKind::Look(Look::Start) => self.add(Node::AtStart(next)),
            HirKind::Look(Look::End) => self.add(Node::AtEnd(next)),
            HirKind::Look(_) => Err(Error::input("a word has no lines: leave out the flag m")),
            HirKind::Capture(group) => self.compile(&group.sub, next),
            HirKind::Concat(parts) => {
                parts.iter().try_rfold(next, |next, part| self.compile(part, next))
            }
            HirKind::Alternation(choices) => {
                let first = self.compile(&choices[0], next)?;
                choices[1..].iter().try_fold(first, |others, choice| {
                    let choice = self.compile(choice, next)?;
                    self.add(Node::Either(others, choice))
                })
            }
            HirKind::Repetition(repetition) => self.repeat(repetition, next),
        }
    }

    fn repeat(&mut self, repetition: &hir::Repetition, next: u32) -> Result<u32> {
        let hir::Repetition { min, max, sub, .. } = repetition;
        let optional = match max {
            Some(max) => (*min..*max).try_fold(next, |more, _| {
                let once = self.compile(sub, more)?;
                self.add(Node::Either(once, next))
            })?,
            None => {
                let again = self.add(Node::Either(next, next))?;
                self.nodes[again as usize] = Node::Either(self.compile(sub, again)?, next);
                again
            }
        };
        (0..*min).try_fold(optional, |next, _| self.compile(sub, next))
    }

    fn letter(&mut self, ranges: Vec<(char, char)>, next: u32) -> Result<u32> {
        let (set, _) = self.sets.insert_full(ranges);
        self.add(Node::Letter(set, next))
    }

    fn add(&mut self, node: Node) -> Result<u32> {
        self.count_a_part()?;
        self.nodes.push(node);
        Ok(self.nodes.len() as u32 - 1)
    }

    fn count_a_part(&mut self) -> Result<()> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(Error::limit(format!(
                "with its repetitions written out, the expression is past the limit of \
                 {MAX_PARTS} parts"
            )));
        }
        Ok(())
    }
}

/// Finds all that some nodes lead to without reading a letter.
struct Closure<'a> {
    nodes: &'a [Node],
    /// The last round that met each node, before and after passing an end of the word.
    met: Vec<[u64; 2]>,
    round: u64,
    waiting: Vec<(u32, bool)>,
    found: Vec<u32>,
}

impl<'a> Closure<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let met = vec![[0; 2]; nodes.len()];
        Self { nodes, met, round: 0, waiting: Vec::new(), found: Vec::new() }
    }

    /// The nodes that may read the next letter, and [`MATCH`] if the word may end here, in order.
    fn of(&mut self, first: impl Iterator<Item = u32>, is_start: bool) -> Vec<u32> {
        self.round += 1;
        self.found.clear();
        self.waiting.extend(first.map(|node| (node, false)));
        while let Some((node, has_ended)) = self.waiting.pop() {
            let met = &mut self.met[node as usize][usize::from(has_ended)];
            if std::mem::replace(met, self.round) == self.round {
                continue;
            }
            match self.nodes[node as usize] {
                Node::Match => self.found.push(node),
                Node::Letter(..) if !has_ended => self.found.push(node),
                Node::Either(a, b) => self.waiting.extend([(a, has_ended), (b, has_ended)]),
                Node::AtStart(next) if is_start => self.waiting.push((next, has_ended)),
                Node::AtEnd(next) => self.waiting.push((next, true)),
                Node::Letter(..) | Node::AtStart(_) => {}
            }
        }
        self.found.sort_unstable();
        self.found.dedup();
        self.found.clone()
    }
}

/// Refuses, at its place, what is a slip or has no meaning among these letters.
struct Checker<'a> {
    text: &'a str,
    alphabet: &'a Alphabet<'a>,
    may_ignore_case: bool,
}

impl ast::Visitor for Checker<'_> {
    type Output = ();
    type Err = Error;

    fn visit_pre(&mut self, part: &Ast) -> Result<()> {
        use AssertionKind::{EndLine, EndText, StartLine, StartText};
        let (flags, objection) = match part {
            Ast::Flags(set) => (Some(&set.flags), None),
            Ast::Group(group) => (group.flags(), None),
            Ast::Literal(literal) if !self.may_ignore_case => {
                (None, self.alphabet.objection_to(literal.c))
            }
            Ast::Assertion(at) if !matches!(at.kind, StartLine | EndLine | StartText | EndText) => {
                (None, Some("the only boundaries in a word are ^ and $".to_owned()))
            }
            _ => (None, None),
        };
        let ignores_case = flags.and_then(|flags| flags.flag_state(ast::Flag::CaseInsensitive));
        self.may_ignore_case |= ignores_case == Some(true);
        objection.map_or(Ok(()), |why| Err(mistake(self.text, part.span().start.offset, &why)))
    }

    fn finish(self) -> Result<()> {
        Ok(())
    }
}
