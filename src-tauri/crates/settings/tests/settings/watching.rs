use std::{
    fs,
    path::Path,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use vitrine_settings::Watcher;

use crate::support::*;

const PATIENCE: Duration = Duration::from_secs(20);

/// Reports what `observed` holds at each change.
fn watch(scratch: &Scratch, also: Option<&Path>, observed: &Path) -> (Watcher, Receiver<String>) {
    let (sender, changes) = mpsc::channel();
    let observed = observed.to_owned();
    let report = move || drop(sender.send(fs::read_to_string(&observed).unwrap_or_default()));
    (scratch.file.watch(also, report).unwrap(), changes)
}

#[track_caller]
fn await_text(changes: &Receiver<String>, text: &str) {
    while changes.recv_timeout(PATIENCE).unwrap() != text {}
}

#[test]
fn every_way_of_saving_is_noticed_until_the_watcher_is_dropped() {
    let scratch = Scratch::with("0");
    let (watcher, changes) = watch(&scratch, None, scratch.file.path());
    for text in ["renamed", "renamed again"] {
        fs::rename(scratch.write("temporary", text), scratch.file.path()).unwrap();
        await_text(&changes, text);
    }
    fs::remove_file(scratch.file.path()).unwrap();
    await_text(&changes, "");
    for text in ["created", "in place"] {
        scratch.write("settings.json", text);
        await_text(&changes, text);
    }
    drop(watcher);
    while changes.recv_timeout(PATIENCE).is_ok() {}
    assert_eq!(changes.recv_timeout(Duration::ZERO), Err(RecvTimeoutError::Disconnected));
}

#[test]
fn reads_and_other_files_are_ignored() {
    let scratch = Scratch::with("{}");
    let (_watcher, changes) = watch(&scratch, None, scratch.file.path());
    scratch.load();
    scratch.write("chats.db", "x");
    // A second watcher is the clock: by its second report, the first would have made one.
    let clock = Scratch::with("0");
    let (_clock_watcher, ticks) = watch(&clock, None, clock.file.path());
    for tick in ["1", "2"] {
        clock.write("settings.json", tick);
        await_text(&ticks, tick);
    }
    assert_eq!(changes.try_recv().ok(), None);
}

#[test]
fn the_policy_is_watched_even_while_its_folder_comes_and_goes() {
    let scratch = Scratch::with("{}");
    let policy = scratch.path("policies/mine.toml");
    let (_watcher, changes) = watch(&scratch, Some(&policy), &policy);
    for _ in 0..2 {
        for text in ["created", "changed"] {
            scratch.write("policies/mine.toml", text);
            await_text(&changes, text);
        }
        fs::remove_dir_all(scratch.path("policies")).unwrap();
        await_text(&changes, "");
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_wherever_it_leads() {
    let scratch = Scratch::empty();
    let link_to = |name| {
        std::os::unix::fs::symlink(scratch.write(name, name), scratch.path("link")).unwrap();
        fs::rename(scratch.path("link"), scratch.file.path()).unwrap();
    };
    link_to("first/s.json");
    let (_watcher, changes) = watch(&scratch, None, scratch.file.path());
    scratch.write("first/s.json", "edited");
    await_text(&changes, "edited");
    link_to("second/s.json");
    await_text(&changes, "second/s.json");
    scratch.write("second/s.json", "edited there");
    await_text(&changes, "edited there");
}
