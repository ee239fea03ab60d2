//! One rule: checked when it is read, then matched against actions.

use toml::Spanned;

use crate::{
    Action, Caller, Decision,
    address::AddressPattern,
    error::Fault,
    names::Names,
    syntax::{ActionKind, Choices, RuleText},
};

const PERMISSIONS: [&str; 4] = ["camera", "microphone", "geolocation", "clipboardWrite"];

#[derive(Debug, Clone)]
pub struct Rule {
    pub label: String,
    pub decision: Decision,
    actions: Vec<ActionKind>,
    conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
enum Condition {
    Server(Names),
    Tool(Names),
    Caller(Vec<Caller>),
    ReadOnly(bool),
    Destructive(bool),
    OpenWorld(bool),
    Origin(Vec<AddressPattern>),
    Local(bool),
    Permission(Names),
    Url(Vec<AddressPattern>),
}

impl Rule {
    pub fn compile(text: &RuleText, line: usize) -> Result<Self, Fault> {
        let mut rule = Self {
            label: text.name.clone().unwrap_or_else(|| format!("line {line}")),
            decision: text.decision,
            actions: filled(&text.action)?.get_ref().0.clone(),
            conditions: Vec::new(),
        };
        let names = |globs: &Choices<String>| Names::compile(filled(globs)?);
        rule.add(&text.server, |globs| names(globs).map(Condition::Server))?;
        rule.add(&text.tool, |globs| names(globs).map(Condition::Tool))?;
        rule.add(&text.caller, |list| Ok(Condition::Caller(filled(list)?.get_ref().0.clone())))?;
        rule.add(&text.read_only, |flag| Ok(Condition::ReadOnly(*flag.get_ref())))?;
        rule.add(&text.destructive, |flag| Ok(Condition::Destructive(*flag.get_ref())))?;
        rule.add(&text.open_world, |flag| Ok(Condition::OpenWorld(*flag.get_ref())))?;
        rule.add(&text.local, |flag| Ok(Condition::Local(*flag.get_ref())))?;
        rule.add(&text.permission, |globs| permissions(globs).map(Condition::Permission))?;
        rule.add(&text.origin, |list| {
            addresses(list, AddressPattern::for_origins).map(Condition::Origin)
        })?;
        rule.add(&text.url, |list| addresses(list, AddressPattern::for_links).map(Condition::Url))?;
        Ok(rule)
    }

    fn add<T>(
        &mut self,
        written: &Option<Spanned<T>>,
        compile: impl FnOnce(&Spanned<T>) -> Result<Condition, Fault>,
    ) -> Result<(), Fault> {
        if let Some(written) = written {
            let condition = compile(written)?;
            if let Some(message) = self.actions.iter().find_map(|kind| condition.misfit(*kind)) {
                return Err(Fault::at(written, message));
            }
            self.conditions.push(condition);
        }
        Ok(())
    }

    pub fn matches(&self, server: &str, action: Action) -> bool {
        self.actions.iter().any(|kind| kind.includes(action))
            && self
                .conditions
                .iter()
                .all(|condition| condition.holds(server, action, self.decision))
    }
}

impl Condition {
    /// Why this condition could never hold for that kind of action.
    fn misfit(&self, kind: ActionKind) -> Option<String> {
        let (key, needed, needed_name) = match self {
            Self::Server(_) => return None,
            Self::Caller(callers) => return caller_misfit(callers, kind).map(str::to_owned),
            Self::Tool(_) => ("tool", ActionKind::Call, "call"),
            Self::ReadOnly(_) => ("read_only", ActionKind::Call, "call"),
            Self::Destructive(_) => ("destructive", ActionKind::Call, "call"),
            Self::OpenWorld(_) => ("open_world", ActionKind::Call, "call"),
            Self::Origin(_) => ("origin", ActionKind::Origin, "origin"),
            Self::Local(_) => ("local", ActionKind::Origin, "origin"),
            Self::Permission(_) => ("permission", ActionKind::Permission, "permission"),
            Self::Url(_) => ("url", ActionKind::Link, "link"),
        };
        (kind != needed).then(|| format!("`{key}` applies only to action = \"{needed_name}\""))
    }

    fn holds(&self, server: &str, action: Action, decision: Decision) -> bool {
        match (self, action) {
            (Self::Server(names), _) => names.contains(server),
            (Self::Tool(names), Action::Call { tool, .. }) => names.contains(tool),
            (Self::Caller(callers), Action::Call { caller, .. } | Action::Sampling { caller }) => {
                callers.contains(&caller)
            }
            (Self::ReadOnly(wanted), Action::Call { hints, .. }) => hints.read_only == *wanted,
            (Self::Destructive(wanted), Action::Call { hints, .. }) => hints.destructive == *wanted,
            (Self::OpenWorld(wanted), Action::Call { hints, .. }) => hints.open_world == *wanted,
            (Self::Origin(patterns), Action::Origin { origin, .. }) => {
                patterns.iter().any(|pattern| pattern.matches_origin(origin, decision))
            }
            (Self::Local(wanted), Action::Origin { local, .. }) => local == *wanted,
            (Self::Permission(names), Action::Permission { name }) => names.contains(name),
            (Self::Url(patterns), Action::Link { url }) => {
                patterns.iter().any(|pattern| pattern.matches_link(url, decision))
            }
            _ => false,
        }
    }
}

fn caller_misfit(callers: &[Caller], kind: ActionKind) -> Option<&'static str> {
    let (possible, message): (&[Caller], _) = match kind {
        ActionKind::Call => (
            &[Caller::Model, Caller::View, Caller::User],
            "the `caller` of a call is \"model\", \"view\" or \"user\"",
        ),
        ActionKind::Sampling => {
            (&[Caller::Server, Caller::View], "the `caller` of sampling is \"server\" or \"view\"")
        }
        _ => (&[], "`caller` applies only to action = \"call\" or \"sampling\""),
    };
    callers.iter().any(|caller| !possible.contains(caller)).then_some(message)
}

fn filled<T>(list: &Choices<T>) -> Result<&Choices<T>, Fault> {
    if list.get_ref().0.is_empty() {
        return Err(Fault::at(list, "the list is empty, so this rule could never match"));
    }
    Ok(list)
}

fn permissions(globs: &Choices<String>) -> Result<Names, Fault> {
    for glob in &filled(globs)?.get_ref().0 {
        let names = Names::new([glob.as_str()]).map_err(|message| Fault::at(globs, message))?;
        if !PERMISSIONS.iter().any(|known| names.contains(known)) {
            let known = PERMISSIONS.join(", ");
            return Err(Fault::at(
                globs,
                format!("unknown permission `{glob}`, expected one of {known}"),
            ));
        }
    }
    Names::compile(globs)
}

fn addresses(
    list: &Choices<String>,
    parse: fn(&str) -> Result<AddressPattern, String>,
) -> Result<Vec<AddressPattern>, Fault> {
    let texts = filled(list)?.get_ref().0.iter();
    texts
        .map(|text| {
            parse(text).map_err(|cause| Fault::at(list, format!("bad address `{text}`: {cause}")))
        })
        .collect()
}
