//! `--serde`: the features read and written with the table's names, spellings and units.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Rust;
use super::declarations::ident;
use crate::emit::identifiers::Enum;
use crate::lower::Scalar;

impl Rust<'_> {
    /// What lets an enum use serde, and the attribute of each of its variants.
    pub(super) fn serde_attributes(&self, enumeration: &Enum) -> (Option<TokenStream>, Vec<Option<TokenStream>>) {
        let texts = enumeration.texts;
        let attribute = |(index, text): (usize, &String)| {
            let other = (enumeration.takes_any_name && index + 1 == texts.len()).then(|| quote!(, other));
            let aliases = enumeration.aliases.iter().filter(|alias| alias.1 == index).map(|(alias, _)| alias);
            self.has_serde.then(|| quote!(#[serde(rename = #text #(, alias = #aliases)* #other)]))
        };
        let derive = self.has_serde.then(|| quote!(#[derive(::serde::Serialize, ::serde::Deserialize)]));
        (derive, texts.iter().enumerate().map(attribute).collect())
    }

    /// A row as the table has it stands between serde and `Features`, so that missing is `None` and units are the table's.
    pub(super) fn serde_of_features(&self) -> TokenStream {
        let fields = &self.names.fields;
        let number = self.program.number;
        let names: Vec<_> = fields.iter().map(|field| ident(&field.name)).collect();
        let columns = self.program.feature_names();
        let types = |float: TokenStream| -> Vec<TokenStream> {
            let enums =
                fields.iter().map(|field| field.categories.as_ref().map(|enumeration| ident(&enumeration.name)));
            enums.map(|enumeration| enumeration.map_or(float.clone(), |enumeration| quote!(#enumeration))).collect()
        };
        let read_types = types(quote!(f64));
        let written_types = types(if number == Scalar::F32 { quote!(f32) } else { quote!(f64) });
        let read = fields.iter().zip(&names).map(|(field, name)| match field.categories {
            Some(_) => quote!(row.#name.map_or(f64::NAN, |category| category as u32 as f64)),
            None => quote!(row.#name.unwrap_or(f64::NAN)),
        });
        let written = self.program.fields.iter().zip(&names).map(|(field, name)| {
            let Some((exponent, _)) = field.unit else {
                if field.attribute.is_nominal() {
                    return quote!(self.#name);
                }
                return quote!(Some(self.#name).filter(|value| !value.is_nan()));
            };
            let power = Literal::f64_unsuffixed(crate::math::power_of_ten(exponent.abs()));
            let unscaled = if exponent < 0 { quote!(* #power) } else { quote!(/ #power) };
            quote!((self.#name != MISSING).then(|| f64::from(self.#name) #unscaled))
        });
        quote! {
            impl<'de> ::serde::Deserialize<'de> for Features {
                fn deserialize<__D: ::serde::Deserializer<'de>>(deserializer: __D) -> Result<Self, __D::Error> {
                    #[derive(::serde::Deserialize)]
                    #[serde(rename = "Features")]
                    struct __Row { #(#[serde(rename = #columns)] #names: Option<#read_types>,)* }
                    let row = <__Row as ::serde::Deserialize>::deserialize(deserializer)?;
                    Ok(Self::from_row(&[#(#read),*]))
                }
            }
            impl ::serde::Serialize for Features {
                fn serialize<__S: ::serde::Serializer>(&self, serializer: __S) -> Result<__S::Ok, __S::Error> {
                    #[derive(::serde::Serialize)]
                    #[serde(rename = "Features")]
                    struct __Row { #(#[serde(rename = #columns)] #names: Option<#written_types>,)* }
                    ::serde::Serialize::serialize(&__Row { #(#names: #written,)* }, serializer)
                }
            }
        }
    }
}
