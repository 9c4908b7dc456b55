//! Every method, radix, ring and thread count against nalgebra's power over num-bigint.

use crate::common::textbook;

use matwalk::nalgebra::DMatrix;
use matwalk::num_bigint::BigInt;
use matwalk::{ErrorKind, Event, Format, Graph, Method, Options, Per, Walks};
use num_integer::Integer;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::{ops::ControlFlow, sync::LazyLock};

type Matrix = DMatrix<BigInt>;

const METHODS: [Method; 4] = [Method::Auto, Method::Dp, Method::Squaring, Method::Recurrence];

/// The first primes under 2^62, 2^61 and 2^32, among which any lifting starts.
static UNLUCKY: LazyLock<BigInt> = LazyLock::new(|| {
    let below = |bits: u32, gaps: &[u64]| {
        gaps.iter().map(|gap| BigInt::from((1u64 << bits) - gap)).product::<BigInt>()
    };
    below(62, &[57, 87, 117, 143]) * below(61, &[1, 31, 45, 229]) * below(32, &[5, 17, 65])
});

fn family(rng: &mut fastrand::Rng, kind: usize, size: usize) -> Matrix {
    let mut filled = |entry: &mut dyn FnMut(&mut fastrand::Rng, usize, usize) -> i64| {
        Matrix::from_fn(size, size, |i, j| entry(rng, i, j).into())
    };
    match kind {
        0 => filled(&mut |rng, _, _| rng.i64(-9..10)),
        1 => filled(&mut |rng, _, _| (rng.usize(..size) < 2).into()),
        // Nilpotent; one Jordan block or several; reducible; periodic.
        2 => filled(&mut |rng, i, j| if i < j { rng.i64(-2..3) } else { 0 }),
        3 => {
            filled(&mut |rng, i, j| if i == j { 2 } else { (j == i + 1 && rng.u8(..4) > 0).into() })
        }
        4 => filled(&mut |rng, i, j| if i / 3 <= j / 3 { rng.i64(-1..2) } else { 0 }),
        5 => filled(&mut |rng, i, j| if (i + 1) % 3 == j % 3 { rng.i64(0..3) } else { 0 }),
        // Singular; symmetric; a ring, which has much symmetry.
        6 => filled(&mut |_, i, j| (i as i64 - 2) * (j as i64 % 3 + 1) + (i * j % 2) as i64),
        7 => {
            let half = filled(&mut |rng, _, _| rng.i64(0..4) / 3);
            half.transpose() + half
        }
        8 => filled(&mut |_, i, j| ((i + 1) % size == j || (j + 1) % size == i).into()),
        // Repeated blocks.
        9 => {
            let block = family(rng, 0, 2);
            Matrix::from_fn(size, size, |i, j| {
                if i / 2 == j / 2 { block[(i % 2, j % 2)].clone() } else { 0.into() }
            })
        }
        // Entries about each limit of a double's spare bits and of a word.
        10 => {
            let bits = rng.choice([11, 13, 14, 17, 20, 21, 31, 52, 62]).unwrap();
            Matrix::from_fn(size, size, |_, _| {
                BigInt::from(rng.i64(-2..3)) * (1i64 << bits) - rng.i64(0..2)
            })
        }
        11 => Matrix::from_fn(size.min(3), size.min(3), |_, _| {
            BigInt::from(rng.i64(-9..10)).pow(rng.u32(..300))
        }),
        // Modulo the first primes it is the identity.
        _ => Matrix::from_fn(size.min(3), size.min(3), |i, j| {
            &*UNLUCKY * rng.i64(-1..2) + i64::from(i == j)
        }),
    }
}

fn modulus(choice: usize) -> Option<BigInt> {
    let moduli = [
        "1",
        "2",
        "6",
        "7",
        "1e9",
        "998244353",
        "2^32",
        "2^48-59",
        "2^53+1",
        "2^64-59",
        "2^64-1",
        "2^64",
        "10^30+57",
    ];
    moduli.get(choice).map(|text| matwalk::parse_integer(text).unwrap())
}

struct Case {
    matrix: Matrix,
    graph: Graph,
    from: Vec<usize>,
    to: Vec<usize>,
    modulus: Option<BigInt>,
}

impl Case {
    fn new(seed: u64, kind: usize, size: usize, ring: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let matrix = family(&mut rng, kind, size);
        let size = matrix.nrows();
        let mut some = || {
            let mut vertices: Vec<usize> = (0..size).collect();
            if rng.u8(..3) > 0 {
                rng.shuffle(&mut vertices);
                vertices.truncate(if rng.bool() { 1 } else { rng.usize(1..=size) });
            }
            vertices
        };
        let (from, to, graph) = (some(), some(), Graph::from_matrix(&matrix).unwrap());
        Self { matrix, graph, from, to, modulus: modulus(ring) }
    }

    fn walks(&self, method: Method, verify: bool) -> Walks<'_> {
        let options = Options::new().method(method).verify(verify);
        let walks =
            self.graph.walks().options(self.modulus.iter().cloned().fold(options, Options::modulo));
        let walks = self.from.iter().map(usize::to_string).fold(walks, Walks::from);
        self.to.iter().map(usize::to_string).fold(walks, Walks::to)
    }

    fn reduce(&self, value: BigInt) -> BigInt {
        self.modulus.as_ref().map_or(value.clone(), |modulus| value.mod_floor(modulus))
    }

    fn power(&self, exponent: u32) -> Matrix {
        self.matrix.pow(exponent)
    }

    fn picked(&self, power: &Matrix) -> Matrix {
        power.select_rows(&self.from).select_columns(&self.to)
    }

    fn closed(&self, power: &Matrix) -> Vec<BigInt> {
        self.from.iter().filter(|v| self.to.contains(v)).map(|&v| power[(v, v)].clone()).collect()
    }

    fn check_sums(&self, walks: &Walks<'_>, power: &Matrix) {
        let (picked, reduced) = (self.picked(power), |values: Vec<BigInt>| {
            Vec::from_iter(values.into_iter().map(|v| self.reduce(v)))
        });
        let each = |walks: &Walks<'_>, per| {
            Vec::from_iter(walks.each(per).unwrap().into_iter().map(|line| line.1))
        };
        assert_eq!(walks.count().unwrap(), self.reduce(picked.sum()));
        assert_eq!(walks.digits().unwrap(), self.reduce(picked.sum()).to_string());
        assert_eq!(
            each(walks, Per::Start),
            reduced(picked.row_iter().map(|row| row.sum()).collect())
        );
        assert_eq!(
            each(walks, Per::End),
            reduced(picked.column_iter().map(|column| column.sum()).collect())
        );
        assert_eq!(
            walks.clone().closed().count().unwrap(),
            self.reduce(self.closed(power).iter().sum())
        );
        assert_eq!(each(&walks.clone().closed(), Per::Start), reduced(self.closed(power)));

        let (table, mut text) = (picked.map(|value| self.reduce(value)), Vec::new());
        assert_eq!(walks.table().unwrap(), table);
        walks.write_table(Format::Plain, &mut text).unwrap();
        let lines = table
            .row_iter()
            .map(|row| Vec::from_iter(row.iter().map(BigInt::to_string)).join(" ") + "\n");
        assert_eq!(String::from_utf8(text).unwrap(), lines.collect::<String>());
    }
}

fn on_threads(threads: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work);
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn powers_and_their_sums_agree(
        seed: u64, kind in 0..13usize, size in 1..10usize, ring in 0..26usize,
        first in prop_oneof![0..4u32, 0..40u32, 0..200u32], extra in prop_oneof![Just(0), Just(0), 0..20u32],
        threads in 1..4usize, verify in prop::bool::weighted(0.2),
    ) {
        let case = Case::new(seed, kind, size, ring);
        let first = if kind >= 10 { first % 40 } else { first };
        let sum = (0..extra).fold(case.power(first), |sum, _| case.power(first) + sum * &case.matrix);
        on_threads(threads, || for method in METHODS {
            case.check_sums(&case.walks(method, verify).moves_in(first..=first + extra), &sum);
        });
    }

    #[test]
    fn series_agree(
        seed: u64, kind in 0..13usize, size in 1..10usize, ring in 0..26usize,
        first in prop_oneof![0..3u32, 0..60u32], step in 1..7u32, count in 1..25u32,
    ) {
        let case = Case::new(seed, kind, size, ring);
        let (leap, count) = (case.power(step), if kind >= 10 { count.min(5) } else { count });
        let powers = std::iter::successors(Some(case.power(first)), |power| Some(power * &leap));
        let powers: Vec<Matrix> = powers.take(count as usize).collect();
        let open = Vec::from_iter(powers.iter().map(|power| case.reduce(case.picked(power).sum())));
        let closed = Vec::from_iter(powers.iter().map(|power| case.reduce(case.closed(power).iter().sum())));
        for method in METHODS {
            let walks = case.walks(method, false).moves_in(first..=first + step * count - 1).step(step);
            prop_assert_eq!(&walks.series().unwrap(), &open);
            prop_assert_eq!(&walks.closed().series().unwrap(), &closed);
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// Long enough for transforms, threads and combinations.
    #[test]
    fn long_powers_agree(seed: u64, kind in 0..10usize, size in 2..7usize, exponent in 1000..12_000u32, threads in 1..4usize) {
        let case = Case::new(seed, kind, size, usize::MAX);
        let power = case.power(exponent);
        on_threads(threads, || for method in METHODS {
            case.check_sums(&case.walks(method, false).moves(exponent), &power);
        });
    }

    #[test]
    fn large_matrices_agree(seed: u64, kind in 0..10usize, size in 30..50usize, ring in 0..26usize, exponent in 0..100u32) {
        let case = Case::new(seed, kind, size, ring);
        let power = case.power(exponent);
        for method in METHODS {
            case.check_sums(&case.walks(method, false).moves(exponent), &power);
        }
    }

    #[test]
    fn exponents_wider_than_a_word_agree(seed: u64, kind in 0..13usize, size in 1..9usize, ring in 0..13usize) {
        let case = Case::new(seed, kind, size, ring);
        let reduced = |matrix: Matrix| matrix.map(|value| case.reduce(value));
        let power = (0..70).fold(reduced(case.matrix.clone()), |power, _| reduced(&power * &power)) * case.power(5);
        for method in [Method::Auto, Method::Squaring, Method::Recurrence] {
            case.check_sums(&case.walks(method, false).moves((1u128 << 70) + 5), &power);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Estimates for such lengths overflow every integer type, and some overflow a double.
    #[test]
    fn absurd_lengths_are_planned_or_refused(
        seed: u64, kind in 0..13usize, size in 1..10usize, ring in 0..26usize, method in 0..4usize,
        digits in prop_oneof![15..25u32, 280..320u32], is_range: bool,
    ) {
        let (case, last) = (Case::new(seed, kind, size, ring), BigInt::from(10).pow(digits));
        let options = Options::new().method(METHODS[method]).observe(|event| match event {
            Event::Planned(_) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        let options = case.modulus.iter().cloned().fold(options, Options::modulo);
        let walks = case.walks(Method::Auto, false).options(options).moves_in(if is_range { 1.into() } else { last.clone() }..=last);
        for error in [walks.count().err(), walks.table().err(), walks.series().err(), walks.closed().count().err()] {
            prop_assert!(matches!(error.map(|error| error.kind()), Some(ErrorKind::Cancelled | ErrorKind::Limit)));
        }
    }
}

#[test]
fn a_series_with_long_steps_leaps() {
    let case = Case::new(3, 0, 3, usize::MAX);
    let expected = [7, 1007, 2007].map(|exponent| case.picked(&case.power(exponent)).sum());
    for method in METHODS {
        assert_eq!(
            case.walks(method, false).moves_in(7..=3000).step(1000).series().unwrap(),
            expected
        );
    }
}

#[test]
fn the_exponent_loop_is_right_at_every_small_exponent_and_power_of_two() {
    let matrix = Matrix::from_row_slice(2, 2, &[1, 2, 3, 4].map(BigInt::from));
    let graph = Graph::from_matrix(&matrix).unwrap();
    for exponent in
        (0..=65).chain((7..13).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]))
    {
        for method in METHODS {
            let walks = graph.walks().moves(exponent).method(method);
            assert_eq!(walks.table().unwrap(), matrix.pow(exponent));
            assert_eq!(walks.count().unwrap(), matrix.pow(exponent).sum());
        }
    }
}

/// The order is over two blocks of a quotient, and no multiple of one.
#[test]
fn a_long_count_of_high_order_agrees_with_the_textbook() {
    let (mut rng, size, moves) = (fastrand::Rng::with_seed(1), 21, 9003);
    let matrix = Matrix::from_fn(size, size, |i, j| {
        if j == (i + 1) % size || j == i { rng.i64(-999_999..999_999) } else { 0 }.into()
    });
    let expected: BigInt = textbook::walks_from(&matrix, 0, moves).iter().sum();
    let graph = Graph::from_matrix(&matrix).unwrap();
    let walks = graph.walks().from("0").moves(moves).method(Method::Recurrence);
    assert_eq!(walks.count().unwrap(), expected);
    assert_eq!(walks.digits().unwrap(), expected.to_string());
}
