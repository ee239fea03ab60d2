//! `.env` files as Node and Docker read them: a bare value keeps its spaces, `$` and `\`.

use std::str::Lines;

pub struct Assignment<'a> {
    pub name: &'a str,
    pub value: String,
    /// In single quotes, where `${...}` is no reference.
    pub is_literal: bool,
}

/// An error is the line's number and the complaint. It quotes nothing, as any part may be secret.
pub fn parse(text: &str) -> Result<Vec<Assignment<'_>>, (usize, &'static str)> {
    let mut assignments = Vec::new();
    let mut lines = text.lines();
    loop {
        let from_here = lines.clone();
        let Some(line) = lines.next() else { return Ok(assignments) };
        if !is_blank(line) {
            let number = || text.lines().count() - from_here.count() + 1;
            assignments.push(assignment(line, &mut lines).map_err(|cause| (number(), cause))?);
        }
    }
}

fn is_blank(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}

fn assignment<'a>(line: &'a str, later: &mut Lines<'a>) -> Result<Assignment<'a>, &'static str> {
    let line = line.trim_start();
    let (name, written) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')
        .map(|(name, written)| (name.trim(), written))
        .filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace))
        .ok_or("expected NAME=value")?;
    let quote = written.trim_start().chars().next().filter(|first| matches!(first, '"' | '\''));
    let value = match quote {
        Some(quote) => quoted(quote, &written.trim_start()[1..], later)?,
        None => {
            let comment = [" #", "\t#"].iter().filter_map(|mark| written.find(mark)).min();
            written[..comment.unwrap_or(written.len())].trim().to_owned()
        }
    };
    Ok(Assignment { name, value, is_literal: quote == Some('\'') })
}

/// Reads up to the closing quote, which may be on a later line.
fn quoted<'a>(quote: char, first: &'a str, later: &mut Lines<'a>) -> Result<String, &'static str> {
    let mut value = String::new();
    for line in std::iter::once(first).chain(later) {
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            match letter {
                _ if letter == quote && is_blank(letters.as_str()) => return Ok(value),
                _ if letter == quote => return Err("there is text after the closing quote"),
                '\\' if quote == '"' => match letters.next() {
                    Some('n') => value.push('\n'),
                    Some(escaped @ ('"' | '\\' | '$')) => value.push(escaped),
                    other => value.extend(std::iter::once('\\').chain(other)),
                },
                _ => value.push(letter),
            }
        }
        value.push('\n');
    }
    Err("the quote is not closed")
}
