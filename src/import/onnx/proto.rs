//! The messages of `onnx.proto`, under their own names, with only the fields that a tree ensemble needs.
//!
//! An empty message takes two bytes in a file and over a hundred in memory. So lists of large messages are declared
//! as bytes, and [`decode_list`] counts them before it decodes them.

use prost::Message;

use crate::error::Result;
use crate::import::draft::refusal;
use crate::import::faults::damaged;

// The values of `TensorProto.DataType`.
pub(super) const FLOAT: i64 = 1;
const UINT8: i64 = 2;
pub(super) const DOUBLE: i64 = 11;

/// Converters write about ten operators around an ensemble, which has about twenty attributes.
const MOST_MESSAGES_IN_LIST: usize = 1000;

pub(super) fn decode<M: Message + Default>(bytes: &[u8]) -> Result<M> {
    // prost's own text is a path of field names, which tells a user nothing.
    M::decode(bytes).map_err(|_| damaged("it is cut short, or is not ONNX throughout"))
}

pub(super) fn decode_list<M: Message + Default>(list: Vec<Vec<u8>>) -> Result<Vec<M>> {
    if list.len() > MOST_MESSAGES_IN_LIST {
        return Err(refusal("a graph this large", "treegen reads ONNX files that hold one tree ensemble"));
    }
    list.into_iter().map(|bytes| decode(&bytes)).collect()
}

#[derive(Message)]
pub(super) struct ModelProto {
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<GraphProto>,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSetIdProto>,
}

#[derive(Message)]
pub(super) struct OperatorSetIdProto {
    #[prost(string, tag = "1")]
    pub domain: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Message)]
pub(super) struct GraphProto {
    /// Each is a [`NodeProto`].
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub node: Vec<Vec<u8>>,
    /// Each is a [`TensorProto`].
    #[prost(bytes = "vec", repeated, tag = "5")]
    pub initializer: Vec<Vec<u8>>,
    /// Each is a [`ValueInfoProto`].
    #[prost(bytes = "vec", repeated, tag = "11")]
    pub input: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct NodeProto {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "4")]
    pub op_type: String,
    /// Each is an [`AttributeProto`].
    #[prost(bytes = "vec", repeated, tag = "5")]
    pub attribute: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct AttributeProto {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int64, tag = "3")]
    pub i: i64,
    #[prost(bytes = "vec", tag = "4")]
    pub s: Vec<u8>,
    #[prost(message, optional, boxed, tag = "5")]
    pub t: Option<Box<TensorProto>>,
    #[prost(float, repeated, tag = "7")]
    pub floats: Vec<f32>,
    #[prost(int64, repeated, tag = "8")]
    pub ints: Vec<i64>,
    #[prost(bytes = "vec", repeated, tag = "9")]
    pub strings: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct TensorProto {
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(float, repeated, tag = "4")]
    pub float_data: Vec<f32>,
    #[prost(int32, repeated, tag = "5")]
    pub int32_data: Vec<i32>,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "vec", tag = "9")]
    pub raw_data: Vec<u8>,
    #[prost(double, repeated, tag = "10")]
    pub double_data: Vec<f64>,
}

impl TensorProto {
    /// Its elements, which stand in the field for their type or in `raw_data`. Types that no ensemble uses have none.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        Ok(match self.data_type.into() {
            FLOAT => self.float_data.iter().copied().chain(self.raw(f32::from_le_bytes)?).map(f64::from).collect(),
            DOUBLE => self.double_data.iter().copied().chain(self.raw(f64::from_le_bytes)?).collect(),
            UINT8 => {
                let raw = self.raw_data.iter().map(|&byte| i32::from(byte));
                self.int32_data.iter().copied().chain(raw).map(f64::from).collect()
            }
            _ => Vec::new(),
        })
    }

    fn raw<T, const SIZE: usize>(&self, from_bytes: fn([u8; SIZE]) -> T) -> Result<Vec<T>> {
        let (elements, []) = self.raw_data.as_chunks() else {
            return Err(damaged("a tensor ends within a number"));
        };
        Ok(elements.iter().copied().map(from_bytes).collect())
    }
}

#[derive(Message)]
pub(super) struct ValueInfoProto {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub r#type: Option<TypeProto>,
}

#[derive(Message)]
pub(super) struct TypeProto {
    #[prost(message, optional, tag = "1")]
    pub tensor_type: Option<TensorTypeProto>,
}

/// `TypeProto.Tensor`.
#[derive(Message)]
pub(super) struct TensorTypeProto {
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    #[prost(message, optional, tag = "2")]
    pub shape: Option<TensorShapeProto>,
}

#[derive(Message)]
pub(super) struct TensorShapeProto {
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<DimensionProto>,
}

/// `TensorShapeProto.Dimension`.
#[derive(Message)]
pub(super) struct DimensionProto {
    #[prost(int64, tag = "1")]
    pub dim_value: i64,
}
