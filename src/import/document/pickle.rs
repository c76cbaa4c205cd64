//! Pickles of protocols 2 to 5, and joblib's, which has the bytes of each array in between.
//!
//! Nothing is run or imported: a call becomes a record of its function's name and its arguments.

use rustc_hash::FxHashMap;

use super::{Bytes, Document, Item, ItemId, Part};
use crate::data::limits;
use crate::error::Result;
use crate::import::faults::{damaged, unfamiliar};
use crate::import::work_limit::WorkLimit;

/// joblib puts a whole pickle in place of an array of objects.
const MOST_PICKLES_WITHIN: usize = 4;

impl<'a> Document<'a> {
    pub fn from_pickle(bytes: &'a [u8], work_limit: &'a WorkLimit) -> Result<Self> {
        let mut document = Self::new(work_limit);
        document.root = Machine::run(&mut document, &mut Bytes(bytes), 0)?;
        Ok(document)
    }
}

struct Machine<'m, 'a> {
    document: &'m mut Document<'a>,
    bytes: &'m mut Bytes<'a>,
    level: usize,
    stack: Vec<ItemId>,
    marks: Vec<usize>,
    memo: FxHashMap<usize, ItemId>,
}

fn muddled() -> crate::error::Error {
    damaged("the pickle's instructions do not fit together")
}

fn array_of_state(state: Part) -> Result<Item<'static>> {
    let [_, _, dtype, is_by_column, data] = state.first()?;
    Ok(Item::Array { dtype: dtype.id, data: data.id, is_by_column: is_by_column.number()? != 0.0 })
}

impl<'m, 'a> Machine<'m, 'a> {
    fn run(document: &'m mut Document<'a>, bytes: &'m mut Bytes<'a>, level: usize) -> Result<ItemId> {
        let mut machine =
            Self { document, bytes, level, stack: Vec::new(), marks: Vec::new(), memo: FxHashMap::default() };
        loop {
            limits::MODEL_ITEMS.check(machine.stack.len() + machine.marks.len() + machine.memo.len())?;
            match machine.bytes.byte()? {
                b'.' => return machine.top(),
                opcode => machine.step(opcode)?,
            }
        }
    }

    /// A little-endian number of `width` bytes.
    fn unsigned(&mut self, width: usize) -> Result<usize> {
        Ok(self.bytes.take(width)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn counted(&mut self, width: usize) -> Result<&'a [u8]> {
        let length = self.unsigned(width)?;
        self.bytes.take(length)
    }

    fn line(&mut self) -> Result<String> {
        let length = memchr::memchr(b'\n', self.bytes.0).ok_or_else(muddled)?;
        Ok(String::from_utf8_lossy(&self.bytes.take(length + 1)?[..length]).into_owned())
    }

    fn top(&self) -> Result<ItemId> {
        self.stack.last().copied().ok_or_else(muddled)
    }

    fn pop<const N: usize>(&mut self) -> Result<[ItemId; N]> {
        let popped = *self.stack.last_chunk().ok_or_else(muddled)?;
        self.stack.truncate(self.stack.len() - N);
        Ok(popped)
    }

    fn pop_to_mark(&mut self) -> Result<Vec<ItemId>> {
        let mark = self.marks.pop().filter(|&mark| mark <= self.stack.len()).ok_or_else(muddled)?;
        Ok(self.stack.split_off(mark))
    }

    /// Adds to the list or map on top. Their other subclasses hold nothing that a model needs.
    fn extend(&mut self, added: &[ItemId]) -> Result<()> {
        let top = self.top()?;
        match &mut self.document.items[top] {
            Item::List(items) => items.extend(added),
            Item::Map(entries) => entries.extend(added.as_chunks::<2>().0),
            _ => {}
        }
        self.document.work_limit.spend(added.len())
    }

    fn step(&mut self, opcode: u8) -> Result<()> {
        match opcode {
            // PROTO and FRAME
            0x80 => drop(self.bytes.take(1)?),
            0x95 => drop(self.bytes.take(8)?),
            b'(' => self.marks.push(self.stack.len()),
            b'0' => drop(self.pop::<1>()?),
            b'1' => drop(self.pop_to_mark()?),
            b'2' => self.stack.push(self.top()?),
            // BINPUT, LONG_BINPUT and MEMOIZE
            b'q' | b'r' | 0x94 => {
                let key =
                    if opcode == 0x94 { self.memo.len() } else { self.unsigned(if opcode == b'q' { 1 } else { 4 })? };
                self.memo.insert(key, self.top()?);
            }
            // BINGET and LONG_BINGET
            b'h' | b'j' => {
                let key = self.unsigned(if opcode == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&key).ok_or_else(muddled)?);
            }
            // APPEND and SETITEM; then APPENDS, SETITEMS and ADDITEMS
            b'a' => self.pop::<1>().and_then(|added| self.extend(&added))?,
            b's' => self.pop::<2>().and_then(|added| self.extend(&added))?,
            b'e' | b'u' | 0x90 => self.pop_to_mark().and_then(|added| self.extend(&added))?,
            b'b' => self.build()?,
            _ => {
                let item = self.new_item(opcode)?;
                self.stack.push(self.document.add(item)?);
            }
        }
        Ok(())
    }

    fn new_item(&mut self, opcode: u8) -> Result<Item<'a>> {
        let text = |bytes| Item::Text(String::from_utf8_lossy(bytes));
        // A string of Python 2 may be text or the data of an array.
        let string = |bytes| str::from_utf8(bytes).map_or(Item::Bytes(bytes.into()), |text| Item::Text(text.into()));
        Ok(match opcode {
            b'N' => Item::Null,
            0x88 | 0x89 => Item::Bool(opcode == 0x88),
            b'K' => Item::Whole(self.unsigned(1)? as i64),
            b'M' => Item::Whole(self.unsigned(2)? as i64),
            b'J' => Item::Whole(i32::from_le_bytes(self.bytes.array()?).into()),
            // LONG1 and LONG4. Only the seeds of random generators are past 64 bits.
            0x8a | 0x8b => {
                let digits = self.counted(if opcode == 0x8a { 1 } else { 4 })?;
                let sign = digits.last().map_or(0, |&last| i64::from(last as i8) >> 7);
                Item::Whole(digits.iter().rev().fold(sign, |number, &byte| number << 8 | i64::from(byte)))
            }
            b'G' => Item::Float(f64::from_be_bytes(self.bytes.array()?)),
            b'U' => string(self.counted(1)?),
            b'T' => string(self.counted(4)?),
            0x8c => text(self.counted(1)?),
            b'X' => text(self.counted(4)?),
            0x8d => text(self.counted(8)?),
            b'C' => Item::Bytes(self.counted(1)?.into()),
            b'B' => Item::Bytes(self.counted(4)?.into()),
            0x8e | 0x96 => Item::Bytes(self.counted(8)?.into()),
            // Lists, tuples and sets
            b']' | b')' | 0x8f => Item::List(Vec::new()),
            b'l' | b't' | 0x91 => Item::List(self.pop_to_mark()?),
            0x85 => Item::List(self.pop::<1>()?.into()),
            0x86 => Item::List(self.pop::<2>()?.into()),
            0x87 => Item::List(self.pop::<3>()?.into()),
            b'}' => Item::Map(Vec::new()),
            // GLOBAL and STACK_GLOBAL
            b'c' => Item::Global(self.line()? + "." + &self.line()?),
            0x93 => {
                let [module, name] = self.pop()?.map(|id| self.document.part(id));
                Item::Global([module.text()?, ".", name.text()?].concat())
            }
            // REDUCE and NEWOBJ; then NEWOBJ_EX
            b'R' | 0x81 => self.pop().and_then(|[class, arguments]| self.call(class, arguments))?,
            0x92 => self.pop().and_then(|[class, arguments, _]| self.call(class, arguments))?,
            // Python 2 writes this for an integer past 32 bits.
            b'I' => Item::Whole(self.line()?.parse().map_err(|_| muddled())?),
            _ => return Err(unfamiliar(format!("the pickle has the instruction {opcode:#04x}"))),
        })
    }

    /// The few calls that stand for plain data become that data.
    fn call(&self, class: ItemId, arguments: ItemId) -> Result<Item<'a>> {
        let given = self.document.part(arguments);
        let object = Item::Object { class, arguments, state: None };
        let Item::Global(name) = &self.document.items[class] else { return Ok(object) };
        Ok(match name.as_str() {
            "numpy.core.multiarray.scalar" | "numpy._core.multiarray.scalar" => {
                let [dtype, data] = given.first()?;
                Item::Array { dtype: dtype.id, data: data.id, is_by_column: false }
            }
            "numpy.core.numeric._frombuffer" | "numpy._core.numeric._frombuffer" => {
                let [data, dtype, _, order] = given.first()?;
                Item::Array { dtype: dtype.id, data: data.id, is_by_column: order.as_text() != Some("C") }
            }
            "collections.OrderedDict" | "collections.defaultdict" => Item::Map(Vec::new()),
            // dill wraps types and arrays in calls of its own.
            "dill._dill._load_type" | "dill.dill._load_type" => {
                let [name] = given.first()?;
                Item::Global(format!("builtins.{}", name.text()?))
            }
            "dill._dill._create_array" | "dill.dill._create_array" => {
                let [_, _, state] = given.first()?;
                array_of_state(state)?
            }
            "_codecs.encode"
            | "builtins.bytearray"
            | "__builtin__.bytearray"
            | "builtins.bytes"
            | "__builtin__.bytes" => {
                Item::Bytes(match given.items()?.first().map(|&first| (first, first.bytes())) {
                    None => Vec::new().into(),
                    Some((first, Ok(bytes))) if first.as_text().is_none() => {
                        self.document.work_limit.spend(bytes.len()).map(|()| bytes.to_vec().into())?
                    }
                    // Protocol 2 has bytes as Latin-1 text.
                    Some((first, _)) => first.text()?.chars().map(|letter| letter as u8).collect(),
                })
            }
            _ => object,
        })
    }

    fn build(&mut self) -> Result<()> {
        let [state] = self.pop()?;
        let id = self.top()?;
        let built = match (self.document.part(id).class(), &self.document.items[id]) {
            (Some("numpy.core.multiarray._reconstruct" | "numpy._core.multiarray._reconstruct"), _) => {
                array_of_state(self.document.part(state))?
            }
            // scikit-learn once had a copy of joblib inside it.
            (Some(class), _) if class.ends_with("joblib.numpy_pickle.NumpyArrayWrapper") => self.inline_array(state)?,
            (_, &Item::Object { class, arguments, .. }) => Item::Object { class, arguments, state: Some(state) },
            // An `OrderedDict` may have attributes beside its entries.
            (_, Item::Map(_)) => return Ok(()),
            _ => return Err(muddled()),
        };
        self.document.items[id] = built;
        Ok(())
    }

    fn inline_array(&mut self, state: ItemId) -> Result<Item<'a>> {
        let state = self.document.part(state);
        let dtype = state.get("dtype")?.id;
        let element = state.get("dtype")?.element()?;
        if element.kind == 'O' {
            if self.level == MOST_PICKLES_WITHIN {
                return Err(damaged("it is nested too deeply"));
            }
            let array = Machine::run(self.document, self.bytes, self.level + 1)?;
            let Item::Array { dtype, data, is_by_column } = self.document.items[array] else { return Err(muddled()) };
            return Ok(Item::Array { dtype, data, is_by_column });
        }
        let length = state.get("shape")?.indices()?.into_iter().fold(element.size, usize::saturating_mul);
        let is_by_column = state.get("order")?.text()? == "F";
        if state.find("numpy_array_alignment_bytes")?.is_some() {
            self.counted(1)?;
        }
        let data = self.document.add(Item::Bytes(self.bytes.take(length)?.into()))?;
        Ok(Item::Array { dtype, data, is_by_column })
    }
}
