//! A webview with its egress guard, and the one that waits warm for the next view.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    sync::mpsc::{UnboundedReceiver, unbounded_channel},
    time::{Instant, sleep_until},
};
use vitrine_apps::Finding;
use vitrine_egress::{Guard, Network};
use vitrine_servers::ServerStatus;

use crate::{
    Host,
    api::SurfaceId,
    desktop::{Desktop, SurfaceEvent},
};

/// A view with more than this waiting to be read is stopped.
const BACKLOG_BYTES: usize = 256 << 20;
/// What a message counts for at least, which makes the backlog 32,768 small ones.
const LEAST_MESSAGE_BYTES: usize = 8 << 10;
/// How long the spare waits after the user last typed and the last turn ended.
const SPARE_PATIENCE: Duration = Duration::from_secs(20);
const SPARE_DELAY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Surfaces {
    last_id: AtomicU32,
    network: OnceLock<Network>,
    /// With the time until which it is wanted.
    spare: Mutex<Option<(Surface, Instant)>>,
}

/// Dropping it ends the webview and its connections.
pub struct Surface {
    pub id: SurfaceId,
    pub desktop: Arc<dyn Desktop>,
    pub guard: Guard,
    /// Apart from the messages, so that a flood of those holds up nothing else.
    pub signals: UnboundedReceiver<Signal>,
    pub inbox: Inbox,
}

pub enum Signal {
    Event(SurfaceEvent),
    Flooded,
}

pub struct Inbox {
    messages: UnboundedReceiver<String>,
    backlog: Arc<AtomicUsize>,
}

impl Inbox {
    pub async fn next(&mut self) -> Option<String> {
        let message = self.messages.recv().await?;
        self.backlog.fetch_sub(weight(&message), Relaxed);
        Some(message)
    }
}

fn weight(message: &str) -> usize {
    message.len().max(LEAST_MESSAGE_BYTES)
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.desktop.close(self.id);
    }
}

impl Surface {
    fn is_healthy(&mut self) -> bool {
        use SurfaceEvent::{CouldNotStart, Crashed, OutOfMemory};
        !std::iter::from_fn(|| self.signals.try_recv().ok())
            .any(|signal| matches!(signal, Signal::Event(Crashed | OutOfMemory | CouldNotStart(_))))
    }
}

impl Host {
    pub(super) fn take_surface(&self) -> Result<Surface, Finding> {
        let spare = self.views.surfaces.spare.lock().take();
        let healthy = spare.and_then(|(mut spare, _)| spare.is_healthy().then_some(spare));
        healthy.map_or_else(|| self.start_surface(), Ok)
    }

    /// A view may be needed soon.
    pub(crate) fn want_spare(&self) {
        let may_show_view = self.servers.all().iter().any(|server| {
            let has_view =
                || self.catalogue.tools(server).all().iter().any(|it| it.meta.view.is_some());
            server.settings.views && (server.status == ServerStatus::Starting || has_view())
        });
        let until = Instant::now() + SPARE_PATIENCE;
        let mut spare = self.views.surfaces.spare.lock();
        if let Some((_, wanted_until)) = &mut *spare {
            *wanted_until = until;
        } else if may_show_view && let Ok(surface) = self.start_surface() {
            self.runtime.spawn(self.clone().release_when_idle(surface.id));
            *spare = Some((surface, until));
        }
    }

    /// Not at once, as starting it would slow the view that is drawing now.
    pub(super) fn replace_spare_later(&self) {
        let host = self.clone();
        self.runtime.spawn(async move {
            sleep_until(Instant::now() + SPARE_DELAY).await;
            if host.chats.is_any_working() {
                host.want_spare();
            }
        });
    }

    pub(super) fn release_spare(&self) {
        self.views.surfaces.spare.lock().take();
    }

    async fn release_when_idle(self, id: SurfaceId) {
        loop {
            let until = {
                let mut spare = self.views.surfaces.spare.lock();
                let Some((_, until)) = spare.as_mut().filter(|(surface, _)| surface.id == id)
                else {
                    return;
                };
                if self.chats.is_any_working() {
                    *until = Instant::now() + SPARE_PATIENCE;
                } else if *until <= Instant::now() {
                    *spare = None;
                    return;
                }
                *until
            };
            sleep_until(until).await;
        }
    }

    fn start_surface(&self) -> Result<Surface, Finding> {
        let could_not_start = |detail: String| Finding::CouldNotStart { detail };
        let desktop =
            self.desktop().ok_or_else(|| could_not_start("There is no window.".into()))?;
        let surfaces = &self.views.surfaces;
        let guard = Guard::start(surfaces.network.get_or_init(Network::system).clone());
        let guard = guard.map_err(|error| could_not_start(error.to_string()))?;
        let id = surfaces.last_id.fetch_add(1, Relaxed) + 1;
        let ((signal, signals), (message, messages)) = (unbounded_channel(), unbounded_channel());
        let backlog = Arc::new(AtomicUsize::new(0));
        let inbox = Inbox { messages, backlog: backlog.clone() };
        // Sending fails only once the surface has been dropped.
        let listener = move |event| match event {
            SurfaceEvent::Message(text) => match backlog.fetch_add(weight(&text), Relaxed) {
                waiting if waiting + weight(&text) <= BACKLOG_BYTES => drop(message.send(text)),
                _ => drop(signal.send(Signal::Flooded)),
            },
            event => drop(signal.send(Signal::Event(event))),
        };
        desktop.create_surface(id, guard.proxy_url(), Arc::new(listener));
        Ok(Surface { id, desktop: desktop.clone(), guard, signals, inbox })
    }
}
