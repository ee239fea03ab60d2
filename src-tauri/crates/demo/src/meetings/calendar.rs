//! Who is free when: sample appointments for any name, plus the meetings booked here.

use jiff::civil::{Date, Weekday};
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use crate::Session;
use crate::reply::Failure;
use crate::sample::noise;

pub const MINUTES: i8 = 30;
const WORKING_DAYS: usize = 5;
const WORKING_HOURS: std::ops::Range<i8> = 9..17;
const CHANCE_OF_APPOINTMENT: f64 = 0.17;

#[derive(Serialize)]
pub struct Day {
    date: String,
    pub weekday: String,
    pub label: String,
    pub slots: Vec<Slot>,
}

#[derive(Serialize)]
pub struct Slot {
    start: String,
    pub time: String,
    pub busy: Vec<String>,
    /// The topic of the user's own meeting. Other people's topics stay private.
    booked: Option<String>,
}

/// The next working days, from tomorrow, in the machine's time zone.
pub fn availability(
    database: &Connection,
    session: &Session,
    participants: &[String],
) -> Result<Vec<Day>, Failure> {
    let day = |date: Date| {
        let slots = starts_on(date).map(|start| slot(database, session, participants, &start));
        Ok(Day {
            date: date.to_string(),
            weekday: date.strftime("%a").to_string(),
            label: date.strftime("%b %-d").to_string(),
            slots: slots.collect::<Result<_, _>>()?,
        })
    };
    working_days().map(day).collect()
}

/// Books the slot for everyone or for no one, and says in words when it is.
pub fn book(
    database: &Connection,
    session: &Session,
    participants: &[String],
    topic: &str,
    start: &str,
) -> Result<String, Failure> {
    let wanted = start.parse::<Timestamp>().ok();
    let offered =
        working_days().flat_map(starts_on).find(|offered| Some(offered.timestamp()) == wanted);
    let start = offered.ok_or_else(|| {
        Failure::new("slot_not_offered", format!("{start:?} is not one of the times on offer."))
    })?;
    let busy = slot(database, session, participants, &start)?.busy;
    if !busy.is_empty() {
        return Err(Failure::new(
            "slot_taken",
            format!("Not free at that time: {}.", busy.join(", ")),
        ));
    }
    for person in attendees(session, participants) {
        database.execute(
            "INSERT INTO attendance VALUES (?, ?, ?, ?)",
            params![session.tenant, start.timestamp().as_second(), person.to_lowercase(), topic],
        )?;
    }
    let end = &start + MINUTES.minutes();
    Ok(format!("{} to {}", start.strftime("%A, %B %-d, %H:%M"), end.strftime("%H:%M %Z")))
}

fn working_days() -> impl Iterator<Item = Date> {
    let from_tomorrow = ZonedDateTime::now().date().series(1.day()).skip(1);
    from_tomorrow
        .filter(|date| !matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday))
        .take(WORKING_DAYS)
}

fn starts_on(date: Date) -> impl Iterator<Item = ZonedDateTime> {
    let times =
        WORKING_HOURS.flat_map(move |hour| [0, MINUTES].map(|minute| date.at(hour, minute, 0, 0)));
    times.filter_map(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()).ok())
}

/// The user is in every meeting that they book, and only once.
fn attendees<'a>(
    session: &'a Session,
    participants: &'a [String],
) -> impl Iterator<Item = &'a String> {
    let others = participants
        .iter()
        .filter(|person| person.to_lowercase() != session.subject.to_lowercase());
    std::iter::once(&session.subject).chain(others)
}

fn slot(
    database: &Connection,
    session: &Session,
    participants: &[String],
    start: &ZonedDateTime,
) -> Result<Slot, Failure> {
    let mut query = database.prepare(
        "SELECT topic FROM attendance WHERE tenant = ? AND starts_at = ? AND person = ?",
    )?;
    let mut slot = Slot {
        start: start.strftime("%FT%T%:z").to_string(),
        time: start.strftime("%H:%M").to_string(),
        busy: Vec::new(),
        booked: None,
    };
    for person in attendees(session, participants) {
        let key = person.to_lowercase();
        let meeting = query
            .query_one(params![session.tenant, start.timestamp().as_second(), key], |row| {
                row.get(0)
            })
            .optional()?;
        let has_appointment =
            noise(&format!("{} {} {key}", start.date(), start.hour())) < CHANCE_OF_APPOINTMENT;
        if meeting.is_some() || has_appointment {
            slot.busy.push(person.clone());
        }
        if *person == session.subject {
            slot.booked = meeting;
        }
    }
    Ok(slot)
}
