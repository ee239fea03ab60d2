//! A server's tools, prompts and resources: every page, fetched again whenever they change.

use std::{collections::HashSet, convert::Infallible, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    RequestError, Server,
    connection::Connection,
    failure::{Cause, Failure},
};

const MAX_PAGES: usize = 1000;
const MAX_ENTRIES: usize = 50_000;
/// How long slow prompts and resources may keep the tools from being offered.
const PATIENCE: Duration = Duration::from_secs(2);
/// A burst of changes costs one fetch.
const PAUSE: Duration = Duration::from_millis(100);

type Entries = Arc<Vec<Value>>;

/// What a server declares as one capability and announces changes to as a whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Tools,
    Prompts,
    Resources,
}

struct List {
    method: &'static str,
    field: &'static str,
    /// An entry without this string is of no use.
    key: &'static str,
    place: fn(&mut Server) -> &mut Entries,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Tools, Self::Prompts, Self::Resources];

    pub fn capability(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources => "resources",
        }
    }

    pub fn notification(self) -> &'static str {
        match self {
            Self::Tools => "notifications/tools/list_changed",
            Self::Prompts => "notifications/prompts/list_changed",
            Self::Resources => "notifications/resources/list_changed",
        }
    }

    fn lists(self) -> &'static [List] {
        match self {
            Self::Tools => &[List {
                method: "tools/list",
                field: "tools",
                key: "name",
                place: |server| &mut server.tools,
            }],
            Self::Prompts => &[List {
                method: "prompts/list",
                field: "prompts",
                key: "name",
                place: |server| &mut server.prompts,
            }],
            Self::Resources => &[
                List {
                    method: "resources/list",
                    field: "resources",
                    key: "uri",
                    place: |server| &mut server.resources,
                },
                List {
                    method: "resources/templates/list",
                    field: "resourceTemplates",
                    key: "uriTemplate",
                    place: |server| &mut server.resource_templates,
                },
            ],
        }
    }
}

#[derive(Default)]
struct Fetched {
    /// By topic, once it has been asked for; then one for each of its lists.
    topics: [Option<Vec<Entries>>; 3],
    tools_error: Option<RequestError>,
    published: bool,
}

pub struct Lists<'a> {
    connection: &'a Arc<Connection>,
    run: &'a CancellationToken,
    fetched: watch::Sender<Fetched>,
}

impl<'a> Lists<'a> {
    pub fn new(connection: &'a Arc<Connection>, run: &'a CancellationToken) -> Self {
        Self { connection, run, fetched: watch::Sender::default() }
    }

    /// Declares the server ready once `keep_fresh` has its tools.
    pub async fn publish_first(&self) -> Result<(), Failure> {
        let mut fetched = self.fetched.subscribe();
        let tools = |fetched: &Fetched| fetched.topics[Topic::Tools as usize].is_some();
        let _ = fetched.wait_for(tools).await;
        if let Some(error) = &fetched.borrow().tools_error {
            let reason = format!("The server did not list its tools: {error}");
            return Err(Cause::Broken.because(reason));
        }
        let complete = |fetched: &Fetched| fetched.topics.iter().all(Option::is_some);
        let _ = timeout(PATIENCE, fetched.wait_for(complete)).await;
        self.fetched.send_modify(|fetched| fetched.published = true);
        self.publish();
        Ok(())
    }

    pub async fn keep_fresh(&self) -> Infallible {
        let follow = Topic::ALL.map(|topic| Box::pin(self.follow(topic)));
        futures::future::select_all(follow).await.0
    }

    async fn follow(&self, topic: Topic) -> Infallible {
        let slot = &self.connection.wire.slot;
        loop {
            self.refresh(topic).await;
            if self.fetched.borrow().published {
                self.publish();
                let client = &slot.shared.client;
                client.notified(&slot.name, topic.notification(), json!({}));
            }
            let pause = sleep(PAUSE);
            self.connection.wire.list_changed[topic as usize].notified().await;
            pause.await;
        }
    }

    /// A list that cannot be fetched keeps its entries.
    async fn refresh(&self, topic: Topic) {
        let declares = |topic: Topic| self.connection.declares(topic.capability());
        // A server that declares nothing has most likely forgotten to declare its tools.
        let wanted =
            declares(topic) || topic == Topic::Tools && !Topic::ALL.into_iter().any(declares);
        let known = self.fetched.borrow().topics[topic as usize].clone();
        let mut lists = known.unwrap_or_else(|| vec![Entries::default(); topic.lists().len()]);
        let mut failed = None;
        for (list, entries) in topic.lists().iter().zip(&mut lists).filter(|_| wanted) {
            match self.fetch(list).await {
                Ok(fresh) if fresh == **entries => {}
                Ok(fresh) => *entries = Arc::new(fresh),
                Err(RequestError::Refused { code: -32601, .. }) => {}
                Err(error) => {
                    self.warn(&format!("{} failed: {error}", list.method));
                    failed = Some(error);
                }
            }
        }
        self.fetched.send_modify(|fetched| {
            fetched.topics[topic as usize] = Some(lists);
            if topic == Topic::Tools && declares(topic) {
                fetched.tools_error = failed;
            }
        });
    }

    async fn fetch(&self, list: &List) -> Result<Vec<Value>, RequestError> {
        let mut entries = Vec::new();
        let mut keys = HashSet::new();
        let mut cursors = HashSet::new();
        let mut params = json!({});
        while cursors.len() < MAX_PAGES && entries.len() < MAX_ENTRIES {
            let mut page = self.connection.request(list.method, params, None).await?;
            let Some(Value::Array(listed)) = page.get_mut(list.field).map(Value::take) else {
                let reason = format!("the answer has no `{}` array", list.field);
                return Err(RequestError::Unanswered(reason));
            };
            let usable = listed.into_iter().filter(|entry| {
                let key = entry[list.key].as_str();
                key.is_some_and(|key| keys.insert(key.to_owned()))
            });
            entries.extend(usable.take(MAX_ENTRIES - entries.len()));
            match page["nextCursor"].as_str() {
                Some(cursor) if cursors.insert(cursor.to_owned()) => {
                    params = json!({ "cursor": cursor });
                }
                _ => return Ok(entries),
            }
        }
        let (method, count) = (list.method, entries.len());
        self.warn(&format!("{method} was cut off after {count} entries."));
        Ok(entries)
    }

    fn publish(&self) {
        let connection = self.connection;
        let topics = self.fetched.borrow().topics.clone();
        let slot = &connection.wire.slot;
        slot.publish_connected(self.run, connection, |server| {
            connection.describe(server);
            for (topic, lists) in Topic::ALL.into_iter().zip(topics) {
                for (list, entries) in topic.lists().iter().zip(lists.into_iter().flatten()) {
                    *(list.place)(server) = entries;
                }
            }
        });
    }

    fn warn(&self, text: &str) {
        self.connection.wire.slot.log.message("warning", text);
    }
}
