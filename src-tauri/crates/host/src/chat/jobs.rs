//! What is running in each chat, so that Stop can end all of it.

use std::{
    collections::{HashMap, HashSet},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    Error, Host, Result,
    api::{Activity, ChatId, Event},
    rate::Rate,
    store::Claim,
};

/// A view's message can lead to a view that sends another, and each costs a turn.
const UNPROMPTED_MESSAGES_PER_TEN_MINUTES: u32 = 20;

#[derive(Default)]
pub struct Chats {
    working: watch::Sender<HashMap<ChatId, Work>>,
    /// Servers that a turn has waited for in vain. Later turns do not wait for them again.
    pub(super) waited_out: Mutex<HashSet<String>>,
    /// This process deletes chats. Any other must leave alone what can still be undone here.
    pub(super) purge_due: AtomicBool,
    unprompted_messages: Mutex<HashMap<ChatId, Rate>>,
}

impl Chats {
    pub fn is_any_working(&self) -> bool {
        !self.working.borrow().is_empty()
    }

    pub fn has_purge_due(&self) -> bool {
        self.purge_due.load(Relaxed)
    }

    pub fn admits_unprompted_message(&self, chat: ChatId) -> bool {
        let rate = || Rate::new(UNPROMPTED_MESSAGES_PER_TEN_MINUTES, Duration::from_secs(600));
        self.unprompted_messages.lock().entry(chat).or_insert_with(rate).take().is_ok()
    }

    async fn until(&self, holds: impl FnMut(&HashMap<ChatId, Work>) -> bool) {
        self.working.subscribe().wait_for(holds).await.ok();
    }
}

#[derive(Default)]
struct Work {
    cancel: CancellationToken,
    calls: usize,
    has_turn: bool,
    activity: Activity,
}

/// A turn, or a call of the user's. The chat is idle once its last job is dropped.
pub struct Job {
    pub host: Host,
    pub chat: ChatId,
    pub cancel: CancellationToken,
    is_turn: bool,
    claim: Option<Claim>,
}

impl Job {
    /// Whether no call of the user's runs beside this turn.
    pub fn is_alone(&self) -> bool {
        self.host.chats.working.borrow().get(&self.chat).is_none_or(|work| work.calls == 0)
    }

    fn claimed(mut self) -> Result<Self> {
        self.claim = self.host.store.claim(self.chat)?;
        Ok(self)
    }

    pub fn show(&self, activity: Activity) {
        self.host.chats.working.send_modify(|working| {
            if let Some(work) = working.get_mut(&self.chat).filter(|work| work.activity != activity)
            {
                work.activity = activity.clone();
                self.host.emit(Event::Activity { chat: self.chat, activity });
            }
        });
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // First, or it could take the next turn's claim with it.
        self.claim = None;
        self.host.chats.working.send_modify(|working| {
            let Some(work) = working.get_mut(&self.chat) else { return };
            match self.is_turn {
                true => work.has_turn = false,
                false => work.calls -= 1,
            }
            if !work.has_turn && work.calls == 0 {
                working.remove(&self.chat);
                self.host.emit(Event::Activity { chat: self.chat, activity: Activity::Idle });
            }
        });
    }
}

impl Host {
    /// A chat has one turn at a time.
    pub(super) fn begin_turn(&self, chat: ChatId) -> Result<Job> {
        self.begin(chat, true).ok_or(Error::Busy)?.claimed()
    }

    pub(super) async fn begin_turn_when_free(&self, chat: ChatId) -> Result<Job> {
        loop {
            if let Some(job) = self.begin(chat, true) {
                return job.claimed();
            }
            self.chats.until(|working| working.get(&chat).is_none_or(|work| !work.has_turn)).await;
        }
    }

    pub(super) fn begin_call(&self, chat: ChatId) -> Job {
        self.begin(chat, false).expect("calls run side by side")
    }

    /// Replies once everything that ran has recorded how it ended.
    pub async fn stop(&self, chat: ChatId) -> Result<()> {
        self.stop_where(|working| working == chat).await;
        Ok(())
    }

    pub async fn until_idle(&self, chat: ChatId) {
        self.chats.until(|working| !working.contains_key(&chat)).await;
    }

    pub(crate) async fn stop_all_chats(&self) {
        self.stop_where(|_| true).await;
    }

    pub(crate) fn announce_activity(&self) {
        for (chat, work) in self.chats.working.borrow().iter() {
            self.emit(Event::Activity { chat: *chat, activity: work.activity.clone() });
        }
    }

    /// Also ends whatever begins meanwhile, such as a view's message that waited for its turn.
    async fn stop_where(&self, is_meant: impl Fn(ChatId) -> bool) {
        let cancel_all = |working: &HashMap<ChatId, Work>| {
            let meant = working.iter().filter(|(chat, _)| is_meant(**chat));
            meant.inspect(|(_, work)| work.cancel.cancel()).count() == 0
        };
        self.chats.until(cancel_all).await;
    }

    fn begin(&self, chat: ChatId, is_turn: bool) -> Option<Job> {
        let mut cancel = None;
        self.chats.working.send_if_modified(|working| {
            let work = working.entry(chat).or_default();
            match is_turn {
                true if work.has_turn => return false,
                true => work.has_turn = true,
                false => work.calls += 1,
            }
            cancel = Some(work.cancel.clone());
            true
        });
        let job = Job { host: self.clone(), chat, cancel: cancel?, is_turn, claim: None };
        job.show(Activity::Working);
        Some(job)
    }
}
