//! The flags that stand for the library's settings, so that its errors can name them.

/// Each setting as the library's messages name it, and its flag.
const FLAGS: &[(&str, &str)] = &[
    ("Options::modulo", "--mod M"),
    ("Options::method", "--method"),
    ("Options::verify", "--verify"),
    ("Options::max_memory", "--max-memory"),
    ("Options::max_time", "--max-time"),
    ("Method::Auto", "--method auto"),
    ("Method::Recurrence", "--method recurrence"),
    ("Walks::from", "--from"),
    ("Walks::to", "--to"),
    ("Walks::moves", "--moves N"),
    ("Walks::vertices", "--vertices N"),
    ("Walks::step", "--step"),
    ("Walks::each", "--per start"),
    ("Walks::summary", "--summary"),
    ("Walks::self_avoiding", "--self-avoiding"),
];

/// The flag for a setting, if it has one.
pub fn flag_for(setting: &str) -> Option<String> {
    FLAGS.iter().find(|(name, _)| *name == setting).map(|(_, flag)| (*flag).to_owned())
}
