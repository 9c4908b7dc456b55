//! Shell completions and the man page, made from the argument definitions.

use clap::Subcommand;
use clap_complete::Shell;
use clap_mangen::Man;
use matwalk::Result;
use std::io::{self, Write};

#[derive(Subcommand, Debug)]
pub enum ReferenceCommand {
    /// Print completions for a shell
    #[command(after_help = "Examples:
  matwalk completions bash > ~/.local/share/bash-completion/completions/matwalk
  matwalk completions fish > ~/.config/fish/completions/matwalk.fish")]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page
    #[command(after_help = "Examples:
  matwalk manual | man -l -
  matwalk manual > ~/.local/share/man/man1/matwalk.1")]
    Manual,
}

impl ReferenceCommand {
    pub fn run(self, mut definition: clap::Command) -> Result<()> {
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut definition, "matwalk", &mut text)
            }
            Self::Manual => {
                definition = definition.disable_help_subcommand(true);
                definition.build();
                let page = Man::new(definition.clone());
                page.render_title(&mut text)?;
                page.render_name_section(&mut text)?;
                page.render_synopsis_section(&mut text)?;
                page.render_options_section(&mut text)?;
                describe_commands(&definition, &mut text)?;
            }
        }
        Ok(io::stdout().write_all(&text)?)
    }
}

/// A section for each command, so that one page holds them all.
fn describe_commands(parent: &clap::Command, out: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            describe_commands(command, out)?;
            continue;
        }
        let (page, mut sections) = (Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut sections)?;
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
        write!(out, "{}", String::from_utf8_lossy(&sections).replace(".SH ", ".SS "))?;
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        writeln!(out, ".PP\n.nf\n{}\n.fi", examples.replace('\\', "\\e").replace('-', "\\-"))?;
    }
    Ok(())
}
