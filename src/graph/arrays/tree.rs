//! The decision tree of a rule, and its questions put in the order in which cells are filled.

use super::diagram::{Diagrams, Edge, Edges};
use super::memo::{Memo, entry_bytes};
use crate::Result;
use crate::graph::numbering::Numbering;
use smallvec::SmallVec;

/// What a rule comes to at one cell: a mark, or `None` if it is false.
pub(super) type Outcome = Option<u32>;

/// How many rows or columns lie on one side of the rule's own cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Margin {
    Above,
    Below,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Query {
    /// The value so far down and to the right. That cell is known to lie on the array.
    Cell(i32, i32),
    /// Whether a margin is at least this wide. The answer is 0 or 1.
    AtLeast(Margin, i32),
}

/// When the answer to a query is learnt, as the array is filled: a row and a column.
type Time = (i32, i32);
const AT_ONCE: Time = (i32::MIN, i32::MIN);
const NEVER: Time = (i32::MAX, i32::MAX);

impl Query {
    fn time(self) -> Time {
        match self {
            Self::Cell(down, right) => (down, right),
            Self::AtLeast(Margin::Below, rows) => (rows, i32::MIN),
            Self::AtLeast(..) => AT_ONCE,
        }
    }
}

/// The number of the next node, for each answer.
pub(super) type Branches = SmallVec<[u32; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Leaf(Outcome),
    Fork(Query, Branches),
}

/// Nodes, of which equal ones are stored once.
pub(super) struct Nodes {
    all: Numbering<Node>,
    /// For each, the earliest time of any query in or under it.
    earliest: Vec<Time>,
    branch_count: usize,
}

impl Nodes {
    pub(super) fn new() -> Self {
        Self { all: Numbering::new(), earliest: Vec::new(), branch_count: 0 }
    }

    /// A fork whose answer makes no difference is left out.
    pub(super) fn number(&mut self, node: Node) -> u32 {
        let (earliest, branch_count) = match &node {
            Node::Leaf(_) => (NEVER, 0),
            Node::Fork(_, next) if next.iter().all(|other| *other == next[0]) => return next[0],
            Node::Fork(query, next) => {
                let times = next.iter().map(|&next| self.earliest[next as usize]);
                (times.fold(query.time(), Time::min), next.len())
            }
        };
        let number = self.all.number(node);
        if number == self.earliest.len() {
            self.earliest.push(earliest);
            self.branch_count += branch_count;
        }
        number as u32
    }

    fn get(&self, number: u32) -> &Node {
        &self.all.items()[number as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        self.all.len() * entry_bytes::<(Node, Time)>() + self.branch_count * size_of::<u32>()
    }

    pub(super) fn into_tree(self, root: u32, rows_above: usize, rows_below: usize) -> Tree {
        Tree { nodes: self.all.into_items(), root, rows_above, rows_below }
    }
}

/// A rule, with its queries in the order in which it makes them.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// Each comes after those that it leads to.
    nodes: Vec<Node>,
    root: u32,
    /// How far the rule reads.
    pub(super) rows_above: usize,
    rows_below: usize,
}

impl Tree {
    pub(super) fn rows(&self) -> usize {
        self.rows_above + 1 + self.rows_below
    }
}

/// Where a rule's own cell lies. Rows above the highest that it reads are not counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub(super) above: usize,
    pub(super) left: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Position(Position),
    Answer(Query, usize),
}

impl Fact {
    fn time(self) -> Time {
        if let Self::Answer(query, _) = self { query.time() } else { AT_ONCE }
    }

    fn answer(self, query: Query) -> Option<usize> {
        let covers = |margin: usize, least: i32| Some(usize::from(margin as i32 >= least));
        match (self, query) {
            (Self::Position(at), Query::AtLeast(Margin::Above, least)) => covers(at.above, least),
            (Self::Position(at), Query::AtLeast(Margin::Left, least)) => covers(at.left, least),
            (Self::Answer(answered, answer), _) if answered == query => Some(answer),
            _ => None,
        }
    }
}

/// The cell that is filled next: its row counted from the rule's own, its column, and that of the
/// rule's own cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cursor {
    down: i32,
    column: usize,
    own_column: usize,
}

/// Trees, and what is left of them once some facts are known.
pub(super) struct Forest {
    width: usize,
    nodes: Nodes,
    restrictions: Memo<(u32, Fact), u32>,
    diagrams: Memo<(u32, Cursor), Edge>,
}

impl Forest {
    pub(super) fn new(width: usize) -> Self {
        Self { width, nodes: Nodes::new(), restrictions: Memo::new(), diagrams: Memo::new() }
    }

    /// Copies a tree in, and gives its root.
    pub(super) fn plant(&mut self, tree: &Tree) -> u32 {
        let mut numbers = Vec::with_capacity(tree.nodes.len());
        for mut node in tree.nodes.iter().cloned() {
            if let Node::Fork(_, branches) = &mut node {
                branches.iter_mut().for_each(|next| *next = numbers[*next as usize]);
            }
            numbers.push(self.nodes.number(node));
        }
        numbers[tree.root as usize]
    }

    /// What the rule of one cell demands, from the start of the highest row that it can read.
    pub(super) fn diagram(&mut self, root: u32, at: Position, of: &mut Diagrams) -> Result<Edge> {
        let placed = self.restricted(root, Fact::Position(at));
        let cursor = Cursor { down: -(at.above as i32), column: 0, own_column: at.left };
        self.diagram_from(placed, cursor, of)
    }

    fn diagram_from(&mut self, mut node: u32, at: Cursor, diagrams: &mut Diagrams) -> Result<Edge> {
        // Until its row has begun, the array may end without the rule's own cell.
        let is_on_array = (at.down, at.column) > (0, 0);
        if let Node::Leaf(outcome) = *self.nodes.get(node)
            && is_on_array
        {
            return Ok(Edge::decided(outcome));
        }
        let vacancy = match self.diagrams.find((node, at)) {
            Ok(known) => return Ok(known),
            Err(vacancy) => vacancy,
        };
        let mut ending = (at.column == 0).then_some(Edge::FREE);
        if at.column == 0 && is_on_array {
            ending = Some(Edge::decided(self.outcome_at_the_end(node)));
            node = self.restricted(node, Fact::Answer(Query::AtLeast(Margin::Below, at.down), 1));
        }

        let cell = Query::Cell(at.down, at.column as i32 - at.own_column as i32);
        let column = (at.column + 1) % self.width;
        let next = Cursor { down: at.down + i32::from(column == 0), column, ..at };
        let mut edges = Edges::new();
        for value in 0..diagrams.values {
            let rest = self.restricted(node, Fact::Answer(cell, value));
            edges.push(self.diagram_from(rest, next, diagrams)?);
        }
        edges.extend(ending);
        diagrams.other_bytes =
            self.nodes.bytes() + self.restrictions.bytes() + self.diagrams.bytes();
        Ok(self.diagrams.fill(vacancy, diagrams.node(edges)?))
    }

    /// All the cells are known, so the tree can only ask for more rows, and the answer is no.
    fn outcome_at_the_end(&self, mut node: u32) -> Outcome {
        loop {
            match self.nodes.get(node) {
                Node::Leaf(outcome) => return *outcome,
                Node::Fork(_, branches) => node = branches[0],
            }
        }
    }

    /// The tree without the queries that a fact answers.
    fn restricted(&mut self, node: u32, fact: Fact) -> u32 {
        if self.nodes.earliest[node as usize] > fact.time() {
            return node;
        }
        let Node::Fork(query, mut branches) = self.nodes.get(node).clone() else { return node };
        if let Some(answer) = fact.answer(query) {
            return self.restricted(branches[answer], fact);
        }
        self.restrictions.find((node, fact)).unwrap_or_else(|vacancy| {
            branches.iter_mut().for_each(|next| *next = self.restricted(*next, fact));
            self.restrictions.fill(vacancy, self.nodes.number(Node::Fork(query, branches)))
        })
    }
}
