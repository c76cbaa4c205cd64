//! `Features`, the enums and their conversions.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Enum, Rust, count, doc, ident};
use crate::data::Attribute;
use crate::emit::text::comment;
use crate::options::Number;

/// rustc is slow to derive a comparison of more fields than this.
const MOST_FIELDS_COMPARED: usize = 1000;

impl Rust<'_> {
    pub(super) fn types(&self) -> TokenStream {
        let program = self.program;
        let (feature_count, label_count) = (count(program.fields.len()), count(program.class.label_count()));
        let (features, label, number) = (self.features(), enumeration(&self.label, program.class), self.number());
        let enums = self
            .enums
            .iter()
            .zip(&program.fields)
            .filter_map(|(labels, field)| Some(enumeration(labels.as_ref()?, field.attribute)));
        let missing = program.is_integer().then(|| {
            quote! {
                /// The value of a number that is missing.
                pub const MISSING: #number = #number::MIN;
            }
        });
        quote! {
            /// The number of fields in [`Features`].
            pub const FEATURE_COUNT: usize = #feature_count;
            /// The number of variants of [`Label`].
            pub const LABEL_COUNT: usize = #label_count;
            #missing
            #features
            #label
            #(#enums)*
            /// The error of parsing text that is none of an enum's labels.
            #[derive(Debug, Clone, Copy, PartialEq, Eq)]
            pub struct UnknownLabel;
            impl ::core::fmt::Display for UnknownLabel {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.write_str("unknown label")
                }
            }
            impl ::core::error::Error for UnknownLabel {}
        }
    }

    fn features(&self) -> TokenStream {
        let (program, number) = (self.program, self.number());
        let names: Vec<_> = self.fields.iter().map(|name| ident(name)).collect();
        let docs =
            program.fields.iter().zip(&self.fields).map(|(field, name)| field.remark(name).map(|remark| doc(&remark)));
        let (mut types, mut missing, mut from_row) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (field, labels)) in program.fields.iter().zip(&self.enums).enumerate() {
            let index = count(index);
            let labels = labels.as_ref().map(|labels| ident(&labels.name));
            types.push(labels.as_ref().map_or_else(|| quote!(#number), |labels| quote!(Option<#labels>)));
            missing.push(if labels.is_some() { quote!(None) } else { self.missing() });
            from_row.push(match (labels, field.exponent) {
                (Some(labels), _) => quote!(label_at(&#labels::ALL, row[#index])),
                (_, Some(0)) => quote!(rounded(row[#index])),
                (_, Some(exponent)) => {
                    let scale = Literal::f64_unsuffixed(crate::tree::power_of_ten(exponent));
                    quote!(rounded(row[#index] * #scale))
                }
                _ if program.number == Number::F32 => quote!(row[#index] as f32),
                _ => quote!(row[#index]),
            });
        }
        let summary = doc(match (program.has_numbers(), program.has_nominals(), program.is_integer()) {
            (false, ..) => "What the tree decides on. `None` is missing.",
            (_, false, false) => "What the tree decides on. NaN is missing.",
            (_, false, true) => "What the tree decides on. A number may be [`MISSING`].",
            (_, true, false) => "What the tree decides on. NaN and `None` are missing.",
            (_, true, true) => "What the tree decides on. A number may be [`MISSING`], and a label `None`.",
        });
        let compared = (names.len() <= MOST_FIELDS_COMPARED).then(|| quote!(, PartialEq));
        quote! {
            #summary
            #[derive(Debug, Clone, Copy #compared)]
            pub struct Features {
                #(#docs pub #names: #types,)*
            }
            impl Features {
                /// Every feature missing, to fill in.
                pub const MISSING: Self = Self { #(#names: #missing,)* };
                /// From values in field order: a number in the table's units, a label's index, or NaN.
                pub fn from_row(row: &[f64; FEATURE_COUNT]) -> Self {
                    Self { #(#names: #from_row,)* }
                }
            }
            impl Default for Features {
                fn default() -> Self {
                    Self::MISSING
                }
            }
        }
    }

    /// What `from_row` calls.
    pub(super) fn conversions(&self) -> TokenStream {
        let number = self.number();
        let label_at = self.program.has_nominals().then(|| {
            quote! {
                fn label_at<T: Copy>(labels: &[T], index: f64) -> Option<T> {
                    let whole = index as usize;
                    if whole as f64 == index { labels.get(whole).copied() } else { None }
                }
            }
        });
        let rounded = (self.program.is_integer() && self.program.has_numbers()).then(|| {
            quote! {
                /// The nearest integer, saturating short of [`MISSING`].
                fn rounded(value: f64) -> #number {
                    if value.is_nan() {
                        return MISSING;
                    }
                    let size = if value < 0.0 { -value } else { value };
                    let whole = size as #number;
                    let nearest = whole.saturating_add((size >= whole as f64 + 0.5) as #number);
                    if value < 0.0 { -nearest } else { nearest }
                }
            }
        });
        quote!(#label_at #rounded)
    }
}

fn enumeration(labels: &Enum, attribute: &Attribute) -> TokenStream {
    let (name, size) = (ident(&labels.name), count(labels.variants.len()));
    let variants: Vec<_> = labels.variants.iter().map(|variant| ident(variant)).collect();
    let texts = attribute.labels().unwrap_or_default();
    let summary = doc(&format!("The labels of `{}`.", comment(&attribute.name)));
    quote! {
        #summary
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum #name {
            #(#variants,)*
        }
        impl #name {
            /// Every label, by its index.
            pub const ALL: [Self; #size] = [#(Self::#variants),*];
            /// The label as the table spells it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    #(Self::#variants => #texts,)*
                }
            }
        }
        impl ::core::str::FromStr for #name {
            type Err = UnknownLabel;
            fn from_str(text: &str) -> Result<Self, UnknownLabel> {
                Self::ALL.iter().copied().find(|label| label.as_str() == text).ok_or(UnknownLabel)
            }
        }
    }
}
