//! `vitrine completions`.

use std::io::{Write, stdout};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Status};

pub fn run(shell: Shell) -> anyhow::Result<Status> {
    // Given stdout itself, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "vitrine", &mut script);
    stdout().write_all(&script)?;
    Ok(Status::Well)
}
