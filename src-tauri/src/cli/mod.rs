//! The command line. An error that reaches `main` means that the command or the settings cannot be used.

mod ask;
mod audit;
mod check;
mod completions;
mod diagnostics;
mod help;
mod import;
mod questions;
mod test;

use std::{io, path::PathBuf};

use anyhow::{Context, ensure};
use clap::{Parser, Subcommand, ValueHint};
use serde_json::Value;
use vitrine_host::{Opening, log};
use vitrine_settings::{Keychain, Paths, SettingsFile};

const EVERY_COMMAND: &str = "Options of every command";

/// A desktop MCP host with live, isolated views. With no command, opens the window.
#[derive(Parser)]
#[command(name = "vitrine", version, after_help = help::MAIN)]
pub struct Arguments {
    /// The settings file [default: settings.json in your configuration folder]
    #[arg(long, global = true, value_name = "FILE", help_heading = EVERY_COMMAND)]
    config: Option<PathBuf>,
    /// Where chats, grants and the audit log are kept [default: vitrine in your data folder]
    #[arg(long, global = true, value_name = "DIR", help_heading = EVERY_COMMAND)]
    #[arg(value_hint = ValueHint::DirPath)]
    data_dir: Option<PathBuf>,
    /// Send TEXT in a new chat
    #[arg(long, value_name = "TEXT", conflicts_with = "open", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Call this tool and show its view, with no model. Naming it approves that one call
    #[arg(long, value_name = "SERVER/TOOL")]
    open: Option<String>,
    /// The arguments for --open, as a JSON object [default: {}]
    #[arg(long, value_name = "JSON", requires = "open", value_parser = json_object)]
    args: Option<Value>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Read the settings, connect each server and list its tools
    #[command(after_help = help::CHECK)]
    Check {
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run one turn in the terminal, text only
    #[command(after_help = help::ASK)]
    Ask {
        /// Your message to the model that the settings name
        text: String,
    },
    /// Render a tool's view out of sight and report its faults, or review a whole server
    #[command(after_help = help::TEST)]
    Test(test::Arguments),
    /// Add the servers of another host's settings file
    #[command(after_help = help::IMPORT)]
    Import {
        /// A file of Claude Desktop, Claude Code, Cursor, VS Code or the like
        file: PathBuf,
    },
    /// Print the audit log, oldest first
    #[command(after_help = help::AUDIT)]
    Audit {
        /// Print it as JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Print what a bug report needs, with no secrets and nothing of your chats
    #[command(after_help = help::DIAGNOSTICS)]
    Diagnostics,
    /// Serve the demo over stdio. With --data-dir it keeps its orders and bookings
    #[command(after_help = help::DEMO_SERVER)]
    DemoServer,
    /// Print a script with which your shell completes commands and options
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

pub enum Status {
    Well,
    Fault,
}

impl Status {
    fn well_if(is_well: bool) -> Self {
        if is_well { Self::Well } else { Self::Fault }
    }
}

impl Arguments {
    pub fn run(mut self) -> anyhow::Result<Status> {
        let Some(command) = self.command.take() else {
            // Started from a menu, it has no terminal to say why.
            return self.open_window().inspect_err(|error| log::error(&format!("{error:#}")));
        };
        ensure!(
            self.prompt.is_none() && self.open.is_none(),
            "--prompt and --open are for the window, and do not go with a command"
        );
        // A settings file that was named must exist: a misspelt name is no first run.
        let is_default = self.config.is_none();
        match command {
            Command::Check { json } => block_on(check::run(self.paths(is_default)?, json)),
            Command::Ask { text } => block_on(ask::run(self.paths(is_default)?, text)),
            Command::Test(arguments) => test::run(self.paths(is_default)?, arguments),
            Command::Import { file } => import::run(&settings_file(&self.paths(false)?), file),
            Command::Audit { json } => audit::run(&self.paths(false)?, json),
            Command::Diagnostics => {
                // It reports settings that cannot be made, as it does those that cannot be read.
                block_on(diagnostics::run(self.paths(is_default).or_else(|_| self.paths(false))?))
            }
            Command::Completions { shell } => completions::run(shell),
            Command::DemoServer => {
                let state = self.data_dir.map(|folder| folder.join("demo"));
                block_on(vitrine_demo::serve_stdio(state.as_deref())).map(|()| Status::Well)
            }
        }
    }

    fn open_window(self) -> anyhow::Result<Status> {
        let paths = self.paths(true)?;
        let opening = match (self.prompt, self.open) {
            (Some(text), _) => Opening::Prompt(text),
            (None, Some(name)) => {
                let (server, tool) = split_tool_name(&paths, &name)?;
                let arguments = self.args.unwrap_or_else(|| Value::Object(Default::default()));
                Opening::Tool { server, tool, arguments }
            }
            (None, None) => Opening::Nothing,
        };
        crate::window::run(paths, opening).map(|()| Status::Well)
    }

    fn paths(&self, create_settings: bool) -> anyhow::Result<Paths> {
        let paths = Paths::resolve(self.config.clone(), self.data_dir.clone())?;
        log::keep_in(&paths.data_dir);
        if create_settings {
            settings_file(&paths).create_if_missing()?;
        }
        Ok(paths)
    }
}

fn settings_file(paths: &Paths) -> SettingsFile {
    SettingsFile::new(paths.config_file.clone(), Keychain::new(&paths.data_dir))
}

/// Either name may hold a slash, so the settings say where the server's ends.
fn split_tool_name(paths: &Paths, name: &str) -> anyhow::Result<(String, String)> {
    let (first_part, _) = name.split_once('/').context("a tool is named as SERVER/TOOL")?;
    let servers: Vec<_> =
        settings_file(paths).load()?.servers.into_iter().map(|it| it.name).collect();
    let splits = servers.iter().filter_map(|server| {
        let tool = name.strip_prefix(server)?.strip_prefix('/').filter(|tool| !tool.is_empty())?;
        Some((server.clone(), tool.to_owned()))
    });
    splits.max_by_key(|(server, _)| server.len()).with_context(|| {
        format!("there is no server called {first_part} with a tool named after it; the settings have: {}", servers.join(", "))
    })
}

fn json_object(text: &str) -> anyhow::Result<Value> {
    let value: Value = serde_json::from_str(text)?;
    ensure!(value.is_object(), "it must be a JSON object");
    Ok(value)
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    // A read of the terminal never ends by itself.
    runtime.shutdown_background();
    outcome
}

/// Text from a server or a model must not steer the terminal.
pub fn printable(text: &str) -> String {
    let is_plain = |character: char| !character.is_control() || matches!(character, '\n' | '\t');
    text.chars()
        .filter(|it| *it != '\r')
        .map(|it| if is_plain(it) { it } else { '\u{FFFD}' })
        .collect()
}

/// The same for a name or a reason, which must not pass for further lines either.
fn one_line(text: &str) -> String {
    vitrine_host::reveal_hidden(text).replace('\n', " ")
}

pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
