//! `Features`, the enums, their conversions and the constants.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::Rust;
use super::syntax::scalar_name;
use crate::emit::identifiers::Enum;
use crate::emit::syntax::Syntax;
use crate::emit::text::comment;
use crate::lower::{Constant, Routine};

/// With more fields or variants than this, what rustc derives for them takes it seconds and gigabytes.
const MOST_DERIVED: usize = 1000;

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

fn doc(text: &str) -> TokenStream {
    let text = format!(" {text}");
    quote!(#[doc = #text])
}

/// Each item as text, one level in.
fn print(tokens: TokenStream) -> impl Iterator<Item = String> {
    let file: syn::File = syn::parse2(tokens).expect("the back end writes valid Rust");
    file.items.into_iter().map(|item| {
        let mut file: syn::File = syn::parse_quote!();
        file.items.push(item);
        textwrap::indent(&prettyplease::unparse(&file), "    ")
    })
}

impl Rust<'_> {
    pub(super) fn declarations(&self) -> Vec<String> {
        let program = self.program;
        let number = ident(scalar_name(self.program.number));
        let is_full = !program.is_minimal;
        let self_test = program.has(Routine::SelfTest).then(|| {
            quote! {
                /// Checks the code against the model's answers. The error is the first row that differs, from 1.
                pub fn self_test() -> Result<(), usize> {
                    match first_failure() {
                        0 => Ok(()),
                        row => Err(row),
                    }
                }
            }
        });
        let counts = program.constants.iter().filter_map(|&(constant, value)| {
            let doc = doc(constant.public_doc()?);
            let name = ident(&self.constant(constant));
            let value = Literal::usize_unsuffixed(value);
            Some(quote!(#doc pub const #name: usize = #value;))
        });
        let columns = program.fields.iter().map(|field| &field.attribute.name);
        let feature_names = is_full.then(|| {
            quote! {
                /// The table's name for each feature, in field order.
                pub const FEATURE_NAMES: [&str; FEATURE_COUNT] = [#(#columns),*];
            }
        });
        let missing = (!program.number.is_float()).then(|| {
            quote! {
                /// The value of a number that is missing.
                pub const MISSING: #number = #number::MIN;
            }
        });
        let unknown_label = (is_full && self.names.enums().next().is_some()).then(|| {
            quote! {
                /// The error of parsing text that is none of an enum's values.
                #[derive(Debug, Clone, Copy, PartialEq, Eq)]
                pub struct UnknownLabel;
                impl ::core::fmt::Display for UnknownLabel {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.write_str("unknown label")
                    }
                }
                impl ::core::error::Error for UnknownLabel {}
            }
        });
        let features = self.features();
        let enums = self.names.enums().map(|enumeration| self.enumeration(enumeration));
        let serde = self.has_serde.then(|| self.serde_of_features());
        print(quote!(#self_test #(#counts)* #feature_names #missing #features #serde #(#enums)* #unknown_label))
            .collect()
    }

    pub(super) fn private_constants(&self) -> String {
        let line = |&(constant, value): &(Constant, usize)| {
            format!("    const {}: usize = {value};\n", self.constant(constant))
        };
        self.program.constants.iter().filter(|(constant, _)| constant.public_doc().is_none()).map(line).collect()
    }

    fn features(&self) -> TokenStream {
        let program = self.program;
        let fields = &self.names.fields;
        let number = ident(scalar_name(self.program.number));
        let names: Vec<_> = fields.iter().map(|field| ident(&field.name)).collect();
        let docs = fields.iter().map(|field| doc(&field.doc));
        let enums = || fields.iter().map(|field| field.categories.as_ref().map(|enumeration| ident(&enumeration.name)));
        let types = enums()
            .map(|enumeration| enumeration.map_or_else(|| quote!(#number), |enumeration| quote!(Option<#enumeration>)));
        let missing_number = if program.number.is_float() { quote!(#number::NAN) } else { quote!(MISSING) };
        let missing = enums().map(|enumeration| enumeration.map_or(missing_number.clone(), |_| quote!(None)));
        let summary = doc(match (program.has_numbers(), program.has_nominals(), program.number.is_float()) {
            (false, ..) => "What the model decides on. `None` is missing.",
            (_, false, true) => "What the model decides on. NaN is missing.",
            (_, false, false) => "What the model decides on. A number may be [`MISSING`].",
            (_, true, true) => "What the model decides on. NaN and `None` are missing.",
            (_, true, false) => "What the model decides on. A number may be [`MISSING`], and a category `None`.",
        });
        let compared = (names.len() <= MOST_DERIVED).then(|| quote!(, PartialEq));
        let defaults = (!program.is_minimal).then(|| {
            quote! {
                impl Features {
                    /// Every feature missing, to fill in.
                    pub const MISSING: Self = Self { #(#names: #missing,)* };
                }
                impl Default for Features {
                    fn default() -> Self {
                        Self::MISSING
                    }
                }
            }
        });
        quote! {
            #summary
            #[derive(Debug, Clone, Copy #compared)]
            pub struct Features {
                #(#docs pub #names: #types,)*
            }
            #defaults
        }
    }

    fn enumeration(&self, enumeration: &Enum) -> TokenStream {
        let name = ident(&enumeration.name);
        let size = Literal::usize_unsuffixed(enumeration.members.len());
        let summary = doc(&enumeration.doc);
        let members = &enumeration.members;
        let texts = enumeration.texts;
        let variants: Vec<_> = members.iter().map(|member| ident(member)).collect();
        let docs = texts.iter().map(|text| doc(&format!("`{}`", comment(text))));
        let is_large = variants.len() > MOST_DERIVED;
        let derived = (!is_large).then(|| quote!(Debug,));
        let debug = is_large.then(|| {
            quote! {
                impl ::core::fmt::Debug for #name {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        static VARIANTS: [&str; #size] = [#(#members),*];
                        f.write_str(VARIANTS[*self as usize])
                    }
                }
            }
        });
        let all = quote! {
            /// Every value, by its index.
            pub const ALL: [Self; #size] = [#(Self::#variants),*];
        };
        let text = if is_large {
            quote!(static TEXTS: [&str; #size] = [#(#texts),*]; TEXTS[self as usize])
        } else {
            quote!(match self { #(Self::#variants => #texts,)* })
        };
        let found = quote!(Self::ALL.iter().copied().find(|value| value.as_str() == text));
        let aliases = enumeration.aliases.iter().map(|(alias, index)| {
            let variant = &variants[*index];
            quote!(#alias => Some(Self::#variant),)
        });
        let found =
            if enumeration.aliases.is_empty() { found } else { quote!(match text { #(#aliases)* _ => #found }) };
        let parsed = match variants.last().filter(|_| enumeration.takes_any_name) {
            Some(other) => quote!(#found.or((!text.is_empty()).then_some(Self::#other)).ok_or(UnknownLabel)),
            None => quote!(#found.ok_or(UnknownLabel)),
        };
        let conversions = if !self.program.is_minimal {
            quote! {
                impl #name {
                    #all
                    /// The value as the table spells it.
                    pub const fn as_str(self) -> &'static str {
                        #text
                    }
                }
                impl ::core::fmt::Display for #name {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.pad(self.as_str())
                    }
                }
                impl ::core::str::FromStr for #name {
                    type Err = UnknownLabel;
                    fn from_str(text: &str) -> Result<Self, UnknownLabel> {
                        #parsed
                    }
                }
            }
        } else if enumeration.name == "Label" && self.program.looks_up_labels() {
            quote!(impl #name { #all })
        } else {
            quote!()
        };
        let (serde, renames) = self.serde_attributes(enumeration);
        quote! {
            #summary
            #[derive(#derived Clone, Copy, PartialEq, Eq, Hash)]
            #serde
            pub enum #name {
                #(#docs #renames #variants,)*
            }
            #conversions
            #debug
        }
    }
}
