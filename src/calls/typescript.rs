//! Holds the JavaScript types of the page and of the package to the Rust types that they are made from.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use super::{Envelope, Request};
use crate::json::{self, package};
use crate::review;

const UPDATE: &str = "UPDATE_TYPES=1 cargo test --lib typescript";

/// By name, for the types that are visited and all those in them.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_none() {
            return;
        }
        let (name, declaration) =
            (T::ident(&config), format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config)));
        match self.0.insert(name.clone(), declaration.clone()) {
            Some(other) => assert_eq!(other, declaration, "two types are named {name}"),
            None => T::visit_dependencies(self),
        }
    }
}

fn check<Roots: TS + 'static>(file: &str) {
    let mut declarations = Declarations::default();
    Roots::visit_generics(&mut declarations);
    let text = declarations.0.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    let text = format!("// Made from the Rust types by `{UPDATE}`.\n\n{text}");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    // A published crate lacks the package's folder.
    if path.parent().is_some_and(Path::exists) {
        let kept = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert!(kept == text, "{file} is out of date: run `{UPDATE}`");
    }
}

#[test]
fn the_page_has_the_types_of_its_calls() {
    check::<(Request, Envelope)>("src/web/assets/calls/json.d.ts");
}

#[test]
fn the_package_has_the_types_of_its_data() {
    use package::*;
    check::<(
        (json::Analysis, json::Tinue, review::Json, Progress, Variation),
        (Setup, Rules, Piece, crate::board::Reserve, MoveParts),
        (ReadOptions, SearchOptions, TinueOptions, ReviewOptions),
    )>("wasm/js/json.d.ts");
}
