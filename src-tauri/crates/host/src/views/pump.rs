//! The loop that serves one loaded view until it ends.

use std::{collections::HashSet, sync::Arc, time::Duration};

use serde_json::json;
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep_until, timeout},
};
use vitrine_apps::{
    CallFeed, DisplayMode, Environment, Finding, Incoming, Notification, explain_violation,
};
use vitrine_policy::Decision;
use vitrine_servers::LogLine;

use super::{
    Bridge,
    handshake::Watchdog,
    height::Height,
    network::Lookout,
    registry::Wish,
    surface::{Signal, Surface},
};
use crate::{
    api::{ContactOutcome, Phase, Position, SurfaceId},
    desktop::SurfaceEvent,
    gate::Access,
    rate::Rate,
};

const MESSAGES_PER_SECOND: u32 = 5000;
/// A revived view that is scrolled past sooner than this may be half drawn, and keeps its old picture.
const DRAWING_TIME: Duration = Duration::from_secs(3);
const TEARDOWN_PATIENCE: Duration = Duration::from_secs(2);
/// A view reports its own blocked requests, and must not fill the audit log that way.
const MAX_BLOCKED_TARGETS: usize = 100;

/// What can change under a view.
pub struct Watched {
    /// `None` once the call has ended.
    pub feed: Option<watch::Receiver<CallFeed>>,
    pub environment: watch::Receiver<Option<Arc<Environment>>>,
    pub rules: watch::Receiver<()>,
}

pub struct Pump {
    bridge: Arc<Bridge>,
    surface: Surface,
    access: Access,
    preferred_mode: Option<DisplayMode>,
    watched: Watched,
    height: Height,
    watchdog: Watchdog,
    rate: Rate,
    paused_until: Option<Instant>,
    is_responsive: bool,
    blocked_targets: HashSet<String>,
    tools_changed: Arc<Notify>,
}

impl Pump {
    pub fn new(
        bridge: Arc<Bridge>,
        surface: Surface,
        access: Access,
        preferred_mode: Option<DisplayMode>,
        watched: Watched,
        height: Height,
    ) -> Self {
        Self {
            bridge,
            surface,
            access,
            preferred_mode,
            watched,
            height,
            watchdog: Watchdog::start(),
            rate: Rate::new(MESSAGES_PER_SECOND, Duration::from_secs(1)),
            paused_until: None,
            is_responsive: true,
            blocked_targets: HashSet::new(),
            tools_changed: Arc::default(),
        }
    }

    pub async fn run(mut self, mut wishes: watch::Receiver<Wish>) -> Result<(), Finding> {
        let (bridge, surface) = (self.bridge.clone(), self.surface.id);
        let (tools_changed, started) = (self.tools_changed.clone(), Instant::now());
        let mut outcome = tokio::select! {
            finding = self.serve() => Err(finding),
            _ = wishes.changed() => Ok(()),
            () = follow_provided_tools(&bridge, &tools_changed) => Ok(()),
        };
        let can_answer = matches!(outcome, Ok(()) | Err(Finding::Refused));
        // A view that was blocked gets no time in which to use its grants.
        let is_blocked = bridge.host.is_blocked(&bridge.party.server, &bridge.declaration.uri);
        if can_answer && self.is_responsive && !is_blocked.unwrap_or(true) {
            let wish = wishes.borrow().clone();
            let is_drawn = bridge.is_resumed() || started.elapsed() > DRAWING_TIME;
            self.watchdog.stop();
            // It is served meanwhile, so that it can save what it holds.
            tokio::select! {
                finding = self.serve() => outcome = outcome.and(Err(finding)),
                () = take_leave(&bridge, surface, wish, is_drawn) => {}
            }
        }
        bridge.life.cancel();
        bridge.drop_subscriptions();
        outcome
    }

    /// Ends only if the view cannot go on.
    async fn serve(&mut self) -> Finding {
        loop {
            let step = tokio::select! {
                biased;
                Some(signal) = self.surface.signals.recv() => self.on_signal(signal),
                Ok(()) = self.watched.rules.changed() => self.review(),
                Ok(()) = self.watched.environment.changed() => {
                    let environment = self.watched.environment.borrow_and_update().clone();
                    environment.into_iter().for_each(|it| self.bridge.speak(|session| session.set_environment(it)));
                    Ok(())
                }
                feed = next_feed(&mut self.watched.feed) => {
                    self.bridge.speak(|session| session.feed(feed));
                    Ok(())
                }
                () = at(self.watchdog.deadline()), if self.is_responsive => {
                    self.give_up_on_handshake();
                    Ok(())
                }
                () = at(self.height.reserved_until()) => {
                    self.height.review_reservation(&self.bridge);
                    Ok(())
                }
                () = at(self.paused_until) => {
                    // The message that went past the rate has been served, and is paid for now.
                    self.paused_until = self.rate.take().err().map(|wait| Instant::now() + wait);
                    Ok(())
                }
                Some(message) = self.surface.inbox.next(), if self.paused_until.is_none() => {
                    self.on_message(&message);
                    Ok(())
                }
            };
            if let Err(finding) = step {
                return finding;
            }
        }
    }

    fn on_signal(&mut self, signal: Signal) -> Result<(), Finding> {
        let Signal::Event(event) = signal else { return Err(Finding::Flooding) };
        match event {
            SurfaceEvent::Message(message) => self.on_message(&message),
            SurfaceEvent::Touched => {
                self.bridge.manners.touch();
                self.height.user_acted();
            }
            SurfaceEvent::Resized { width, height } => self.bridge.set_size(width, height),
            // Its frame shows a failure and offers no Stop, so it must not spin on unseen.
            SurfaceEvent::Responsive(false) if self.watchdog.has_given_up() => {
                self.is_responsive = false;
                return Err(Finding::Hung);
            }
            SurfaceEvent::Responsive(is_responsive) => {
                self.is_responsive = is_responsive;
                self.watchdog.extend();
                self.bridge.change(|view| view.unresponsive = !is_responsive);
            }
            SurfaceEvent::NavigationBlocked(url) => self.on_blocked("navigation", &url),
            SurfaceEvent::Crashed => return Err(Finding::Crashed),
            SurfaceEvent::OutOfMemory => return Err(Finding::OutOfMemory),
            SurfaceEvent::CouldNotStart(detail) => return Err(Finding::CouldNotStart { detail }),
        }
        Ok(())
    }

    /// A CSP cannot be narrowed, so a view that has lost something is cut off at once and loaded again.
    fn review(&mut self) -> Result<(), Finding> {
        let Bridge { host, party, declaration, .. } = &*self.bridge;
        let cut_off = || self.surface.guard.open(Vec::new(), Arc::new(Lookout::new(&self.bridge)));
        host.check_is_wanted(&party.server, &declaration.uri).inspect_err(|_| cut_off())?;
        let now = host.access(party, declaration)?;
        let mut keeps_all = self.access.sandbox.is_within(&now.sandbox);
        for origin in self.bridge.local_origins.lock().clone() {
            keeps_all &=
                host.rule(party, &self.bridge.local_need(&origin))?.decision == Decision::Allow;
        }
        if !keeps_all {
            cut_off();
            host.wish_if_running(self.bridge.id, Wish::Reload { by_user: false });
        }
        self.access.may_get_local_code = now.may_get_local_code;
        Ok(())
    }

    /// The view runs on, so that it still appears if it was only slow.
    fn give_up_on_handshake(&mut self) {
        let Some(step) = self.bridge.missing_step() else { return self.watchdog.stop() };
        let finding = self.watchdog.give_up(step);
        self.bridge.change(|view| {
            crate::log::view_failed(view, &finding);
            view.phase = Phase::Failed { finding };
        });
        self.bridge.host.let_others_sleep();
    }

    fn on_message(&mut self, message: &str) {
        let Bridge { host, party, id, .. } = &*self.bridge;
        host.inspector.tap(&party.server, Some(*id), false, message);
        if let Err(wait) = self.rate.take() {
            self.paused_until = Some(Instant::now() + wait);
            self.bridge.notice(Finding::Slowed);
        }
        match self.bridge.speak(|session| session.receive(message)) {
            None => {}
            Some(Incoming::Introduced) => self.on_introduced(),
            Some(Incoming::Initialized) => self.on_initialized(),
            Some(Incoming::Request(id, request)) => {
                self.bridge.serve(Some(id), request, message.len());
            }
            Some(Incoming::Notification(notification)) => {
                self.on_notification(notification, message.len())
            }
            Some(Incoming::Response(id, answer)) => self.bridge.take_answer(&id, answer),
            Some(Incoming::Finding(finding)) => self.on_finding(finding),
        }
    }

    fn on_introduced(&mut self) {
        let bridge = &self.bridge;
        let modes = bridge.speak(|session| session.modes());
        let present = bridge.position();
        let wanted = [self.preferred_mode.take(), Some(present.mode())];
        let mode =
            wanted.into_iter().flatten().find(|mode| modes.contains(mode)).unwrap_or(modes[0]);
        bridge.change(|view| view.modes = modes);
        if mode == present.mode() {
            bridge.set_position(present);
        } else if bridge.is_resumed() || bridge.manners.is_invited {
            bridge.host.move_view(bridge.id, mode.into());
        } else {
            // It cannot be shown inline, and scrolling past it must not fill the window.
            bridge.host.wish_if_running(bridge.id, Wish::Close);
        }
    }

    fn on_initialized(&mut self) {
        let host = &self.bridge.host;
        self.watchdog.stop();
        self.bridge.change(|view| view.phase = Phase::Live);
        self.tools_changed.notify_one();
        host.let_others_sleep();
        host.replace_spare_later();
    }

    fn on_notification(&mut self, notification: Notification, bytes: usize) {
        let bridge = self.bridge.clone();
        match notification {
            Notification::Height(height) => self.height.report(&bridge, height),
            Notification::Log { level, text } => {
                let line = LogLine { level, text: format!("View of {}: {text}", bridge.tool) };
                bridge.host.catalogue.log_for_view(&bridge.party.server, line);
            }
            Notification::RequestTeardown => bridge.host.close_for_view(bridge.id),
            Notification::ToolsChanged => self.tools_changed.notify_one(),
            Notification::Cancelled(id) => bridge.cancel_request(&id),
            Notification::Loaded => self.watchdog.page_loaded(),
            Notification::ScriptError(message) => self.on_finding(Finding::ScriptError { message }),
            Notification::Blocked { directive, url } => self.on_blocked(&directive, &url),
            Notification::Storage(change) => bridge.change_storage(&change),
            Notification::Edited { field, text } => bridge.note_edit(field, text),
            Notification::Unsupported(feature) => self.on_finding(Finding::Unsupported { feature }),
            Notification::Clicked(request) => bridge.serve(None, request, bytes),
        }
    }

    fn on_blocked(&mut self, directive: &str, url: &str) {
        let declared = self.bridge.declaration.meta.domains.as_ref();
        let granted = self.access.sandbox.domains.as_ref();
        let finding = explain_violation(directive, url, declared, granted);
        match &finding {
            Finding::NeedsLocalCode => {
                self.bridge.change(|view| view.offers_local_code = self.access.may_get_local_code);
            }
            Finding::OriginBlocked { origin: target, .. }
            | Finding::AccessRefused { name: target }
                if self.blocked_targets.len() < MAX_BLOCKED_TARGETS
                    && self.blocked_targets.insert(target.clone()) =>
            {
                self.bridge.record_contact(
                    target.clone(),
                    ContactOutcome::Blocked,
                    "held back by the engine",
                );
            }
            _ => {}
        }
        self.on_finding(finding);
    }

    fn on_finding(&mut self, finding: Finding) {
        if self.bridge.missing_step().is_some() {
            self.watchdog.suspect(&finding);
        }
        self.bridge.notice(finding);
        if self.watchdog.has_given_up() {
            self.give_up_on_handshake();
        }
    }
}

async fn at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}

async fn next_feed(feed: &mut Option<watch::Receiver<CallFeed>>) -> CallFeed {
    if let Some(receiver) = feed {
        if receiver.changed().await.is_ok() {
            return receiver.borrow_and_update().clone();
        }
        *feed = None;
    }
    std::future::pending().await
}

async fn follow_provided_tools(bridge: &Bridge, changed: &Notify) {
    loop {
        changed.notified().await;
        if bridge.speak(|session| session.provides_tools()) {
            bridge.list_provided_tools().await;
        }
    }
}

/// The picture is taken first, as a view may clear itself in its teardown.
async fn take_leave(bridge: &Bridge, surface: SurfaceId, wish: Wish, is_drawn: bool) {
    let host = &bridge.host;
    let reason = match wish {
        Wish::Sleep => "The view is going to sleep.",
        Wish::Reload { .. } => "The view is being reloaded.",
        _ => "The view is being closed.",
    };
    if wish == Wish::Sleep
        && is_drawn
        && bridge.missing_step().is_none()
        && bridge.position() == Position::Inline
        && let Ok(Some(png)) = timeout(TEARDOWN_PATIENCE, bridge.desktop.snapshot(surface)).await
        && host.report(host.store.write(|tx| tx.set_snapshot(bridge.id, &png))).is_some()
    {
        bridge.change(|view| view.has_snapshot = true);
    }
    let params = json!({ "reason": reason });
    let answer = timeout(TEARDOWN_PATIENCE, bridge.ask("ui/resource-teardown", &params)).await;
    host.inspector.note(bridge.id, |notes| notes.ignored_teardown = answer.is_err());
}
