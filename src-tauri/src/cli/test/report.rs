//! A test's findings as text, JSON or JUnit XML.

use std::io::{Result, Write, stdout};

use serde_json::{Value, json};
use vitrine_apps::review::{Issue, Level};
use vitrine_host::Tested;

use crate::cli::one_line;

pub struct Report<'a> {
    pub server: &'a str,
    pub tested: &'a [Tested],
}

impl Report<'_> {
    pub fn is_ok(&self) -> bool {
        self.count(Level::Error) == 0
    }

    pub fn print_text(&self) -> Result<()> {
        let mut out = stdout().lock();
        for tested in self.tested {
            let verdict = if tested.issues.is_empty() { ": ok" } else { "" };
            writeln!(out, "{}{verdict}", one_line(&self.name_of(tested)))?;
            for issue in &tested.issues {
                writeln!(out, "  {}", line(issue).replace('\n', "\n    | "))?;
            }
        }
        let counted = |level, noun| match self.count(level) {
            1 => format!("1 {noun}"),
            count => format!("{count} {noun}s"),
        };
        writeln!(out, "{}, {}", counted(Level::Error, "error"), counted(Level::Warning, "warning"))
    }

    pub fn print_json(&self) -> Result<()> {
        let findings = self.tested.iter().flat_map(|Tested { tool, view, issues, .. }| {
            issues.iter().map(move |Issue { level, code, message }| {
                json!({ "level": level, "code": code, "message": message, "tool": tool, "view": view })
            })
        });
        let tested = self.tested.iter().map(|it| json!({ "tool": it.tool, "view": it.view }));
        let (findings, tested): (Value, Value) = (findings.collect(), tested.collect());
        let report = json!({ "ok": self.is_ok(), "findings": findings, "server": self.server, "tested": tested });
        writeln!(stdout(), "{report}")
    }

    /// A tool is a test case. Its errors make one failure, and its warnings are its output.
    pub fn print_junit(&self) -> Result<()> {
        let mut out = stdout().lock();
        let failures =
            self.tested.iter().filter(|it| at(it, Level::Error).next().is_some()).count();
        let (server, tests) = (xml(&one_line(self.server)), self.tested.len());
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites tests="{tests}" failures="{failures}">"#)?;
        writeln!(out, r#"  <testsuite name="{server}" tests="{tests}" failures="{failures}">"#)?;
        for tested in self.tested {
            let lines = |level| xml(&at(tested, level).map(line).collect::<Vec<_>>().join("\n"));
            let name = xml(&one_line(&self.name_of(tested)));
            writeln!(out, r#"    <testcase classname="{server}" name="{name}">"#)?;
            if let Some(Issue { code, message, .. }) = at(tested, Level::Error).next() {
                let (message, all) = (xml(&one_line(message)), lines(Level::Error));
                writeln!(
                    out,
                    r#"      <failure type="{code}" message="{message}">{all}</failure>"#
                )?;
            }
            if at(tested, Level::Warning).next().is_some() {
                writeln!(out, "      <system-out>{}</system-out>", lines(Level::Warning))?;
            }
            writeln!(out, "    </testcase>")?;
        }
        writeln!(out, "  </testsuite>\n</testsuites>")
    }

    fn count(&self, level: Level) -> usize {
        self.tested.iter().flat_map(|tested| at(tested, level)).count()
    }

    fn name_of(&self, tested: &Tested) -> String {
        match (&tested.tool, &tested.view) {
            (Some(tool), _) => format!("{}/{tool}", self.server),
            (None, Some(view)) => format!("{} {view}", self.server),
            (None, None) => self.server.into(),
        }
    }
}

fn at(tested: &Tested, level: Level) -> impl Iterator<Item = &Issue> {
    tested.issues.iter().filter(move |issue| issue.level == level)
}

fn line(Issue { level, code, message }: &Issue) -> String {
    let level = if *level == Level::Error { "error" } else { "warning" };
    format!("{level} {code}: {message}")
}

/// The host has written out every character that XML cannot hold.
fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
