//! The macro's arguments: a path, then `option = value` pairs.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, Lit, LitStr, Token, Visibility};
use treegen::front_end::Arity;
use treegen::{Lang, Options};

use crate::spelling::as_argument;

pub struct MacroArguments {
    pub path: LitStr,
    pub visibility: Visibility,
    pub module: Option<Ident>,
    pub options: Options,
}

/// An option's value as the command line would have it.
struct ArgumentValue {
    text: String,
    span: Span,
}

impl Parse for ArgumentValue {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let span = input.span();
        let text = if input.peek(Ident::peek_any) {
            let words = Punctuated::<Ident, Token![-]>::parse_separated_nonempty_with(input, Ident::parse_any)?;
            words.iter().map(|word| word.unraw().to_string()).collect::<Vec<_>>().join("-")
        } else {
            match input.parse() {
                Ok(Lit::Str(text)) => text.value(),
                Ok(Lit::Char(character)) => character.value().to_string(),
                Ok(Lit::Int(number)) => number.base10_digits().to_owned(),
                Ok(Lit::Float(number)) => number.base10_digits().to_owned(),
                _ => return Err(syn::Error::new(span, "expected a string, a number or a word")),
            }
        };
        Ok(Self { text, span })
    }
}

impl Parse for MacroArguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let path = input.parse().map_err(|error| {
            syn::Error::new(error.span(), "expected the path of a table, as in `include_tree!(\"ball.arff\")`")
        })?;
        let mut arguments = Self { path, visibility: Visibility::Inherited, module: None, options: Options::new() };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                arguments.parse_option(input)?;
            }
        }
        Ok(arguments)
    }
}

impl MacroArguments {
    fn parse_option(&mut self, input: ParseStream) -> syn::Result<()> {
        let key = Ident::parse_any(input)?;
        if key == "vis" || key == "visibility" {
            input.parse::<Token![=]>()?;
            self.visibility = if input.peek(LitStr) { input.parse::<LitStr>()?.parse()? } else { input.parse()? };
            return Ok(());
        }
        let spec = Options::spec(&key.to_string()).map_err(|error| syn::Error::new(key.span(), error))?;
        let values = if input.parse::<Option<Token![=]>>()?.is_none() {
            if !matches!(spec.arity, Arity::Switch | Arity::Optional) {
                return Err(syn::Error::new(
                    key.span(),
                    format!("`{key}` needs a value: `{key} = {}`", spec.placeholder),
                ));
            }
            vec![ArgumentValue { text: "true".to_owned(), span: key.span() }]
        } else if spec.arity == Arity::Many && input.peek(syn::token::Bracket) {
            let list;
            syn::bracketed!(list in input);
            list.parse_terminated(ArgumentValue::parse, Token![,])?.into_iter().collect()
        } else {
            vec![input.parse()?]
        };
        for ArgumentValue { text, span } in values {
            self.options
                .set(spec.name, &text)
                .map_err(|error| syn::Error::new(span, error.with_spelling(as_argument)))?;
            if self.options.lang_for("") != Lang::Rust {
                return Err(syn::Error::new(
                    span,
                    "a macro can only expand to Rust; `treegen-build` writes the other languages",
                ));
            }
            if spec.name == "name" {
                let mut module: Ident =
                    syn::parse_str(&text).map_err(|_| syn::Error::new(span, "this cannot be the name of a module"))?;
                module.set_span(span);
                self.module = Some(module);
            }
        }
        Ok(())
    }
}
