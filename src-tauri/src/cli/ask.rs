//! `vitrine ask`: one turn. The reply goes to stdout, and everything else to stderr.

use std::{
    collections::{HashSet, VecDeque},
    io::{IsTerminal, Write, stdin, stdout},
    sync::Arc,
};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use vitrine_host::{
    Host, Mode, Options,
    api::{Activity, Body, Call, CallState, ChatId, Event, Question, Reply, ReplyState},
};
use vitrine_servers::ServerStatus;
use vitrine_settings::Paths;

use super::{Status, one_line, printable, questions::Terminal};

pub async fn run(paths: Paths, text: String) -> anyhow::Result<Status> {
    let (sender, events) = unbounded_channel();
    let host = Host::start(Options {
        paths,
        mode: Mode::Terminal { interactive: stdin().is_terminal() },
        events: Arc::new(move |event| drop(sender.send(event))),
    })?;
    let outcome = match host.send(None, text.as_str().into()).await {
        Ok(chat) => follow(&host, chat, events).await,
        Err(error) => Err(error.into()),
    };
    host.shutdown().await;
    outcome
}

async fn follow(
    host: &Host,
    chat: ChatId,
    mut events: UnboundedReceiver<Event>,
) -> anyhow::Result<Status> {
    let mut turn = Turn::default();
    let mut terminal = Terminal::default();
    loop {
        let asked = turn.questions.front().cloned();
        let mut asking = Box::pin(async {
            match &asked {
                Some(question) => (question.id, terminal.ask(question).await),
                None => std::future::pending().await,
            }
        });
        while turn.questions.front().map(|it| it.id) == asked.as_ref().map(|it| it.id) {
            tokio::select! {
                biased;
                Some(event) = events.recv() => match event {
                    Event::Activity { activity: Activity::Idle, .. } => return Ok(Status::well_if(!turn.has_failed)),
                    event => turn.show(event)?,
                },
                _ = tokio::signal::ctrl_c() => {
                    turn.has_failed = true;
                    host.stop(chat).await?;
                }
                (question, answer) = &mut asking => {
                    match host.answer(question, answer).await {
                        Ok(()) => turn.questions.retain(|open| open.id != question),
                        Err(error) => eprintln!("{}", one_line(&error.to_string())),
                    }
                    break;
                }
            }
        }
    }
}

#[derive(Default)]
struct Turn {
    questions: VecDeque<Question>,
    /// How much of the present reply has been printed.
    printed_bytes: usize,
    servers_reported: HashSet<String>,
    has_failed: bool,
}

impl Turn {
    fn show(&mut self, event: Event) -> std::io::Result<()> {
        match event {
            Event::Text { text, .. } => self.print(&text)?,
            Event::Entry { entry } => match entry.body {
                Body::Reply(reply) if reply.state != ReplyState::Streaming => {
                    self.end_reply(&reply)?
                }
                Body::Call(call) => show_call(&call),
                _ => {}
            },
            Event::Question { question } => self.questions.push_back(question),
            Event::QuestionClosed { question } => self.questions.retain(|open| open.id != question),
            Event::Server { server } => {
                if let ServerStatus::Failed { reason, .. } | ServerStatus::NeedsSignIn { reason } =
                    &server.status
                    && self.servers_reported.insert(server.name.clone())
                {
                    eprintln!("warning: {}", one_line(&format!("{}: {reason}", server.name)));
                }
            }
            Event::Setup { setup } => {
                let held = setup.held.iter().map(|edit| {
                    format!(
                        "{} changed while Vitrine ran, and waits for your approval in the window.",
                        edit.name
                    )
                });
                setup
                    .warnings
                    .iter()
                    .cloned()
                    .chain(held)
                    .for_each(|it| eprintln!("warning: {}", one_line(&it)));
            }
            Event::Problem { message } => self.fail(&message),
            _ => {}
        }
        Ok(())
    }

    fn print(&mut self, text: &str) -> std::io::Result<()> {
        self.printed_bytes += text.len();
        write!(stdout(), "{}", printable(text)).and_then(|()| stdout().flush())
    }

    fn end_reply(&mut self, reply: &Reply) -> std::io::Result<()> {
        self.print(&reply.text[self.printed_bytes..])?;
        if std::mem::take(&mut self.printed_bytes) > 0 && !reply.text.ends_with('\n') {
            writeln!(stdout())?;
        }
        for tool in &reply.tools_left_out {
            eprintln!(
                "warning: {}",
                one_line(&format!("{} was not offered: {}", tool.name, tool.reason))
            );
        }
        match &reply.state {
            ReplyState::Failed { reason, .. } => self.fail(reason),
            ReplyState::Truncated => {
                eprintln!("warning: the reply was cut off at the model's limit of tokens.")
            }
            _ => {}
        }
        Ok(())
    }

    fn fail(&mut self, reason: &str) {
        self.has_failed = true;
        eprintln!("vitrine: {}", printable(reason));
    }
}

fn show_call(call: &Call) {
    let outcome = match &call.state {
        CallState::Waiting | CallState::Running { .. } => return,
        CallState::Done { is_error: false } => "done".into(),
        CallState::Done { is_error: true } => "answered with an error".into(),
        CallState::Refused { reason } => format!("refused. {reason}"),
        CallState::Failed { reason } => format!("failed. {reason}"),
        CallState::Cancelled => "cancelled".into(),
        CallState::OutcomeUnknown { reason, .. } => format!("outcome unknown. {reason}"),
    };
    eprintln!("{}", one_line(&format!("[{}/{}] {outcome}", call.server, call.tool)));
}
