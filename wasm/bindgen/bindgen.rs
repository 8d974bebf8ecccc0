//! Writes a module's JavaScript glue. As a member of the workspace, it always has the module's own
//! version of wasm-bindgen, and nothing need be installed.
//!
//! The package and the static site then each get the module without the code that only the other one calls.

use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

const MODULE: &str = "bindings_bg.wasm";
const PAGE_CALL: &str = "searcher_answerPage";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [built, package, site] = &arguments[..] else { bail!("usage: bindgen BUILT PACKAGE SITE") };
    for (module, name) in [("waystone_wasm.wasm", "bindings"), ("waystone_decoder.wasm", "decoder")] {
        Bindgen::new()
            .input_path(Path::new(built).join(module))
            .out_name(name)
            .web(true)?
            .typescript(true)
            // Checks the types of arguments.
            .debug(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(package)?;
    }
    let [package, site] = [package, site].map(|folder| Path::new(folder).join(MODULE));
    let is_for_site =
        |name: &str| name.starts_with("__") || ["memory", "searcher_new", PAGE_CALL].contains(&name);
    keep_exports(&package, &site, is_for_site)?;
    keep_exports(&package, &package, |name| name != PAGE_CALL)
}

fn keep_exports(from: &Path, to: &Path, is_kept: impl Fn(&str) -> bool) -> Result<()> {
    let mut module = walrus::ModuleConfig::new().generate_producers_section(false).parse_file(from)?;
    let unused: Vec<_> =
        module.exports.iter().filter(|export| !is_kept(&export.name)).map(|export| export.id()).collect();
    unused.into_iter().for_each(|export| module.exports.delete(export));
    walrus::passes::gc::run(&mut module);
    module.emit_wasm_file(to)
}
