//! The one place where an instruction set is chosen: AVX-512, AVX2 with FMA, NEON, or one lane at a time.
//!
//! Whatever runs under [`on_simd`] must be `#[inline(always)]`, helpers and closures too, and each
//! recursion or rayon task must come back through it. Code that falls outside is still right, but
//! twenty times slower.

use pulp::Simd;
use std::ops::{Add, Mul, Sub};
use std::sync::OnceLock;

/// The most lanes under [`on_simd`]. Buffers padded to a multiple of it suit them all.
pub(crate) const MAX_LANES: usize = 4;

/// The most lanes under [`on_widest_simd`].
pub(crate) const WIDEST_LANES: usize = 8;

/// Adding this and taking it away rounds a double under 2^51 to the nearest integer.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

/// The integer nearest to a value under 2^51.
#[inline(always)]
pub(crate) fn nearest(value: f64) -> f64 {
    (value + ROUNDER) - ROUNDER
}

/// The integer nearest to `value`·`reciprocal`, which must be under 2^51. It is rounded only once.
#[inline(always)]
pub(crate) fn nearest_quotient(value: f64, reciprocal: f64) -> f64 {
    value.mul_add(reciprocal, ROUNDER) - ROUNDER
}

/// `value as i64` for an integer under 2^51, without the checks that saturation needs.
#[inline(always)]
pub(crate) fn to_integer(value: f64) -> i64 {
    (value + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
}

/// `value as f64` for an integer under 2^51, in a way that AVX2 can do in lanes.
#[inline(always)]
pub(crate) fn to_double(value: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(value)) - ROUNDER
}

#[derive(Clone, Copy)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Native(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Native(pulp::aarch64::Neon),
    Scalar,
}

/// The best back end, unless `MATWALK_SIMD=off` asks for the scalar one.
#[inline]
pub(crate) fn backend() -> Backend {
    static CHOSEN: OnceLock<Backend> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        if std::env::var_os("MATWALK_SIMD").is_some_and(|value| value == "off") {
            return Backend::Scalar;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return Backend::Native(simd);
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(simd) = pulp::aarch64::Neon::try_new() {
            return Backend::Native(simd);
        }
        Backend::Scalar
    })
}

/// `on_simd!(|simd| body)` compiles `body` for each back end, and runs it on the chosen one.
macro_rules! on_simd {
    (|$simd:pat_param| $body:expr) => {
        match $crate::machine::simd::backend() {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            $crate::machine::simd::Backend::Native(native) => {
                native.vectorize($crate::machine::simd::once(
                    #[inline(always)]
                    || {
                        let $simd = native;
                        $body
                    },
                ))
            }
            $crate::machine::simd::Backend::Scalar => {
                let $simd = pulp::Scalar;
                $body
            }
        }
    };
}
pub(crate) use on_simd;

/// AVX-512, if the processor has it and `MATWALK_SIMD` is neither `off` nor `avx2`.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn avx512() -> Option<pulp::x86::V4> {
    static CHOSEN: OnceLock<Option<pulp::x86::V4>> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        let setting = std::env::var_os("MATWALK_SIMD").unwrap_or_default();
        pulp::x86::V4::try_new().filter(|_| setting != "off" && setting != "avx2")
    })
}

/// [`on_simd`] for code that is right with up to [`WIDEST_LANES`] lanes, and so can take AVX-512.
macro_rules! on_widest_simd {
    (|$simd:pat_param| $body:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::machine::simd::avx512().is_some() => {
                let widest = $crate::machine::simd::avx512().expect("it is chosen once");
                widest.vectorize($crate::machine::simd::once(
                    #[inline(always)]
                    || {
                        let $simd = widest;
                        $body
                    },
                ))
            }
            () => $crate::machine::simd::on_simd!(|$simd| $body),
        }
    };
}
pub(crate) use on_widest_simd;

/// The doubles in a register under [`on_widest_simd`].
#[inline]
pub(crate) fn widest_lanes() -> usize {
    #[cfg(target_arch = "x86_64")]
    if avx512().is_some() {
        return WIDEST_LANES;
    }
    match backend() {
        Backend::Scalar => 1,
        _ if cfg!(target_arch = "x86_64") => MAX_LANES,
        _ => 2,
    }
}

/// Makes the compiler infer `FnOnce` for a closure. One that is inferred as `Fn` or `FnMut` is called
/// through a shim, which may not be inlined.
#[inline(always)]
pub(crate) fn once<T, F: FnOnce() -> T>(closure: F) -> F {
    closure
}

/// Runs an `#[inline(always)]` closure where the compiler may use the chosen instructions.
#[inline]
pub(crate) fn vectorize<T>(body: impl FnOnce() -> T) -> T {
    on_simd!(|_| body())
}

/// One register of doubles, with operators.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(S, S::f64s);

impl<S: Simd> Lanes<S> {
    pub(crate) const COUNT: usize = S::F64_LANES;

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f64) -> Self {
        Self(simd, simd.splat_f64s(value))
    }

    /// The first values of `source`.
    #[inline(always)]
    pub(crate) fn load(simd: S, source: &[f64]) -> Self {
        Self(simd, bytemuck::pod_read_unaligned(bytemuck::cast_slice(&source[..Self::COUNT])))
    }

    #[inline(always)]
    pub(crate) fn store(self, target: &mut [f64]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut target[..Self::COUNT]);
        bytes.copy_from_slice(bytemuck::bytes_of(&self.1));
    }

    /// As many values as `source` has, up to a register, and then zeros.
    #[inline(always)]
    pub(crate) fn load_some(simd: S, source: &[f64]) -> Self {
        Self(simd, simd.partial_load_f64s(source))
    }

    /// Stores as many lanes as `target` has room for.
    #[inline(always)]
    pub(crate) fn store_some(self, target: &mut [f64]) {
        self.0.partial_store_f64s(target, self.1);
    }

    /// `self + a·b`, rounded once or twice, whichever is quicker.
    #[inline(always)]
    pub(crate) fn plus_quick_product(self, a: Self, b: Self) -> Self {
        Self(self.0, self.0.mul_add_e_f64s(a.1, b.1, self.1))
    }

    /// `self + a·b`, rounded once.
    #[inline(always)]
    pub(crate) fn plus_product(self, a: Self, b: Self) -> Self {
        Self(self.0, self.0.mul_add_f64s(a.1, b.1, self.1))
    }

    /// `self − a·b`, rounded once.
    #[inline(always)]
    pub(crate) fn minus_product(self, a: Self, b: Self) -> Self {
        Self(self.0, self.0.negate_mul_add_f64s(a.1, b.1, self.1))
    }

    /// `self·factor`, rounded to a multiple of the last place of `rounder`.
    #[inline(always)]
    pub(crate) fn rounded_product(self, factor: Self, rounder: Self) -> Self {
        rounder.plus_product(self, factor) - rounder
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> S::u64s {
        self.0.transmute_u64s_f64s(self.1)
    }

    #[inline(always)]
    pub(crate) fn sum(self) -> f64 {
        self.0.reduce_sum_f64s(self.1)
    }

    /// The values that `pick` gives for each lane. The compiler makes shuffles of constant picks.
    #[inline(always)]
    pub(crate) fn from_fn(simd: S, pick: impl Fn(usize) -> f64) -> Self {
        let mut values = [0.0; WIDEST_LANES];
        for (lane, value) in values.iter_mut().enumerate().take(Self::COUNT) {
            *value = pick(lane);
        }
        Self::load(simd, &values)
    }

    /// From consecutive groups of four values to a register for each place in a group.
    ///
    /// With eight lanes, the groups come in the order 0, 2, 1, 3, 4, 6, 5, 7.
    #[inline(always)]
    pub(crate) fn deinterleave([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [w, x, y, z] = a.0.deinterleave_shfl_f64s([a.1, b.1, c.1, d.1]);
        [Self(a.0, w), Self(a.0, x), Self(a.0, y), Self(a.0, z)]
    }

    /// Undoes [`Self::deinterleave`].
    #[inline(always)]
    pub(crate) fn interleave([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [w, x, y, z] = a.0.interleave_shfl_f64s([a.1, b.1, c.1, d.1]);
        [Self(a.0, w), Self(a.0, x), Self(a.0, y), Self(a.0, z)]
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $lanewise:ident),*) => {$(
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$lanewise(self.1, other.1))
            }
        }
    )*};
}
operators!(Add add add_f64s, Sub sub sub_f64s, Mul mul mul_f64s);

/// An exact sum of products of integers, held in two doubles.
///
/// The high part starts at an anchor so large that it rounds each product to a multiple of the
/// anchor's last place, u. The low part collects what was rounded off, at most u/2 a product. It is
/// exact while the partial sums stay under 2^51·u and the low part under 2^53.
#[derive(Clone, Copy)]
pub(crate) struct ExactSum<S: Simd> {
    high: Lanes<S>,
    low: Lanes<S>,
}

impl<S: Simd> ExactSum<S> {
    /// `anchor` is [`ROUNDER`] times u.
    #[inline(always)]
    pub(crate) fn new(anchor: Lanes<S>) -> Self {
        Self { high: anchor, low: Lanes::splat(anchor.0, 0.0) }
    }

    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: Lanes<S>, b: Lanes<S>) {
        let high = self.high.plus_product(a, b);
        self.low = self.low + (self.high - high).plus_product(a, b);
        self.high = high;
    }

    #[inline(always)]
    pub(crate) fn subtract_product(&mut self, a: Lanes<S>, b: Lanes<S>) {
        let high = self.high.minus_product(a, b);
        self.low = self.low + (self.high - high).minus_product(a, b);
        self.high = high;
    }

    /// The high and the low part.
    #[inline(always)]
    pub(crate) fn parts(self, anchor: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
        (self.high - anchor, self.low)
    }
}
