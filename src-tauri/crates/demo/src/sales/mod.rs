//! The sales dashboard: a tool that opens a view, and an app-only tool for its drill-down.

mod ledger;
mod scope;

use std::cmp::Reverse;

use jiff::civil::Date;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::reply::{Failure, Reply, reply, with_commas};
use crate::spelling::{Choice, lenient};
use crate::{DemoServer, apps};
use ledger::{Comparison, PRODUCTS};
use scope::{Period, Region, YEAR, days_title};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnalyzeInput {
    /// The sales region to show.
    #[serde(default, deserialize_with = "lenient")]
    region: Region,
    /// The whole of 2026, or one of its quarters.
    #[serde(default, deserialize_with = "lenient")]
    period: Period,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BreakdownInput {
    /// The sales region.
    #[serde(default, deserialize_with = "lenient")]
    region: Region,
    /// The first day, such as 2026-03-01.
    from: String,
    /// The last day, such as 2026-03-31.
    to: String,
}

#[tool_router(router = sales_tools, vis = "pub(crate)")]
impl DemoServer {
    #[tool(
        title = "Analyze sales",
        description = "Chart sample sales for a region and period, compared with the year before.",
        annotations(read_only_hint = true, open_world_hint = false),
        meta = apps::SALES.tool_meta()
    )]
    fn analyze_sales(
        &self,
        Parameters(AnalyzeInput { region, period }): Parameters<AnalyzeInput>,
    ) -> Reply {
        // The view gets every region, so that its filter needs no call. The model gets the one asked for.
        let reports: Vec<_> =
            Region::ALL.iter().map(|region| Report::new(*region, period)).collect();
        let asked_for = reports.iter().filter(|report| report.region == region);
        let mut lines: Vec<_> = asked_for.map(|report| report.summary.clone()).collect();
        if region == Region::All {
            let markets = reports.iter().filter(|report| report.region != Region::All);
            lines.push(revenue_by("region", markets.map(|report| (&*report.title, report.sales))));
        }
        let dashboard = json!({
            "year": YEAR,
            "region": region,
            "period": period,
            "periodTitle": period.title(),
            "periods": Period::ALL,
            "reports": reports,
        });
        reply(&lines.join("\n"), &dashboard)
    }

    #[tool(
        name = "sales.breakdown",
        title = "Break sales down by product",
        description = "Revenue by product for a region and a range of days.",
        annotations(read_only_hint = true, open_world_hint = false),
        meta = apps::app_only()
    )]
    fn break_down_sales(&self, Parameters(input): Parameters<BreakdownInput>) -> Reply {
        let (from, to) = (day_of_sample_year(&input.from)?, day_of_sample_year(&input.to)?);
        if from > to {
            return Err(Failure::new("invalid_argument", format!("{from} is after {to}.")));
        }
        let mut products: Vec<_> = PRODUCTS
            .chunks(1)
            .map(|only| ProductSales {
                product: only[0].name,
                sales: Comparison::of(input.region, only, from, to),
            })
            .collect();
        products.sort_by_key(|row| Reverse(row.sales.current.revenue));
        let summary = format!(
            "{}, {}. {}",
            input.region.title(),
            days_title(from, to),
            revenue_by("product", products.iter().map(|row| (row.product, row.sales)))
        );
        reply(&summary, &json!({ "products": products, "summary": summary }))
    }
}

#[derive(Serialize)]
struct ProductSales {
    product: &'static str,
    #[serde(flatten)]
    sales: Comparison,
}

#[derive(Serialize)]
struct Column {
    label: String,
    title: String,
    from: String,
    to: String,
    #[serde(flatten)]
    sales: Comparison,
}

#[derive(Serialize)]
struct Report {
    region: Region,
    title: String,
    #[serde(flatten)]
    sales: Comparison,
    intervals: Vec<Column>,
    /// What the view tells the model when the user picks this region.
    summary: String,
}

impl Report {
    fn new(region: Region, period: Period) -> Self {
        let intervals: Vec<_> = period
            .intervals()
            .into_iter()
            .map(|interval| Column {
                label: interval.label,
                title: days_title(interval.from, interval.to),
                from: interval.from.to_string(),
                to: interval.to.to_string(),
                sales: Comparison::of(region, &PRODUCTS, interval.from, interval.to),
            })
            .collect();
        let sales = Comparison::total(intervals.iter().map(|column| column.sales));
        let unit = if matches!(period, Period::Year) { "month" } else { "week" };
        let summary = format!(
            "Sales for {}, {}: revenue {} from {} orders. Sample data; changes are on {}.\n{}",
            region.title(),
            period.title(),
            sales.revenue_text(),
            with_commas(sales.current.orders),
            YEAR - 1,
            revenue_by(unit, intervals.iter().map(|column| (&*column.label, column.sales))),
        );
        Self { region, title: region.title(), sales, intervals, summary }
    }
}

fn revenue_by<'a>(kind: &str, rows: impl Iterator<Item = (&'a str, Comparison)>) -> String {
    let rows: Vec<_> =
        rows.map(|(name, sales)| format!("{name} {}", sales.revenue_text())).collect();
    format!("By {kind}: {}.", rows.join(", "))
}

fn day_of_sample_year(text: &str) -> Result<Date, Failure> {
    let day = text.parse::<Date>().ok().filter(|day| day.year() == YEAR);
    day.ok_or_else(|| {
        Failure::new(
            "invalid_argument",
            format!("{text:?} is not a day of {YEAR}, such as {YEAR}-03-01."),
        )
    })
}
