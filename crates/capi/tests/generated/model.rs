//! The interface, as read from its source.

use std::collections::BTreeMap;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, FnArg, GenericArgument, Item, PathArguments, Type};

/// One file of calls.
#[derive(Clone)]
pub(crate) struct Module {
    pub(crate) name: String,
    pub(crate) feature: Option<String>,
    pub(crate) is_script: bool,
    /// Its C types and exported functions.
    pub(crate) items: Vec<Item>,
}

/// The modules that the folder's `mod.rs` lists, in its order.
pub(crate) fn read(folder: &Path) -> Vec<Module> {
    let parse = |name: &str| {
        syn::parse_file(&std::fs::read_to_string(folder.join(format!("{name}.rs"))).unwrap()).unwrap().items
    };
    let has =
        |attributes: &[Attribute], name| attributes.iter().any(|attribute| attribute.path().is_ident(name));
    let listed = parse("mod").into_iter().filter_map(|item| match item {
        Item::Mod(module) if module.content.is_none() => Some(module),
        _ => None,
    });
    let modules = listed.map(|module| {
        let mut items = parse(&module.ident.to_string());
        items.retain(|item| match item {
            Item::Fn(function) => function.sig.abi.is_some(),
            Item::Struct(fields) => has(&fields.attrs, "repr"),
            Item::Enum(variants) => has(&variants.attrs, "repr"),
            _ => false,
        });
        let condition = module.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"));
        let feature = condition
            .map(|cfg| cfg.parse_args::<syn::MetaNameValue>().unwrap().value.to_token_stream().to_string());
        Module {
            name: module.ident.to_string(),
            feature,
            is_script: folder.parent().unwrap().ends_with("script"),
            items,
        }
    });
    modules.collect()
}

/// A parameter's or a field's type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// By its name in Rust.
    Number(String),
    Flag,
    Text,
    Handle,
    Enum(String),
    Struct(String),
    /// One of the pointers of `abi`, by name, and what it points to.
    Pointer(String, Box<Kind>),
    /// `void *`, or a callback.
    Opaque,
}

pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) kind: Kind,
}

pub(crate) struct Function {
    /// Without `mn_`.
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) feature: Option<String>,
    pub(crate) parameters: Vec<Field>,
}

#[derive(Default)]
pub(crate) struct Api {
    pub(crate) enums: BTreeMap<String, Vec<String>>,
    pub(crate) structs: BTreeMap<String, Vec<Field>>,
    /// Those that return a status. A function's place is its number.
    pub(crate) functions: Vec<Function>,
}

impl Api {
    pub(crate) fn new(modules: &[Module]) -> Self {
        let mut api = Self::default();
        for item in modules.iter().flat_map(|module| &module.items) {
            if let Item::Enum(item) = item {
                api.enums.insert(
                    item.ident.to_string(),
                    item.variants.iter().map(|variant| variant.ident.to_string()).collect(),
                );
            }
        }
        for (module, item) in
            modules.iter().flat_map(|module| module.items.iter().map(move |item| (module, item)))
        {
            match item {
                Item::Struct(item) => {
                    let fields = item.fields.iter().map(|field| api.field(&field.ident, &field.ty)).collect();
                    api.structs.insert(item.ident.to_string(), fields);
                }
                Item::Fn(item) if item.sig.output.to_token_stream().to_string().ends_with("Status") => {
                    let parameters = item.sig.inputs.iter().map(|input| match input {
                        FnArg::Typed(input) => api.field(&input.pat, &input.ty),
                        FnArg::Receiver(_) => unreachable!(),
                    });
                    let (name, folder) =
                        (item.sig.ident.to_string(), if module.is_script { "super" } else { "crate" });
                    let function = Function {
                        path: format!("{folder}::calls::{}::{name}", module.name),
                        name: name.trim_start_matches("mn_").into(),
                        feature: module.feature.clone(),
                        parameters: parameters.collect(),
                    };
                    api.functions.push(function);
                }
                _ => {}
            }
        }
        api
    }

    /// Whether it starts with its size.
    pub(crate) fn grows(&self, name: &str) -> bool {
        self.structs[name][0].name == "size"
    }

    /// Tells a script from a library of another version.
    pub(crate) fn fingerprint(&self) -> u32 {
        let kinds = |fields: &[Field]| {
            fields.iter().map(|field| format!("{}{:?}", field.name, field.kind)).collect::<String>()
        };
        let functions =
            self.functions.iter().map(|function| function.name.clone() + &kinds(&function.parameters));
        let text: String = functions.chain(self.structs.values().map(|fields| kinds(fields))).collect();
        (text + &format!("{:?}", self.enums))
            .bytes()
            .fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
            >> 2
    }

    fn field(&self, name: impl ToTokens, of: &Type) -> Field {
        Field { name: name.to_token_stream().to_string(), kind: self.kind(of) }
    }

    fn kind(&self, of: &Type) -> Kind {
        match split(of) {
            None => Kind::Opaque,
            Some((name, _)) if name == "Option" => Kind::Opaque,
            Some((name, Some(inner))) if name == "Code" => self.kind(&inner),
            Some((name, Some(inner))) => Kind::Pointer(name, Box::new(self.kind(&inner))),
            Some((name, None)) => match name.as_str() {
                "Flag" => Kind::Flag,
                "Text" => Kind::Text,
                _ if name.ends_with("Handle") => Kind::Handle,
                _ if self.enums.contains_key(&name) => Kind::Enum(name),
                _ if name.starts_with(char::is_lowercase) => Kind::Number(name),
                _ => Kind::Struct(name),
            },
        }
    }
}

/// A type's name and its argument.
pub(crate) fn split(of: &Type) -> Option<(String, Option<Type>)> {
    let Type::Path(path) = of else { return None };
    let last = path.path.segments.last()?;
    let inner = match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(GenericArgument::Type(inner)) => Some(inner.clone()),
            _ => None,
        },
        _ => None,
    };
    Some((last.ident.to_string(), inner))
}
