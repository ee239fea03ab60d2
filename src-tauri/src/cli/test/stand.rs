//! Does for a test what the shell does in the window: gives a view its place, and puts questions.

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use vitrine_host::{
    Host,
    api::{Event, Placement, Position, Question, Rect, Scope, View, WindowCommand},
};

use crate::{
    cli::{one_line, questions::Terminal},
    surface::NativeDesktop,
};

/// For a view in a mode where the host picks the height.
const FIXED_HEIGHT: u32 = 600;

pub async fn attend(
    host: Host,
    desktop: NativeDesktop,
    mut events: UnboundedReceiver<Event>,
    width: u32,
) {
    let (asked, questions) = unbounded_channel();
    let follow = async {
        while let Some(event) = events.recv().await {
            match event {
                Event::View { view } => {
                    let placements = Vec::from_iter(placement(&view, width));
                    desktop.command(WindowCommand::Place { placements });
                }
                Event::Question { question } => drop(asked.send(question)),
                Event::Problem { message } => eprintln!("warning: {}", one_line(&message)),
                _ => {}
            }
        }
    };
    tokio::join!(follow, ask(&host, questions));
}

fn placement(view: &View, width: u32) -> Option<Placement> {
    let height = if view.position == Position::Inline { view.height } else { FIXED_HEIGHT };
    let slot = Rect { x: 0.0, y: 0.0, width: width.into(), height: height.into() };
    Some(Placement { surface: view.surface?, slot, clip: slot, holes: Vec::new() })
}

async fn ask(host: &Host, mut questions: UnboundedReceiver<Question>) {
    let mut terminal = Terminal::default();
    while let Some(mut question) = questions.recv().await {
        // A test remembers nothing.
        question.scopes.retain(|scope| *scope != Scope::Always);
        let answer = terminal.ask(&question).await;
        if let Err(error) = host.answer(question.id, answer).await {
            eprintln!("{}", one_line(&error.to_string()));
            host.answer(question.id, Default::default()).await.ok();
        }
    }
}
