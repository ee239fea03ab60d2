//! The meeting scheduler: the model finds times, and the user books one in the view.

mod calendar;
mod invitation;

use jiff::ZonedDateTime;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Reply, reply};
use crate::{DemoServer, apps};
use calendar::{Day, MINUTES};
use invitation::{Participants, Topic};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ScheduleInput {
    /// The people to meet. Any name has a sample calendar.
    #[serde(default)]
    participants: Participants,
    /// What the meeting is about.
    #[serde(default)]
    topic: Topic,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BookInput {
    /// What the meeting is about.
    topic: Topic,
    /// The start of a free slot, as schedule_meeting gave it.
    start: String,
    /// The people to meet.
    participants: Participants,
}

#[tool_router(router = meeting_tools, vis = "pub(crate)")]
impl DemoServer {
    #[tool(
        title = "Schedule a meeting",
        description = "Find times when everyone is free in sample calendars, and pick one to book.",
        annotations(read_only_hint = true, open_world_hint = false),
        meta = apps::MEETING.tool_meta()
    )]
    async fn schedule_meeting(&self, Parameters(input): Parameters<ScheduleInput>) -> Reply {
        let (Participants(participants), Topic(topic)) = (input.participants, input.topic);
        self.transact(move |database, session| {
            let now = ZonedDateTime::now();
            let zone = now.time_zone().iana_name().unwrap_or("local time");
            let time_zone = zone.trim_start_matches("Etc/").replace('_', " ");
            let days = calendar::availability(database, session, &participants)?;
            let text = format!(
                "Free {MINUTES}-minute slots for {topic:?} with {} ({time_zone}, sample calendars). \
                 Nothing is booked until the user picks one in this tool's view.{}",
                participants.join(", "),
                days.iter().map(free_times).collect::<String>(),
            );
            let availability = json!({
                "asOf": format!("{:.3}", now.timestamp()),
                "topic": topic,
                "participants": participants,
                "timeZone": time_zone,
                "minutes": MINUTES,
                "days": days,
            });
            reply(&text, &availability)
        })
        .await
    }

    #[tool(
        name = "meetings.book",
        title = "Book a meeting",
        description = "Put a meeting into everyone's sample calendar. Refused if anyone is not free.",
        annotations(read_only_hint = false, destructive_hint = false, idempotent_hint = true, open_world_hint = false),
        meta = apps::app_only()
    )]
    async fn book_meeting(&self, Parameters(input): Parameters<BookInput>) -> Reply {
        let (Participants(participants), Topic(topic)) = (input.participants, input.topic);
        self.transact(move |database, session| {
            let when = calendar::book(database, session, &participants, &topic, &input.start)?;
            let summary = format!("Booked {topic:?} with {} on {when}.", participants.join(", "));
            reply(&summary, &json!({ "topic": topic, "when": when, "participants": participants, "summary": summary }))
        })
        .await
    }
}

fn free_times(day: &Day) -> String {
    let free: Vec<_> =
        day.slots.iter().filter(|slot| slot.busy.is_empty()).map(|slot| &*slot.time).collect();
    let times = if free.is_empty() { "none".into() } else { free.join(", ") };
    format!("\n- {} {}: {times}", day.weekday, day.label)
}
