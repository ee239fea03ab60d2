//! The syntax of `${...}` references.

#[derive(Debug, Clone, Copy)]
pub enum Reference<'a> {
    /// `${env:NAME}`, `${NAME}`, and either with `:-default`.
    Variable {
        name: &'a str,
        default: Option<&'a str>,
    },
    Keychain(&'a str),
    Home,
    Workspace,
    WorkspaceName,
    Separator,
    /// `${input:...}` and the like, which only VS Code can answer.
    Editor,
}

#[derive(Debug, Clone, Copy)]
pub struct Piece<'a> {
    /// What the piece stands for if it is not a reference.
    pub text: &'a str,
    pub reference: Option<Reference<'a>>,
}

impl<'a> Reference<'a> {
    fn parse(body: &'a str) -> Option<Self> {
        match body {
            "userHome" => return Some(Self::Home),
            "workspaceFolder" | "workspaceRoot" => return Some(Self::Workspace),
            "workspaceFolderBasename" => return Some(Self::WorkspaceName),
            "pathSeparator" | "/" => return Some(Self::Separator),
            _ => {}
        }
        let variable = match body.split_once(':') {
            Some(("keychain", name)) => return Some(Self::Keychain(name)),
            Some(("input" | "config" | "command" | "workspaceFolder", _)) => {
                return Some(Self::Editor);
            }
            Some(("env", variable)) => variable,
            _ => body,
        };
        let (name, default) = match variable.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (variable, None),
        };
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        is_name.then_some(Self::Variable { name, default })
    }
}

/// Anything else in `${ }`, such as a shell's `${1}`, stays text. `$${` is a plain `${`.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let plain = |text| Piece { text, reference: None };
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find("${") {
        let (before, opened) = rest.split_at(start);
        if let Some(before) = before.strip_suffix('$') {
            pieces.extend([plain(before), plain("${")]);
            rest = &opened[2..];
            continue;
        }
        let Some(end) = closing_brace(opened) else {
            break;
        };
        let reference = Reference::parse(&opened[2..end]);
        pieces.extend([plain(before), Piece { text: &opened[..=end], reference }]);
        rest = &opened[end + 1..];
    }
    pieces.push(plain(rest));
    pieces
}

/// Counts braces, as a default may hold a reference of its own.
fn closing_brace(opened: &str) -> Option<usize> {
    let mut depth = 0;
    opened.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    })
}

pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    pieces(text).into_iter().filter_map(|piece| piece.reference)
}

pub fn has_reference(text: &str) -> bool {
    references(text).next().is_some()
}
