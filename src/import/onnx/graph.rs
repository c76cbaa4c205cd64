//! The graph around the trees, which may only pass values on.

use rustc_hash::FxHashMap;

use super::proto::{
    AttributeProto, DOUBLE, FLOAT, ModelProto, NodeProto, TensorProto, ValueInfoProto, decode, decode_list,
};
use crate::error::{Error, Result, quoted};
use crate::import::draft::refusal;
use crate::import::faults::{as_index, damaged};

/// The newest version of the operator set `ai.onnx.ml` whose ensembles treegen knows.
const NEWEST_OPSET: i64 = 5;

/// A node of the graph. An attribute that it lacks reads as an empty one.
pub(super) struct GraphNode {
    pub op_type: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    attributes: FxHashMap<String, AttributeProto>,
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| damaged("a name is not UTF-8"))
}

impl GraphNode {
    fn new(node: NodeProto) -> Result<Self> {
        let attributes = decode_list::<AttributeProto>(node.attribute)?;
        let attributes = attributes.into_iter().map(|attribute| (attribute.name.clone(), attribute)).collect();
        Ok(Self { op_type: node.op_type, inputs: node.input, outputs: node.output, attributes })
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.attributes.get(name).map(|attribute| attribute.i)
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        self.attributes.get(name).map_or(Ok(""), |attribute| utf8(&attribute.s))
    }

    pub fn texts(&self, name: &str) -> Result<Vec<&str>> {
        let Some(attribute) = self.attributes.get(name) else { return Ok(Vec::new()) };
        attribute.strings.iter().map(|bytes| utf8(bytes)).collect()
    }

    pub fn integers(&self, name: &str) -> &[i64] {
        self.attributes.get(name).map_or(&[], |attribute| &attribute.ints)
    }

    pub fn indices(&self, name: &str) -> Result<Vec<usize>> {
        self.integers(name).iter().map(|&number| as_index(number as f64)).collect()
    }

    /// A list of floats, or a tensor under either of its names.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let mut numbers = Vec::new();
        for name in [name, &format!("{name}_as_tensor")] {
            let Some(attribute) = self.attributes.get(name) else { continue };
            numbers.extend(attribute.floats.iter().copied().map(f64::from));
            if let Some(tensor) = &attribute.t {
                numbers.extend(tensor.numbers()?);
            }
        }
        Ok(numbers)
    }
}

pub(super) struct Graph {
    pub producer: String,
    pub ensemble: GraphNode,
    /// 0 if the input does not say.
    pub width: usize,
    pub is_double: bool,
    /// What the graph does to the ensemble's output.
    pub divisor: f64,
    pub is_exponentiated: bool,
}

impl Graph {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let model: ModelProto = decode(bytes)?;
        for opset in &model.opset_import {
            if opset.domain == "ai.onnx.ml" && opset.version > NEWEST_OPSET {
                return Err(refusal(
                    format!("version {} of ai.onnx.ml", opset.version),
                    &format!("convert with a `target_opset` of {NEWEST_OPSET} or less for it"),
                ));
            }
        }
        let graph = model.graph.unwrap_or_default();
        let mut before = decode_list(graph.node)?.into_iter().map(GraphNode::new).collect::<Result<Vec<_>>>()?;
        let Some(place) = before.iter().position(|node| node.op_type.starts_with("TreeEnsemble")) else {
            return Err(Error::data("this ONNX file holds no tree ensemble").help("treegen compiles only tree models"));
        };
        let after = before.split_off(place + 1);
        let ensemble = before.pop().expect("it was found");

        let mut constants = FxHashMap::default();
        for tensor in decode_list::<TensorProto>(graph.initializer)? {
            constants.insert(tensor.name.clone(), tensor.numbers()?);
        }
        let inputs = decode_list::<ValueInfoProto>(graph.input)?;
        let Some(input) = inputs.into_iter().find(|input| !constants.contains_key(&input.name)) else {
            return Err(damaged("its graph has no input"));
        };
        let input_type = input.r#type.unwrap_or_default().tensor_type.unwrap_or_default();

        let mut is_double = i64::from(input_type.elem_type) == DOUBLE;
        for node in before {
            match (node.op_type.as_str(), node.integer("to")) {
                ("Identity", _) => {}
                ("Cast", Some(FLOAT)) => is_double = false,
                _ => return Err(foreign(&node)),
            }
        }
        let last_dimension = input_type.shape.unwrap_or_default().dim.pop().unwrap_or_default();
        let width = as_index(last_dimension.dim_value.max(0) as f64)?;
        let mut graph =
            Self { producer: model.producer_name, ensemble, width, is_double, divisor: 1.0, is_exponentiated: false };
        graph.follow(&after, &constants)?;
        Ok(graph)
    }

    fn follow(&mut self, after: &[GraphNode], constants: &FxHashMap<String, Vec<f64>>) -> Result<()> {
        let is_classifier = self.ensemble.op_type == "TreeEnsembleClassifier";
        // The names of the values that hold the predicted labels.
        let mut labels = Vec::new();
        if is_classifier {
            labels.extend(self.ensemble.outputs.first());
        }
        for node in after {
            let takes_labels = node.inputs.first().is_some_and(|input| labels.contains(&input));
            if takes_labels {
                labels.extend(node.outputs.first());
            }
            let constant = node.inputs.get(1).and_then(|name| constants.get(name)).map(Vec::as_slice);
            match (node.op_type.as_str(), constant) {
                ("Identity" | "ZipMap" | "Reshape", _) | ("Mul" | "Div", Some([1.0])) => {}
                ("Cast", _) if takes_labels || matches!(node.integer("to"), Some(FLOAT | DOUBLE)) => {}
                ("Div", Some(&[divisor])) if !is_classifier && !self.is_exponentiated && self.divisor == 1.0 => {
                    self.divisor = divisor
                }
                ("Exp", _) if !is_classifier && !self.is_exponentiated => self.is_exponentiated = true,
                _ => return Err(foreign(node)),
            }
        }
        Ok(())
    }
}

fn foreign(node: &GraphNode) -> Error {
    refusal(
        format!("the ONNX operator {}", quoted(&node.op_type)),
        "convert the tree model alone, or give treegen the library's own file",
    )
}
