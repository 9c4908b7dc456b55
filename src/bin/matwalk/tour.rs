//! The `tour` command.

#[derive(clap::Args, Debug)]
pub struct Command {}

impl Command {
    pub fn run(self) -> matwalk::Result<()> {
        todo!()
    }
}
