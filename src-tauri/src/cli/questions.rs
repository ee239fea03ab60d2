//! The host's questions, put in the terminal. Their text has its hidden characters written out already.

use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin, stdin};
use vitrine_host::api::{Answer, Caller, Question, Scope, Subject};

use super::one_line;

pub struct Terminal(Lines<BufReader<Stdin>>);

impl Default for Terminal {
    fn default() -> Self {
        Self(BufReader::new(stdin()).lines())
    }
}

impl Terminal {
    pub async fn ask(&mut self, question: &Question) -> Answer {
        let (wish, quoted) = match &question.subject {
            Subject::Call { tool, arguments, .. } => {
                let who = if question.caller == Caller::View { "its view" } else { "the model" };
                (format!("{who} wants to call {tool} with"), arguments.clone())
            }
            Subject::View { uri } => {
                let names: Vec<_> = question.access.iter().map(|it| it.name.as_str()).collect();
                (format!("its view {uri} wants to run with"), names.join("\n"))
            }
            Subject::LocalOrigin { origin } => {
                ("its view wants to reach this machine or its network at".into(), origin.clone())
            }
            Subject::Link { url } => ("its view wants to open".into(), url.clone()),
            Subject::Message { text } => ("its view wants to tell the model".into(), text.clone()),
            Subject::Sampling { text, max_tokens } => (
                format!("it wants up to {max_tokens} tokens from your model in answer to"),
                text.clone(),
            ),
            Subject::Form { message, .. } => {
                ("it asks you to fill in a form".into(), message.clone())
            }
            Subject::Visit { message, url } => {
                (format!("it asks you to open {url}"), message.clone())
            }
            // A terminal has no save dialog.
            _ => return Answer::default(),
        };
        eprintln!(
            "\n{}:\n{}",
            one_line(&format!("Server {}: {wish}", question.server)),
            quote(&quoted)
        );
        for change in &question.changes {
            eprintln!("This has changed since you allowed it. It was:\n{}", quote(&change.before));
            eprintln!("It is now:\n{}", quote(&change.after));
        }
        let choices = [
            ("y", Scope::Once, "[y]es, once"),
            ("c", Scope::Chat, "for this [c]hat"),
            ("a", Scope::Always, "[a]lways"),
        ];
        let choices: Vec<_> =
            choices.iter().filter(|(_, scope, _)| question.scopes.contains(scope)).collect();
        let labels: Vec<_> = choices.iter().map(|(.., label)| *label).collect();
        let typed =
            self.read(&format!("Allow? {} or [N]o", labels.join(", "))).await.to_lowercase();
        let key = match typed.as_str() {
            "yes" | "once" => "y",
            "chat" => "c",
            "always" => "a",
            other => other,
        };
        let Some((_, scope, _)) = choices.iter().find(|(known, ..)| *known == key) else {
            return Answer::default();
        };
        let content = match &question.subject {
            Subject::Form { schema, .. } => Some(self.fill_in(schema).await),
            _ => None,
        };
        Answer { allow: true, scope: *scope, content, ..Answer::default() }
    }

    /// An empty line leaves a field out.
    async fn fill_in(&mut self, schema: &Value) -> Value {
        let mut content = Map::new();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let typed = self.read(&one_line(&format!("{name} {field}"))).await;
            let parsed = serde_json::from_str(&typed).ok().filter(|_| field["type"] != "string");
            if !typed.is_empty() {
                content.insert(name.clone(), parsed.unwrap_or(typed.into()));
            }
        }
        content.into()
    }

    /// The end of input reads as an empty line, which allows nothing.
    async fn read(&mut self, prompt: &str) -> String {
        eprint!("{prompt}: ");
        self.0.next_line().await.ok().flatten().unwrap_or_default().trim().into()
    }
}

/// So that a server's lines cannot pass for ours.
fn quote(text: &str) -> String {
    text.lines().map(|line| format!("  | {line}")).collect::<Vec<_>>().join("\n")
}
