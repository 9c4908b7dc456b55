//! Every method on the same question, timed side by side.

use crate::question::{Layout, Question, Sink, Subject, Value, Want};
use crate::report::{Comparison, Outcome};
use crate::ring::Notation;
use crate::{Context, Error, ErrorKind, Event, Method, Result};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::time::{Duration, Instant};

/// Each method's limit, unless the caller has set one.
const DEFAULT_LIMIT: Duration = Duration::from_secs(10);

/// A short run is mostly the first touch of memory. So it is made up to this many times, as long as
/// they take no more than this together, and the least time counts.
const MOST_RUNS: usize = 5;
const SHORT: Duration = Duration::from_millis(100);

/// Times each method, tells the observer, and then gives `sink` the answer by the fastest.
pub(super) fn answer(question: &Question, context: &Context, sink: &mut Sink<'_>) -> Result<()> {
    if matches!(question.subject, Subject::SelfAvoidingWalks { .. } | Subject::LongRun(_)) {
        context.options.require_one_method("this question")?;
    }
    let want = Want::modulo(question.modulus());
    let notation = if want == question.want { question.notation } else { Notation::Decimal };
    let whole = Question { notation, is_verified: false, ..question.wanting(want) };
    let (mut outcomes, mut digests, mut refusal) = (Vec::new(), Vec::new(), None);
    for method in Comparison::METHODS {
        let layout = if whole.layout == Layout::Held { Layout::Streamed } else { whole.layout };
        let outcome = match time(&Question { method, layout, ..whole.clone() }, context) {
            Ok((time, digest)) => {
                digests.push((method, digest));
                Outcome::Took(time)
            }
            Err(error) if error.kind() == ErrorKind::Limit => {
                let outcome = error.plan().cloned().map_or(Outcome::Stopped, Outcome::Refused);
                refusal = Some(error);
                outcome
            }
            Err(error) => return Err(error),
        };
        outcomes.push((method, outcome));
    }
    let comparison = Comparison { outcomes };
    context.tell(Event::Compared(&comparison))?;
    let Some((method, _)) = comparison.fastest() else {
        return Err(refusal.expect("a method that has not run was refused"));
    };
    if let Some(pair) = digests.windows(2).find(|pair| pair[0].1 != pair[1].1) {
        let message = format!("the methods {} and {} give different answers", pair[0].0, pair[1].0);
        return Err(Error::new(ErrorKind::Mismatch, message));
    }
    let method = if question.want.is_exact_or_modular() { method } else { Method::Auto };
    super::answer(&Question { method, ..question.clone() }, &context.afresh(None), sink)
}

/// The time that a question takes, and a digest of its answer.
fn time(question: &Question, context: &Context) -> Result<(Duration, u64)> {
    let (mut least, digest) = time_once(question, context)?;
    let mut total = least;
    for _ in 1..MOST_RUNS {
        if total + least > SHORT {
            break;
        }
        let time = time_once(question, context)?.0;
        (least, total) = (least.min(time), total + time);
    }
    Ok((least, digest))
}

fn time_once(question: &Question, context: &Context) -> Result<(Duration, u64)> {
    let context = context.afresh(Some(DEFAULT_LIMIT)).for_a_part();
    let (began, mut digest, mut place) = (Instant::now(), FxHasher::default(), 0);
    super::answer(question, &context, &mut |numbers| {
        numbers.try_for_each_listed(|offset, value| {
            // One method may leave out a zero that another lists.
            if let Value::Infinite(sign) = value {
                (place + offset, sign).hash(&mut digest);
            } else if !value.count().is_zero() {
                digest.write_u64(place + offset);
                match question.notation {
                    Notation::Decimal => value.exact().with_decimal(|text| digest.write(text)),
                    Notation::Binary => {
                        let (above, below) = value.exact().to_rational().into_raw();
                        digest.write(&above.to_signed_bytes_le());
                        digest.write(&below.to_signed_bytes_le());
                    }
                }
            }
            Ok(())
        })?;
        place += numbers.len();
        Ok(())
    })?;
    digest.write_u64(place);
    Ok((began.elapsed(), digest.finish()))
}
