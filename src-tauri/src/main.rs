//! The `vitrine` program: the window, and the commands that need none.

mod cli;
mod surface;
mod window;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let arguments = cli::Arguments::parse();
    vitrine_host::log::start();
    match arguments.run() {
        Ok(cli::Status::Well) => ExitCode::SUCCESS,
        Ok(cli::Status::Fault) => ExitCode::from(1),
        // Whoever reads our output has read enough.
        Err(error) if cli::is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("vitrine: {}", cli::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// Once for the whole program, as it embeds the shell.
fn tauri_context() -> tauri::Context {
    tauri::generate_context!()
}
