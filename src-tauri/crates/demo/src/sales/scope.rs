//! The regions and periods that a report can cover.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::{Date, date};
use schemars::JsonSchema;
use serde::Serialize;

use crate::spelling::Choice;

pub const YEAR: i16 = 2026;
const WEEKS_IN_QUARTER: usize = 13;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Region {
    #[default]
    All,
    #[serde(rename = "North America")]
    NorthAmerica,
    Europe,
    #[serde(rename = "Asia Pacific")]
    AsiaPacific,
    #[serde(rename = "Latin America")]
    LatinAmerica,
}

impl Choice for Region {
    const NOUN: &str = "region";
    const ALL: &[Self] =
        &[Self::All, Self::NorthAmerica, Self::Europe, Self::AsiaPacific, Self::LatinAmerica];

    fn synonyms(self) -> &'static [&'static str] {
        match self {
            Self::All => &["allregions", "global", "world", "worldwide", "total"],
            Self::NorthAmerica => &["na", "us", "usa", "unitedstates"],
            Self::Europe => &["eu", "emea"],
            Self::AsiaPacific => &["apac", "asia"],
            Self::LatinAmerica => &["latam", "southamerica"],
        }
    }
}

impl Region {
    pub fn title(self) -> String {
        match self {
            Self::All => "All regions".into(),
            _ => self.name(),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Period {
    #[default]
    Year,
    Q1,
    Q2,
    Q3,
    Q4,
}

impl Choice for Period {
    const NOUN: &str = "period";
    const ALL: &[Self] = &[Self::Year, Self::Q1, Self::Q2, Self::Q3, Self::Q4];

    fn synonyms(self) -> &'static [&'static str] {
        match self {
            Self::Year => &["all", "annual", "fullyear", "ytd"],
            Self::Q1 => &["firstquarter", "1stquarter", "quarter1"],
            Self::Q2 => &["secondquarter", "2ndquarter", "quarter2"],
            Self::Q3 => &["thirdquarter", "3rdquarter", "quarter3"],
            Self::Q4 => &["fourthquarter", "4thquarter", "quarter4", "lastquarter"],
        }
    }

    fn simplify(spelling: String) -> String {
        spelling.replace(&YEAR.to_string(), "").replace("fy", "")
    }
}

/// One column of the chart.
pub struct Interval {
    pub label: String,
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn title(self) -> String {
        match self {
            Self::Year => YEAR.to_string(),
            _ => format!("{} {YEAR}", self.name()),
        }
    }

    fn months(self) -> RangeInclusive<i8> {
        match self {
            Self::Year => 1..=12,
            Self::Q1 => 1..=3,
            Self::Q2 => 4..=6,
            Self::Q3 => 7..=9,
            Self::Q4 => 10..=12,
        }
    }

    /// The year's months, or a quarter's weeks; the last week ends with the quarter.
    pub fn intervals(self) -> Vec<Interval> {
        let first = date(YEAR, *self.months().start(), 1);
        let last = date(YEAR, *self.months().end(), 1).last_of_month();
        let (step, count, format) = match self {
            Self::Year => (1.month(), 12, "%b"),
            _ => (1.week(), WEEKS_IN_QUARTER, "%b %-d"),
        };
        let interval = |(index, from): (usize, Date)| Interval {
            label: from.strftime(format).to_string(),
            from,
            to: if index + 1 == count { last } else { from + step - 1.day() },
        };
        first.series(step).take(count).enumerate().map(interval).collect()
    }
}

pub fn days_title(from: Date, to: Date) -> String {
    if from.day() == 1 && to == from.last_of_month() {
        from.strftime("%B %Y").to_string()
    } else {
        format!("{} to {}", from.strftime("%b %-d"), to.strftime("%b %-d, %Y"))
    }
}
