//! What `--help` says after the options. A test checks that each example is a valid command.

pub const MAIN: &str = "\
Examples:
  vitrine
  vitrine --prompt 'How are sales in Europe?'
  vitrine --open demo/analyze_sales --args '{\"region\": \"Europe\"}'
  vitrine --config ./settings.json --data-dir ./data

`vitrine help COMMAND` describes a command. VITRINE_LOG=debug logs more.

Exit status: 0 all is well, 1 a fault was found, 2 the command or the settings cannot be used.";

pub const CHECK: &str = "\
Examples:
  vitrine check
  vitrine check --json --config ./settings.json

It exits with 1 if a server failed or needs a sign-in.";

pub const ASK: &str = "\
Examples:
  vitrine ask 'Which orders are waiting?'

The reply goes to stdout, and calls and questions to stderr. With no terminal to ask on,
a call that needs your approval is refused.";

pub const TEST: &str = "\
Examples:
  vitrine test demo/analyze_sales --args '{\"region\": \"Europe\"}' --screenshot sales.png
  vitrine test demo --junit

It exits with 1 on an error, and with 0 if there are only warnings.";

pub const IMPORT: &str = "\
Examples:
  vitrine import ~/.cursor/mcp.json

It prints the servers' commands and runs none.";

pub const AUDIT: &str = "\
Examples:
  vitrine audit
  vitrine audit --json";

pub const DIAGNOSTICS: &str = "\
Examples:
  vitrine diagnostics
  vitrine diagnostics > report.txt

It starts each server, as `check` does, and sends the report nowhere.";

pub const DEMO_SERVER: &str = "\
Examples:
  vitrine demo-server
  vitrine demo-server --data-dir ./data";

pub const COMPLETIONS: &str = "\
Examples:
  vitrine completions bash > ~/.local/share/bash-completion/completions/vitrine
  vitrine completions fish > ~/.config/fish/completions/vitrine.fish
  vitrine completions zsh > ~/.zfunc/_vitrine

The .deb and the .rpm install these three for you.";
