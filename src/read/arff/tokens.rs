//! ARFF's words, quotations, braces and comments.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::read::Source;
use crate::read::cells::short_decimal;

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(Cow<'a, str>),
    Open,
    Close,
    /// The end of the line, or of the text. It stays the next token until `next_line`.
    End,
}

impl Token<'_> {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(text) => Some(text),
            Self::Quoted(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a Source,
    text: &'a str,
    /// The bytes of the last token.
    start: usize,
    at: usize,
}

#[inline]
fn is_separator(byte: u8) -> bool {
    byte == b',' || (byte <= b' ' && byte != b'\n' && byte != b'\r')
}

#[inline]
fn ends_word(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b',' | b'%' | b'{' | b'}' | b'\'' | b'"')
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Source, span: Range<usize>) -> Self {
        Self { source, text: &source.text[..span.end], start: span.start, at: span.start }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn token_start(&self) -> usize {
        self.start
    }

    /// Points an error at the last token.
    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        self.source.locate(error, self.start..self.at)
    }

    /// The first byte of the next token, with a line feed for the end of the line.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        let bytes = self.text.as_bytes();
        loop {
            match bytes.get(self.at) {
                Some(&byte) if is_separator(byte) => self.at += 1,
                None | Some(b'%' | b'\r') => return b'\n',
                Some(&byte) => return byte,
            }
        }
    }

    /// Moves past empty lines and comments to the next token, if there is one.
    #[inline]
    pub fn next_line(&mut self) -> bool {
        while self.peek() == b'\n' {
            let Some(end) = memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[self.at..]) else {
                return false;
            };
            self.at += end + 1;
        }
        true
    }

    /// Takes the next token if it is a plain decimal number, as nearly every numeric cell is.
    #[inline]
    pub fn short_decimal(&mut self) -> Option<f64> {
        self.peek();
        let rest = &self.text.as_bytes()[self.at..];
        let (value, length) = short_decimal(rest)?;
        rest.get(length).is_none_or(|&byte| byte == b',' || byte <= b' ').then(|| {
            self.at += length;
            value
        })
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token<'a>> {
        let token = self.next_undecoded()?;
        self.source.check_decoded(self.start..self.at)?;
        Ok(token)
    }

    /// The next token, even if some of its bytes did not decode.
    #[inline]
    pub fn next_undecoded(&mut self) -> Result<Token<'a>> {
        let first = self.peek();
        self.start = self.at;
        let token = match first {
            b'\n' => return Ok(Token::End),
            b'{' | b'}' => {
                self.at += 1;
                return Ok(if first == b'{' { Token::Open } else { Token::Close });
            }
            b'\'' | b'"' => Token::Quoted(self.quotation(first)?),
            _ => {
                let rest = &self.text.as_bytes()[self.at..];
                self.at += rest.iter().position(|&byte| ends_word(byte)).unwrap_or(rest.len());
                Token::Word(&self.text[self.start..self.at])
            }
        };
        Ok(token)
    }

    fn quotation(&mut self, mark: u8) -> Result<Cow<'a, str>> {
        let bytes = self.text.as_bytes();
        let mut has_escapes = false;
        loop {
            self.at += 1;
            match bytes.get(self.at) {
                None | Some(b'\n' | b'\r') => {
                    let error = Error::data("this quotation never closes");
                    return Err(self.locate(
                        error.help("close it on the same line; a quote mark inside a value needs a `\\` before it"),
                    ));
                }
                Some(b'\\') if !matches!(bytes.get(self.at + 1), None | Some(b'\n' | b'\r')) => {
                    has_escapes = true;
                    self.at += 1;
                }
                Some(&byte) if byte == mark => break,
                Some(_) => {}
            }
        }
        let inner = &self.text[self.start + 1..self.at];
        self.at += 1;
        Ok(if has_escapes { Cow::Owned(unescape(inner)) } else { Cow::Borrowed(inner) })
    }
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(match chars.next_if(|_| c == '\\') {
            None => c,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('v') => '\x0b',
            Some(first @ '0'..='7') => {
                let more = std::iter::from_fn(|| chars.next_if(|digit| digit.is_digit(8)));
                let more = more.take(if first <= '3' { 2 } else { 1 });
                char::from(more.fold(first as u8 - b'0', |code, digit| code * 8 + (digit as u8 - b'0')))
            }
            Some(other) => other,
        });
    }
    plain
}
