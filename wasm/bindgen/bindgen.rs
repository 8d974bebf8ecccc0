//! Writes a module's JavaScript glue. As a member of the workspace, it always has the module's own
//! version of wasm-bindgen, and nothing need be installed.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bindgen MODULE FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .web(true)?
        .typescript(true)
        // Checks the types of arguments.
        .debug(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
