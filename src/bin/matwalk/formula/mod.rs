//! The commands about recurrences.

#[derive(clap::Subcommand, Debug)]
pub enum Command {}

impl Command {
    pub fn run(self) -> matwalk::Result<()> {
        match self {}
    }
}
