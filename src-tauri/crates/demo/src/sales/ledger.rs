//! The sample sales: two years of days, by region and product.

use std::iter::Sum;

use jiff::{ToSpan, civil::Date};
use serde::Serialize;

use super::scope::{Region, YEAR};
use crate::reply::with_commas;
use crate::sample::noise;

pub struct Product {
    pub name: &'static str,
    price: f64,
    daily_orders: f64,
    yearly_growth: f64,
}

const fn product(name: &'static str, price: f64, daily_orders: f64, yearly_growth: f64) -> Product {
    Product { name, price, daily_orders, yearly_growth }
}

pub const PRODUCTS: [Product; 5] = [
    product("Desks", 640.0, 14.0, 0.10),
    product("Chairs", 380.0, 20.0, 0.04),
    product("Lighting", 120.0, 27.0, 0.17),
    product("Storage", 260.0, 13.0, -0.11),
    product("Acoustics", 310.0, 6.0, 0.36),
];

const DEMAND_BY_MONTH: [f64; 12] =
    [0.82, 0.9, 1.02, 0.98, 1.04, 1.0, 0.86, 0.9, 1.16, 1.2, 1.32, 1.08];

/// Each region's share of last year's orders, and its growth since.
const MARKETS: [(Region, f64, f64); 4] = [
    (Region::NorthAmerica, 0.42, 0.02),
    (Region::Europe, 0.30, -0.03),
    (Region::AsiaPacific, 0.19, 0.19),
    (Region::LatinAmerica, 0.09, -0.13),
];

#[derive(Clone, Copy, Default, Serialize)]
pub struct Totals {
    /// Whole US dollars.
    pub revenue: i64,
    pub orders: i64,
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            revenue: sum.revenue + part.revenue,
            orders: sum.orders + part.orders,
        })
    }
}

/// Some days' sales, beside those of the same days a year earlier.
#[derive(Clone, Copy, Serialize)]
pub struct Comparison {
    pub current: Totals,
    pub previous: Totals,
}

impl Comparison {
    pub fn of(region: Region, products: &[Product], from: Date, to: Date) -> Self {
        Self {
            current: totals(region, products, from, to),
            previous: totals(region, products, from - 1.year(), to - 1.year()),
        }
    }

    pub fn total(parts: impl Iterator<Item = Self> + Clone) -> Self {
        Self {
            current: parts.clone().map(|part| part.current).sum(),
            previous: parts.map(|part| part.previous).sum(),
        }
    }

    /// For example `$12,400 (+3.1%)`.
    pub fn revenue_text(self) -> String {
        let growth = self.current.revenue as f64 / self.previous.revenue as f64 - 1.0;
        format!("${} ({:+.1}%)", with_commas(self.current.revenue), growth * 100.0)
    }
}

fn totals(region: Region, products: &[Product], from: Date, to: Date) -> Totals {
    let markets = MARKETS.iter().filter(|(market, ..)| region == Region::All || region == *market);
    let days = from.series(1.day()).take_while(|day| *day <= to);
    days.flat_map(|day| markets.clone().map(move |market| sold(day, *market, products))).sum()
}

fn sold(
    day: Date,
    (region, share, market_growth): (Region, f64, f64),
    products: &[Product],
) -> Totals {
    let daily_swing = noise(&format!("{region:?} {day}"));
    let demand = share * DEMAND_BY_MONTH[day.month() as usize - 1] * (0.6 + 0.8 * daily_swing);
    let years = f64::from(day.year() - (YEAR - 1));
    let sales = products.iter().map(|product| {
        let growth = 1.0 + (product.yearly_growth + market_growth) * years;
        let expected = product.daily_orders * demand * growth;
        Totals {
            revenue: (expected * product.price).round() as i64,
            orders: expected.round().max(1.0) as i64,
        }
    });
    sales.sum()
}
