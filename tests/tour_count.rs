//! Counts of tours against the OEIS (oeis.org, CC BY-SA 4.0).

use matwalk::num_bigint::BigInt;
use matwalk::tour::{self, Tours};
use matwalk::{ErrorKind, Method, Options};

fn assert_series(tours: Tours, published: &str) {
    let published: Vec<BigInt> = published.split(' ').map(|term| term.parse().unwrap()).collect();
    assert_eq!(tours.series_to(published.len()).unwrap(), published);
}

#[test]
fn closed_tours_of_three_rows_are_a169764() {
    assert_series(
        tour::on(3, 1),
        "0 0 0 0 0 0 0 0 0 16 0 176 0 1536 0 15424 0 147728 0 1448416 0 14060048 0 136947616 \
         0 1332257856 0 12965578752 0 126169362176 0 1227776129152 0 11947846468608 0 \
         116266505653888 0 1131418872918784 0 11010065269439104 0 107141489725900544",
    );
}

#[test]
fn closed_tours_of_six_rows_are_a175881() {
    assert_series(tour::on(6, 1), "0 0 0 0 8 9862 1067638 55488142 3374967940");
}

#[test]
fn open_tours_of_three_rows_are_a169696() {
    assert_series(
        tour::on(3, 1).open(true),
        "0 0 0 8 0 0 52 396 560 3048 10672 57248 128864 646272 1838784 8636880 23400992 \
         105865688 305753680 1322849752 3862974304 16225820000 48744080192 198673312880 \
         607041217056 2417584484232 7519864632928 29320809649000 92507134938336",
    );
}

#[test]
fn open_tours_of_five_rows_are_a083386() {
    assert_series(
        tour::on(5, 1).open(true),
        "0 0 0 82 864 18784 622868 18061054 264895640 7886117822 128411926952 3611823644006",
    );
}

#[test]
fn open_tours_of_squares_are_half_of_a165134() {
    for (side, directed) in [(2, 0), (3, 0), (4, 0), (5, 1728), (6, 6_637_920)] {
        assert_eq!(tour::on(side, side).open(true).count().unwrap() * 2, directed.into());
    }
    assert_eq!(tour::on(1, 1).open(true).count().unwrap(), 1.into());
}

#[test]
fn short_wide_boards_begin_a193054_and_a193055() {
    assert_series(tour::on(7, 1), "0 0 0 0 0 1067638 0");
    assert_series(tour::on(8, 1), "0 0 0 0 44202");
}

/// The recurrence of A070030, run here a term at a time, from its published terms.
#[test]
fn far_counts_follow_the_published_recurrence() {
    const SIGNATURE: [i64; 21] = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336,
        -151296, 145920, -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    const MODULUS: i64 = 1_000_000_007;
    let published = "0 0 0 0 16 176 1536 15424 147728 1448416 14060048 136947616 1332257856 12965578752 \
         126169362176 1227776129152 11947846468608 116266505653888 1131418872918784 \
         11010065269439104 107141489725900544 1042616896632882688 10145938076107491328";
    let mut terms: Vec<BigInt> = published.split(' ').map(|term| term.parse().unwrap()).collect();
    while terms.len() < 5000 {
        terms.push(terms.iter().rev().zip(SIGNATURE).map(|(term, factor)| term * factor).sum());
    }
    assert_eq!(tour::on(10_000, 3).digits().unwrap(), terms[4999].to_string());
    for method in [Method::Auto, Method::Dp, Method::Squaring, Method::Recurrence] {
        let options = Options::new().modulo(MODULUS).method(method).verify(true);
        assert_eq!(tour::on(3, 10_000).options(options).count().unwrap(), &terms[4999] % MODULUS);
    }
}

#[test]
fn boards_with_no_tour_count_zero_at_any_size() {
    let huge = BigInt::from(10).pow(18);
    for width in [1, 2, 4] {
        assert_eq!(tour::on(width, huge.clone()).count().unwrap(), 0.into());
    }
    assert_eq!(tour::on(&huge + 1, &huge + 1).count().unwrap(), 0.into());
}

#[test]
fn boards_out_of_reach_are_refused() {
    let small = Options::new().max_memory(1 << 30);
    for tours in [
        tour::on(9, 10),
        tour::on(9, 9).open(true),
        tour::on(8, 8).options(small.clone()),
        tour::on(7, 10u64.pow(18)).options(small.modulo(7)),
        tour::on(3, 10u64.pow(18)),
        tour::on(6, 10u64.pow(9)),
    ] {
        assert_eq!(tours.count().unwrap_err().kind(), ErrorKind::Limit, "{tours:?}");
    }
    assert_eq!(tour::on(100, 1).series_to(50).unwrap_err().kind(), ErrorKind::Limit);
}

/// Elkies and Knuth's recurrence for 3 x 2k, OEIS A070030.
#[test]
fn the_engine_rediscovers_the_recurrence_of_order_21() {
    const SIGNATURE: [i32; 21] = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336,
        -151296, 145920, -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    let by_the_engine = matwalk::Options::new().method(matwalk::Method::Recurrence);
    let counts = matwalk::tour::on(3, 2).options(by_the_engine).series_to(140).unwrap();
    let even = Vec::from_iter(counts.into_iter().step_by(2));
    let formula = matwalk::formula::guess(&even, &matwalk::Options::new()).unwrap();
    assert_eq!(formula.signature(), SIGNATURE.map(Into::into));
}
