//! `marionet.h`: cbindgen's output for the source with `abi`'s types spelt as C has them.

use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, SortKey, Style};
use heck::ToSnakeCase;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Type, parse_quote};

use crate::model::{Api, Module, split};

struct PlainTypes;

impl VisitMut for PlainTypes {
    fn visit_type_mut(&mut self, of: &mut Type) {
        visit_mut::visit_type_mut(self, of);
        let Some((name, inner)) = split(of) else { return };
        *of = match name.as_str() {
            "Flag" => parse_quote!(bool),
            "Text" => parse_quote!(*const c_char),
            "Code" => parse_quote!(#inner),
            "Options" | "List" => parse_quote!(*const #inner),
            "Out" | "Info" | "Room" => parse_quote!(*mut #inner),
            _ => return,
        };
    }
}

#[allow(clippy::field_reassign_with_default, reason = "several of the settings are nested")]
pub(crate) fn write(modules: &[Module], api: &Api) -> String {
    let mut source = String::new();
    for mut item in modules.iter().flat_map(|module| module.items.clone()) {
        PlainTypes.visit_item_mut(&mut item);
        source += &item.to_token_stream().to_string();
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("interface.rs");
    std::fs::write(&file, source.replace("unsafe (no_mangle)", "no_mangle")).unwrap();

    let mut config = Config::default();
    config.language = Language::C;
    config.header = Some(include_str!("preamble.h").trim_end().into());
    config.include_guard = Some("MARIONET_H".into());
    (config.no_includes, config.sys_includes) =
        (true, ["stdbool.h", "stddef.h", "stdint.h"].map(String::from).into());
    (config.cpp_compat, config.usize_is_size_t, config.line_length) = (true, true, 120);
    (config.style, config.documentation_style, config.sort_by) =
        (Style::Both, DocumentationStyle::C99, SortKey::None);
    config.enumeration.rename_variants = RenameRule::QualifiedScreamingSnakeCase;
    let names = api.enums.keys().chain(api.structs.keys());
    config.export.rename = names
        .map(|name| (name.clone(), format!("mn_{}", name.trim_end_matches("Handle").to_snake_case())))
        .collect();
    // No signature names it: it is the value of an entry's setting.
    config.export.include.push("Easing".into());

    let mut header = Vec::new();
    Builder::new().with_config(config).with_src(file).generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}
