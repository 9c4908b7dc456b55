//! The flags that stand for the library's settings, so that its errors can name them.

/// Each setting as the library's messages name it, and its flag.
const FLAGS: &[(&str, &str)] = &[
    ("Options::modulo", "--mod M"),
    ("Options::method", "--method"),
    ("Options::verify", "--verify"),
    ("Options::compare", "--compare"),
    ("Options::max_memory", "--max-memory"),
    ("Options::max_time", "--max-time"),
    ("guess_fractions", "--fractions"),
    ("Method::Auto", "--method auto"),
    ("Method::Recurrence", "--method recurrence"),
    ("Source::directed(false)", "--undirected"),
    ("Source::matching", "--match"),
    ("Words::matching", "--match"),
    ("Maker::open", "--open"),
    ("Tour::shares", "--stats"),
    ("Solver::size", "--size RxC"),
    ("Walks::from", "--from"),
    ("Walks::to", "--to"),
    ("Walks::until", "--until"),
    ("Walks::closed", "--closed"),
    ("Walks::average", "--average"),
    ("Walks::mean", "--mean"),
    ("Walks::limit", "inf"),
    ("Walks::left", "--left"),
    ("Walks::right", "--right"),
    ("Graph::random_walk", "--random-walk"),
    ("Graph::as_typed", "--as-typed"),
    ("Walks::moves", "--moves N"),
    ("Walks::vertices", "--vertices N"),
    ("Walks::semiring", "--semiring"),
    ("Walks::exactly", "--exactly"),
    ("Walks::up_to", "--up-to"),
    ("Walks::sample", "--sample"),
    ("Walks::at_rank", "--rank"),
    ("Walks::offset", "--offset"),
    ("Walks::step", "--step"),
    ("Walks::each", "--per start"),
    ("Walks::nonzero", "--nonzero"),
    ("Walks::significant_digits", "--digits D"),
    ("Walks::summary", "--summary"),
    ("Walks::self_avoiding", "--self-avoiding"),
];

/// The flag for a setting, if it has one.
pub fn flag_for(setting: &str) -> Option<String> {
    let listed = FLAGS.iter().find(|(name, _)| *name == setting);
    listed.map(|(_, flag)| (*flag).to_owned()).or_else(|| reading_flag(setting))
}

/// Each setting of a `Source` has a flag of its own name: `skip_lines(1)` is `--skip-lines 1`.
fn reading_flag(setting: &str) -> Option<String> {
    if let Some(format) = setting.strip_prefix("InputFormat::") {
        return Some(format!("--input-format {}", format.to_lowercase()));
    }
    let (owner, call) = setting.split_once("::")?;
    let call = ["Solver", "Source", "Words", "Tilings"]
        .contains(&owner)
        .then(|| call.trim_end_matches(')'))?;
    Some(format!("--{}", call.replace('_', "-").replace('(', " ")))
}
