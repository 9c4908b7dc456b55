//! A graph as a picture: a board with its moves, and any other graph round a circle.

use super::listing::Listing;
use super::{summary, svg};
use crate::graph::board::{Board, file_name};
use crate::{Error, Graph, Result};
use nalgebra::Vector2;
use std::f64::consts::TAU;
use std::io::{self, Write};

/// More vertices and arcs than this make a file that no viewer opens.
const MAX_SHAPES: usize = 1_000_000;

const CELL: f64 = 72.0;
const RADIUS: f64 = 17.0;
const MARGIN: f64 = 12.0;
const FONT: f64 = 16.0;
/// The widest label that a circle holds before its letters shrink.
const LABEL_WIDTH: f64 = 1.75 * RADIUS;
/// The side of the white square behind a weight.
const CAPTION_SIDE: f64 = 14.0;
/// The least radius of a ring of vertices.
const LEAST_RING: f64 = 1.2 * CELL;
/// How far a loop reaches from its vertex, and how wide it opens as a share of that.
const LOOP_REACH: f64 = 2.6 * RADIUS;
const LOOP_OPENING: f64 = 0.6;
/// How far a move bows aside to clear the cells in its way.
const CLEARANCE: f64 = 2.2 * RADIUS;

/// The room for the files and ranks of a chessboard.
const BORDER: f64 = 24.0;

/// With more arcs than this for each vertex, moves are drawn faintly.
const CROWDED_DEGREE: usize = 10;

const SQUARE_COLOURS: [&str; 2] = ["#f4efe6", "#e2d8c6"];
const MOVE_COLOUR: &str = "#2f6fb0";

type Point = Vector2<f64>;

/// Where the vertices go.
struct DrawingLayout {
    size: Point,
    centres: Vec<Point>,
    /// On a board, the colour of the square under each vertex.
    squares: Option<Vec<&'static str>>,
    /// The ranks and files, if the squares have chess names.
    chessboard: Option<(usize, usize)>,
}

pub(super) fn draw(listing: &Listing, out: &mut dyn Write) -> Result<()> {
    let graph = listing.graph;
    let shapes = graph.vertex_count() + graph.arc_count();
    if shapes > MAX_SHAPES {
        return Err(Error::limit(format!(
            "{shapes} vertices and arcs are past a picture's limit of {MAX_SHAPES}: use dot or edges"
        )));
    }
    let plan = DrawingLayout::of(graph);
    svg::open(plan.outer_size().x, plan.outer_size().y, out)?;
    plan.draw_ground(out)?;
    draw_moves(listing, &plan, out)?;
    for (centre, label) in plan.centres.iter().zip(graph.labels()) {
        let font = FONT.min(LABEL_WIDTH / svg::text_width(&label)).max(FONT / 2.0);
        let half_width = RADIUS.max(font * svg::text_width(&label) / 2.0 + 2.0);
        let (x, y, width) = (centre.x - half_width, centre.y - RADIUS, 2.0 * half_width);
        writeln!(
            out,
            "<g font-size=\"{font:.1}\" text-anchor=\"middle\"><rect x=\"{x:.1}\" y=\"{y:.1}\" \
             width=\"{width:.1}\" height=\"{}\" rx=\"{RADIUS}\" fill=\"#fff\" stroke=\"#333\"/>",
            2.0 * RADIUS
        )?;
        svg::text(centre.x, centre.y, &label, out)?;
        writeln!(out, "</g>")?;
    }
    Ok(writeln!(out, "</svg>")?)
}

/// Draws a walk on the graph's vertices, from a green one to a red one. Gives the picture's size.
pub(super) fn draw_walk(
    graph: &Graph,
    walk: &[usize],
    out: &mut dyn Write,
) -> io::Result<(f64, f64)> {
    const SCALE: f64 = 0.6;
    const END_COLOURS: [&str; 2] = ["#a5cfa0", "#e89a94"];
    let plan = DrawingLayout::of(graph);
    writeln!(out, "<g transform=\"scale({SCALE})\">")?;

    plan.draw_ground(out)?;
    writeln!(out, "<g fill=\"none\" stroke=\"{MOVE_COLOUR}\" stroke-width=\"3\">")?;
    for step in walk.windows(2) {
        let curve = plan.curve(step[0], step[1], false);
        let back = (curve[2] - curve[3]).try_normalize(1e-9).unwrap_or_default() * RADIUS / 2.0;
        let barbs =
            [1.0, -1.0].map(|side| curve[3] + back + Point::new(back.y, -back.x) * side / 2.0);
        let [start, pull, push, end, left, right] =
            [curve[0], curve[1], curve[2], curve[3], barbs[0], barbs[1]]
                .map(|p| format!("{:.1} {:.1}", p.x, p.y));
        writeln!(out, "<path d=\"M{start}C{pull} {push} {end}M{left}L{end}L{right}\"/>")?;
    }
    writeln!(out, "</g>\n<g font-size=\"{FONT}\" text-anchor=\"middle\">")?;
    // On a chessboard a square shows when it is first reached, and elsewhere a vertex shows its label.
    let mut reached = vec![None; graph.vertex_count()];
    walk.iter().enumerate().rev().for_each(|(moves, &vertex)| reached[vertex] = Some(moves));
    for (vertex, centre) in plan.centres.iter().enumerate() {
        let caption = match (plan.chessboard, reached[vertex]) {
            (None, _) => graph.label(vertex).into_owned(),
            (_, Some(moves)) => moves.to_string(),
            _ => continue,
        };
        let end = [walk.first(), walk.last()].iter().position(|end| *end == Some(&vertex));
        let (x, y, fill) = (centre.x, centre.y, end.map_or("#fff", |end| END_COLOURS[end]));
        writeln!(
            out,
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{RADIUS}\" fill=\"{fill}\" stroke=\"#333\"/>"
        )?;
        svg::text(x, y, &caption, out)?;
    }
    writeln!(out, "</g></g>")?;
    let size = plan.outer_size() * SCALE;
    Ok((size.x, size.y))
}

/// The ranks to the right of the board, and the files below it.
fn draw_chess_names(ranks: usize, files: usize, out: &mut dyn Write) -> io::Result<()> {
    let middle = |cell: usize| MARGIN + (cell as f64 + 0.5) * CELL;
    let beyond = |cells: usize| MARGIN + cells as f64 * CELL + 0.75 * BORDER;
    writeln!(out, "<g font-size=\"{FONT}\" text-anchor=\"middle\" fill=\"#555\">")?;
    for row in 0..ranks {
        svg::text(beyond(files), middle(row), &(ranks - row).to_string(), out)?;
    }
    for file in 0..files {
        svg::text(middle(file), beyond(ranks), &file_name(file), out)?;
    }
    writeln!(out, "</g>")
}

fn draw_moves(listing: &Listing, plan: &DrawingLayout, out: &mut dyn Write) -> io::Result<()> {
    let matrix = listing.graph.matrix();
    let is_crowded = matrix.len() > CROWDED_DEGREE * matrix.height();
    let (weight, opacity) = if is_crowded { (1.0, 0.5) } else { (2.0, 0.8) };
    let mut arrows = "";
    if !listing.symmetric {
        arrows = " marker-end=\"url(#arrow)\"";
        writeln!(
            out,
            "<marker id=\"arrow\" viewBox=\"0 0 10 10\" refX=\"9\" refY=\"5\" markerWidth=\"5\" \
             markerHeight=\"5\" orient=\"auto\"><path d=\"M0 0L10 5L0 10z\" \
             fill=\"{MOVE_COLOUR}\"/></marker>"
        )?;
    }
    writeln!(
        out,
        "<g fill=\"none\" stroke=\"{MOVE_COLOUR}\" stroke-width=\"{weight}\" \
         stroke-opacity=\"{opacity}\"{arrows}>"
    )?;
    let mut captions = Vec::new();
    for (from, to, entry) in listing.links() {
        let [a, b, c, d] = plan.curve(from, to, listing.symmetric);
        let [start, pull, push, end] = [a, b, c, d].map(|p| format!("{:.1} {:.1}", p.x, p.y));
        writeln!(out, "<path d=\"M{start}C{pull} {push} {end}\"/>")?;
        let weight = listing.graph.weight(entry).to_string();
        if weight != "1" {
            let middle_of_curve = (a + 3.0 * (b + c) + d) / 8.0;
            captions.push((middle_of_curve, weight));
        }
    }
    writeln!(out, "</g>\n<g text-anchor=\"middle\">")?;
    for (middle, multiplicity) in captions {
        let caption = summary(multiplicity.as_bytes());
        let corner = middle.add_scalar(-CAPTION_SIDE / 2.0);
        svg::square(corner.x, corner.y, CAPTION_SIDE, "#fff", out)?;
        svg::text(middle.x, middle.y, &String::from_utf8_lossy(&caption), out)?;
    }
    writeln!(out, "</g>")
}

impl DrawingLayout {
    fn of(graph: &Graph) -> Self {
        graph.cells().map_or_else(|| Self::circle(graph), |board| Self::board(graph, board))
    }

    /// The size with room for the names of ranks and files.
    fn outer_size(&self) -> Point {
        self.size.add_scalar(if self.chessboard.is_some() { BORDER } else { 0.0 })
    }

    /// The squares of a board, and their names.
    fn draw_ground(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some((ranks, files)) = self.chessboard {
            draw_chess_names(ranks, files, out)?;
        }
        for (centre, fill) in self.centres.iter().zip(self.squares.iter().flatten()) {
            svg::square(centre.x - CELL / 2.0, centre.y - CELL / 2.0, CELL, fill, out)?;
        }
        Ok(())
    }

    /// The last two dimensions are flat boards, which the others set out across and down in turn.
    fn board(graph: &Graph, board: &Board) -> Self {
        let (mut extent, mut pitches) = (Point::repeat(CELL), Vec::new());
        for (from_last, &side) in board.sides.iter().rev().enumerate() {
            let gap = if from_last < 2 { 0.0 } else { CELL / 2.0 };
            let pitch = extent[from_last % 2] + gap;
            extent[from_last % 2] = pitch * side as f64 - gap;
            pitches.push(pitch);
        }
        let place = |vertex: usize| {
            let (mut cell, mut centre, mut parity) = (board.cell(vertex), Point::zeros(), 0);
            for (from_last, (&side, pitch)) in board.sides.iter().rev().zip(&pitches).enumerate() {
                centre[from_last % 2] += (cell % side) as f64 * pitch;
                (cell, parity) = (cell / side, parity ^ (cell % side % 2));
            }
            (centre.add_scalar(MARGIN + CELL / 2.0), SQUARE_COLOURS[parity])
        };
        let (centres, squares) = (0..graph.vertex_count()).map(place).unzip();
        Self {
            size: extent.add_scalar(2.0 * MARGIN),
            centres,
            squares: Some(squares),
            chessboard: graph.chessboard(),
        }
    }

    fn circle(graph: &Graph) -> Self {
        let count = graph.vertex_count() as f64;
        let radius = if count > 1.0 { (count * CELL / TAU).max(LEAST_RING) } else { 0.0 };
        let widest = graph.labels().map(|label| svg::text_width(&label)).fold(0.0, f64::max);
        let middle = MARGIN + radius + (3.0 * RADIUS).max(widest * FONT / 4.0);
        let centre = |vertex: usize| {
            let (sin, cos) = (TAU * vertex as f64 / count).sin_cos();
            Point::new(middle + radius * sin, middle - radius * cos)
        };
        let centres = (0..graph.vertex_count()).map(centre).collect();
        Self { size: Point::repeat(2.0 * middle), centres, squares: None, chessboard: None }
    }

    /// The four points of a cubic curve from rim to rim.
    fn curve(&self, from: usize, to: usize, symmetric: bool) -> [Point; 4] {
        let (start, end) = (self.centres[from], self.centres[to]);
        let across = |along: Point| Point::new(along.y, -along.x);
        let (pull, push) = if from == to {
            let outward =
                (start - self.size / 2.0).try_normalize(1.0).filter(|_| self.squares.is_none());
            let up_and_right = Point::new(0.707, -0.707);
            let reach = LOOP_REACH * outward.unwrap_or(up_and_right);
            let opening = LOOP_OPENING * across(reach);
            (start + reach + opening, start + reach - opening)
        } else {
            // A bow keeps a move clear of the cells in line with it, and an arc of its reverse.
            let along = end - start;
            let cells = along.map(|length| (length.abs() / CELL).round() as usize);
            let passes_cells = self.squares.is_some() && num_integer::gcd(cells.x, cells.y) > 1;
            let bow = if passes_cells {
                CLEARANCE
            } else if symmetric {
                0.0
            } else {
                RADIUS
            };
            let bow = bow * across(along.normalize());
            (start + along / 3.0 + bow, end - along / 3.0 + bow)
        };
        let rim = |centre: Point, towards: Point| centre + RADIUS * (towards - centre).normalize();
        [rim(start, pull), pull, push, rim(end, push)]
    }
}
