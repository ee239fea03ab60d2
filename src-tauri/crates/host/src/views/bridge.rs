//! One live view, as the rest of the host reaches it.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::{sync::oneshot, time::timeout};
use tokio_util::sync::CancellationToken;
use vitrine_apps::{
    Container, Finding, HandshakeStep, Origin, Session,
    rpc::{self, Id},
};
use vitrine_servers::RequestError;

use super::{
    requests::{Answer, InFlight},
    saving::Edits,
    surface::Surface,
};
use crate::{
    Host,
    api::{ChatId, Position, SurfaceId, View, ViewId},
    desktop::Desktop,
    gate::{Declaration, Manners, Party},
    servers::Tools,
};

const MAX_NOTICES: usize = 20;
const MAX_PROVIDED_TOOLS: usize = 50;
const MAX_PROVIDED_TOOL_BYTES: usize = 64 << 10;
const PROVIDED_TOOL_PATIENCE: Duration = Duration::from_secs(30);

pub struct Bridge {
    pub id: ViewId,
    pub chat: ChatId,
    /// The tool that opened it.
    pub tool: String,
    pub party: Party,
    pub manners: Arc<Manners>,
    pub declaration: Arc<Declaration>,
    /// Cancelled when the view ends.
    pub life: CancellationToken,
    pub(super) host: Host,
    pub(super) desktop: Arc<dyn Desktop>,
    pub(super) in_flight: Mutex<InFlight>,
    pub(super) subscriptions: Mutex<HashSet<String>>,
    /// Public names that it was allowed to reach on this machine or its network.
    pub(super) local_origins: Mutex<HashSet<Origin>>,
    pub(super) edits: Mutex<Edits>,
    /// Its storage was cleared, and it must not write back what it still holds.
    pub(super) is_forgotten: AtomicBool,
    /// The user chose its position, so it leaves that only at the user's touch.
    pub(super) is_placed_by_user: AtomicBool,
    surface: SurfaceId,
    session: Mutex<Session>,
    layout: Mutex<Layout>,
    awaited: Mutex<HashMap<Id, oneshot::Sender<Answer>>>,
    provided_tools: Mutex<Arc<Tools>>,
}

struct Layout {
    position: Position,
    width: u32,
    height: u32,
}

impl Bridge {
    pub(super) fn new(
        host: &Host,
        view: &View,
        party: Party,
        manners: Arc<Manners>,
        declaration: &Arc<Declaration>,
        surface: &Surface,
        session: Session,
    ) -> Arc<Self> {
        Arc::new(Self {
            id: view.id,
            chat: view.chat,
            tool: view.tool.clone(),
            party,
            manners,
            declaration: declaration.clone(),
            life: CancellationToken::new(),
            host: host.clone(),
            desktop: surface.desktop.clone(),
            in_flight: Mutex::default(),
            subscriptions: Mutex::default(),
            local_origins: Mutex::default(),
            edits: Mutex::default(),
            is_forgotten: AtomicBool::new(false),
            is_placed_by_user: AtomicBool::new(false),
            surface: surface.id,
            session: Mutex::new(session),
            layout: Mutex::new(Layout { position: view.position, width: 0, height: view.height }),
            awaited: Mutex::default(),
            provided_tools: Mutex::default(),
        })
    }

    /// Uses the session, and posts whatever it then has to say.
    pub(super) fn speak<T>(&self, act: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session.lock();
        let value = act(&mut session);
        session.take_outbox().into_iter().for_each(|message| self.post(message));
        value
    }

    /// Not under the session's lock, as writing out a large result takes a while.
    pub(super) fn respond(&self, id: &Id, answer: &Answer) {
        if !self.life.is_cancelled() {
            self.post(rpc::response(id, answer));
        }
    }

    fn post(&self, message: String) {
        self.host.inspector.tap(&self.party.server, Some(self.id), true, &message);
        self.desktop.post(self.surface, message);
    }

    /// The prelude listens from the start, whatever becomes of the handshake.
    pub(super) fn tell_prelude(&self, method: &str, params: &impl Serialize) {
        self.desktop.post(self.surface, rpc::notification(method, params));
    }

    pub(super) fn missing_step(&self) -> Option<HandshakeStep> {
        self.session.lock().missing_step()
    }

    /// `None` if the view has not finished its handshake, or ends without answering.
    pub(super) async fn ask(&self, method: &str, params: &Value) -> Option<Answer> {
        let (sender, answer) = oneshot::channel();
        self.speak(|session| {
            let mut awaited = self.awaited.lock();
            awaited.retain(|_, waiting| !waiting.is_closed());
            session.request(method, params).map(|id| awaited.insert(id, sender))
        })?;
        self.life.run_until_cancelled(answer).await?.ok()
    }

    pub(super) fn take_answer(&self, id: &Id, answer: Answer) {
        if let Some(waiting) = self.awaited.lock().remove(id) {
            waiting.send(answer).ok();
        }
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut View)) {
        if !self.life.is_cancelled() {
            self.host.change_view(self.id, change);
        }
    }

    pub(super) fn notice(&self, finding: Finding) {
        self.host.inspector.note(self.id, |notes| notes.add(&finding));
        self.change(|view| {
            if view.notices.len() < MAX_NOTICES && !view.notices.contains(&finding) {
                view.notices.push(finding);
            }
        });
    }

    pub(super) fn position(&self) -> Position {
        self.layout.lock().position
    }

    pub(super) fn set_width(&self, width: u32) {
        self.layout.lock().width = width;
    }

    /// Unlike [`Self::set_position`], this leaves the session in the mode that it was opened with.
    pub(super) fn note_position(&self, position: Position) {
        self.layout.lock().position = position;
    }

    pub(super) fn set_position(&self, position: Position) {
        self.lay_out(|layout| layout.position = position);
    }

    pub(super) fn set_size(&self, width: u32, height: u32) {
        self.lay_out(|layout| (layout.width, layout.height) = (width, height));
    }

    fn lay_out(&self, change: impl FnOnce(&mut Layout)) {
        let mut layout = self.layout.lock();
        change(&mut layout);
        let Layout { position, width, height } = *layout;
        let height = (position != Position::Inline).then_some(height);
        self.speak(|session| {
            session.set_container(Container { mode: position.mode(), width, height })
        });
    }

    pub fn is_resumed(&self) -> bool {
        self.manners.resumed.is_cancelled()
    }

    /// A revived view runs its script again, and must not repeat its effects by that alone.
    pub async fn wait_until_resumed(&self) {
        struct Held<'a>(&'a Bridge);
        impl Drop for Held<'_> {
            fn drop(&mut self) {
                self.0.change(|view| view.held_calls = view.held_calls.saturating_sub(1));
            }
        }
        if !self.is_resumed() {
            self.change(|view| view.held_calls += 1);
            let _held = Held(self);
            self.manners.resumed.cancelled().await;
        }
    }

    pub fn provided_tools(&self) -> Arc<Tools> {
        if self.life.is_cancelled() { Arc::default() } else { self.provided_tools.lock().clone() }
    }

    pub(super) async fn list_provided_tools(&self) {
        let params = json!({});
        let listed = timeout(PROVIDED_TOOL_PATIENCE, self.ask("tools/list", &params)).await;
        if let Ok(Some(Ok(listed))) = listed {
            let tools = listed["tools"].as_array().into_iter().flatten().take(MAX_PROVIDED_TOOLS);
            let tools = tools.filter(|tool| tool.to_string().len() <= MAX_PROVIDED_TOOL_BYTES);
            *self.provided_tools.lock() = Arc::new(Tools::new(&tools.cloned().collect::<Vec<_>>()));
        }
    }

    pub async fn call_provided_tool(
        &self,
        params: Value,
        cancel: &CancellationToken,
    ) -> Result<Value, RequestError> {
        let answer = timeout(PROVIDED_TOOL_PATIENCE, self.ask("tools/call", &params));
        match cancel.run_until_cancelled(answer).await.ok_or(RequestError::Cancelled)? {
            Ok(Some(Ok(result))) => Ok(result),
            Ok(Some(Err(rpc::Error { code, message, data }))) => {
                Err(RequestError::Refused { code, message, data })
            }
            Ok(None) => Err(RequestError::Unanswered("The view ended before it answered.".into())),
            Err(_) => Err(RequestError::Unanswered("The view did not answer in time.".into())),
        }
    }
}
