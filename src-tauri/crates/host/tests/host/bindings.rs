//! The shell's TypeScript is generated from the host's types. `UPDATE_BINDINGS=1` writes it anew.

use std::{collections::BTreeMap, fs};

use ts_rs::{Config, TS, TypeVisitor};
use vitrine_host::api::{Command, DesktopCommand, Event, Problem, Replies, WindowCommand};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../frontend/src/host/bindings.ts");

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        match self.1.insert(T::ident(&self.0), declaration.clone()) {
            None => T::visit_dependencies(self),
            Some(earlier) => assert_eq!(earlier, declaration, "two types have one name"),
        }
    }
}

#[test]
fn the_shell_has_the_hosts_types() {
    let mut declarations = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    declarations.visit::<Command>();
    declarations.visit::<Replies>();
    declarations.visit::<Event>();
    declarations.visit::<Problem>();
    declarations.visit::<WindowCommand>();
    declarations.visit::<DesktopCommand>();
    let header = "// Generated from src-tauri/crates/host/src/api by `UPDATE_BINDINGS=1 cargo test --workspace --test host bindings`.\n";
    let expected = [header.to_owned()].into_iter().chain(declarations.1.into_values());
    let expected = expected.collect::<Vec<_>>().join("\n");
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(FILE, &expected).unwrap();
    }
    assert!(
        fs::read_to_string(FILE).unwrap() == expected,
        "bindings.ts is outdated: see its first line"
    );
}
