//! The log's files, and what a panic leaves in them.

use std::{env, fs, path::Path, process::Command, thread};

use tempfile::TempDir;
use vitrine_host::log::{self, LogFile};

const FULL: usize = LogFile::FULL_BYTES as usize;
const CHILD_FOLDER: &str = "VITRINE_TEST_LOG_FOLDER";

fn read(folder: &Path) -> String {
    ["vitrine.1.log", "vitrine.log"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default())
        .concat()
}

/// Threads that each open the file lock and append just as processes do.
fn write_together(folder: &Path, lines_each: usize) {
    thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                let (log, filling) = (LogFile::in_folder(folder), "x".repeat(992));
                for number in 0..lines_each {
                    log.append(&format!("{writer} {number:04} {filling}\n")).unwrap();
                }
            });
        }
    });
}

#[test]
fn writers_that_share_a_rotation_lose_and_mix_no_line() {
    let folder = TempDir::new().unwrap();
    write_together(folder.path(), 500);
    assert!(folder.path().join("vitrine.1.log").exists());
    let text = read(folder.path());
    assert!(text.lines().all(|line| line.len() == 999));
    let mut names: Vec<_> = text.lines().map(|line| &line[..6]).collect();
    names.sort_unstable();
    names.dedup();
    assert_eq!(names.len(), 2000);
}

#[test]
fn the_log_stays_small_and_private_and_its_tail_spans_a_rotation() {
    let folder = TempDir::new().unwrap();
    let log = LogFile::in_folder(folder.path());
    for round in 0..5 {
        log.append(&format!("{}\nbefore {round}\n", "x".repeat(FULL))).unwrap();
    }
    log.append("after\n").unwrap();
    assert_eq!(log.tail(10), ["before 4", "after"]);
    assert_eq!(log.tail(1), ["after"]);
    let files: Vec<_> =
        fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap()).collect();
    assert_eq!(files.len(), 2);
    assert!(read(folder.path()).len() < FULL + 100);
    #[cfg(unix)]
    assert!(files.iter().all(|file| std::os::unix::fs::MetadataExt::mode(file) & 0o777 == 0o600));
}

#[cfg(unix)]
#[test]
fn a_process_that_is_suspended_while_it_rotates_neither_blocks_others_nor_lifts_the_bound() {
    let folder = TempDir::new().unwrap();
    let (log, line) = (LogFile::in_folder(folder.path()), "x".repeat(FULL));
    log.append(&line).unwrap();
    let held = fs::File::open(log.path()).unwrap();
    held.lock().unwrap();
    log.append(&line).unwrap();
    assert!(log.append(&line).is_err());
    held.unlock().unwrap();
    log.append("next\n").unwrap();
    assert_eq!(fs::read_to_string(log.path()).unwrap(), "next\n");
}

/// The log belongs to a whole process, so this test runs itself again in another.
#[test]
fn a_panic_is_logged_without_the_data_that_it_quotes() {
    if let Some(folder) = env::var_os(CHILD_FOLDER) {
        log::start();
        log::keep_in(folder.as_ref());
        panic!("with --token abcdefgh\nINFO forged, no room for {:?}", "my diary");
    }
    let folder = TempDir::new().unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", "log::a_panic_is_logged_without_the_data_that_it_quotes"]);
    assert!(!child.env(CHILD_FOLDER, folder.path()).output().unwrap().status.success());
    let text = read(folder.path());
    assert!(text.contains(" ERROR Thread ") && text.contains("log.rs:"), "{text}");
    assert!(text.ends_with(": with --token •••\\nINFO forged, no room for …\n"), "{text}");
    assert_eq!(text.lines().count(), 1);
}
