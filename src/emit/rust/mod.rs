//! Rust: `no_std`, no `unsafe`, and fit for a module or `include!`.
//!
//! Declarations are built with `quote`. The nested tests and the arrays are written as text,
//! because tokens have no place for a leaf's `//` remark and `syn` is slow on thousands of nodes.

mod extras;
mod tree;
mod types;
mod walk;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use rayon::prelude::*;

use super::names::{Case, Names};
use super::program::{Array, Element, Program};
use super::{literals, reserved, text};
use crate::data::Attribute;

struct Rust<'a> {
    program: &'a Program<'a>,
    label: Enum,
    fields: Vec<String>,
    /// For each nominal feature.
    enums: Vec<Option<Enum>>,
}

struct Enum {
    name: String,
    variants: Vec<String>,
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

fn count(count: usize) -> Literal {
    Literal::usize_unsuffixed(count)
}

fn doc(text: &str) -> TokenStream {
    let text = format!(" {text}");
    quote!(#[doc = #text])
}

fn type_name(element: Element) -> &'static str {
    ["u8", "u16", "u32", "i8", "i16", "i32", "f32", "f64"][element as usize]
}

pub(super) fn write(program: &Program) -> String {
    let rust = Rust::new(program);
    let (bodies, arrays): (Vec<_>, Vec<_>) = rayon::join(
        || tree::functions(&rust),
        || program.arrays().collect::<Vec<_>>().into_par_iter().map(|array| rust.array(array)).collect(),
    );
    let mut bodies = bodies.into_iter();
    let mut items: Vec<String> = bodies.next().into_iter().collect();
    items.extend(print(rust.public_functions()));
    items.extend(print(rust.types()));
    items.extend(bodies);
    items.extend(print(rust.private_functions()));
    items.push(arrays.concat());

    let header: String = program.header.iter().map(|line| format!("// {line}\n")).collect();
    // One module keeps the helpers private under `include!`, and carries the attributes once.
    let opening = "\n#[allow(unused_imports)]\npub use generated::*;\n\n#[rustfmt::skip]\n#[allow(dead_code, \
                   missing_docs, clippy::all, clippy::pedantic, clippy::nursery)]\nmod generated {\n";
    [&header, opening, &items.join("\n"), "}\n"].concat()
}

/// Each item as text, one level in.
fn print(tokens: TokenStream) -> Vec<String> {
    let file: syn::File = syn::parse2(tokens).expect("the back end writes valid Rust");
    let print = |item| {
        let mut file: syn::File = syn::parse_quote!();
        file.items.push(item);
        let (mut printed, mut after_item) = (String::new(), false);
        for line in prettyplease::unparse(&file).lines() {
            printed.extend([if after_item && line.starts_with("    ///") { "\n    " } else { "    " }, line, "\n"]);
            after_item = matches!(line, "    }" | "    };" | "    ];")
                || line.starts_with("    pub const ") && line.ends_with(';');
        }
        printed
    };
    file.items.into_iter().map(print).collect()
}

impl<'a> Rust<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        let enum_of = |name: String, attribute: &Attribute| {
            let mut variants = Names::new(Case::UpperCamel, "Self");
            // A label such as `A.L.L` must not hide the constant `ALL`.
            let mut variant = |label: &String| {
                Some(variants.add(label)).filter(|name| name != "ALL").unwrap_or_else(|| variants.add("all label"))
            };
            Enum { name, variants: attribute.labels().unwrap_or_default().iter().map(&mut variant).collect() }
        };
        let (mut fields, mut types) =
            (Names::new(Case::Snake, reserved::RUST_FIELDS), Names::new(Case::UpperCamel, reserved::RUST_TYPES));
        let attributes = || program.fields.iter().map(|field| field.attribute);
        Self {
            program,
            label: enum_of("Label".to_owned(), program.class),
            fields: program
                .fields
                .iter()
                .map(|field| fields.add_between("", &field.attribute.name, &field.unit_suffix(), &[]))
                .collect(),
            enums: attributes()
                .map(|attribute| attribute.is_nominal().then(|| enum_of(types.add(&attribute.name), attribute)))
                .collect(),
        }
    }

    fn number(&self) -> Ident {
        ident(type_name(self.program.number.into()))
    }

    fn missing(&self) -> TokenStream {
        let number = self.number();
        if self.program.is_integer() { quote!(MISSING) } else { quote!(#number::NAN) }
    }

    fn is_missing(&self, value: TokenStream) -> TokenStream {
        if self.program.is_integer() { quote!(#value == MISSING) } else { quote!(#value.is_nan()) }
    }

    /// The lines of `classify`'s documentation.
    fn classify_doc(&self) -> [String; 3] {
        [
            format!("Predicts `{}`.", text::comment(&self.program.class.name)),
            String::new(),
            self.program.missing_rule().to_owned(),
        ]
    }

    /// A `static`, since an unoptimised build copies a `const` array at each use.
    fn array(&self, array: &Array) -> String {
        let missing = match (array.nan_is_largest, self.program.is_integer()) {
            (true, _) => format!("{}::MAX", type_name(array.element)),
            (false, true) => "MISSING".to_owned(),
            (false, false) => format!("{}::NAN", type_name(array.element)),
        };
        let (name, element, items) =
            (array.name, type_name(array.element), literals::items(array, "    ", "", &missing));
        format!("    /// {}\n    static {name}: [{element}; {}] = [{items}];\n", array.doc, array.values.len())
    }
}
