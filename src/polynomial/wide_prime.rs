//! Primes wider than a word.

pub(crate) use crate::ring::primes::is_probable_prime;
