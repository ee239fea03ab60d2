//! `vitrine audit`: the log, the oldest record first.

use std::{
    io::{BufWriter, Write, stdout},
    sync::Arc,
};

use serde_json::json;
use vitrine_host::store::Store;
use vitrine_settings::Paths;

use super::{Status, one_line};

const PAGE: u32 = 1000;

pub fn run(paths: &Paths, as_json: bool) -> anyhow::Result<Status> {
    let store = Store::open(&paths.data_dir, Arc::new(drop))?;
    let mut out = BufWriter::new(stdout().lock());
    let mut last = 0;
    while let records @ [.., latest] = store.read(|tx| tx.audit_after(last, PAGE))?.as_slice() {
        for record in records {
            let time = format!("{:.3}", jiff::Timestamp::from_millisecond(record.time)?);
            let mut fields = json!(record);
            if as_json {
                fields["time"] = time.into();
                writeln!(out, "{fields}")?;
                continue;
            }
            let detail = record.detail.as_object().filter(|detail| !detail.is_empty());
            let detail = detail.map(|_| record.detail.to_string()).unwrap_or_default();
            let kind = fields["kind"].as_str().unwrap_or_default();
            let line = format!(
                "{time}  {kind:10} {:15} {} {}  {detail}",
                record.outcome, record.server, record.subject
            );
            writeln!(out, "{}", one_line(line.trim_end()))?;
        }
        last = latest.id;
    }
    out.flush()?;
    Ok(Status::Well)
}
