//! The graph around the trees, which may only pass values on. The field numbers are those of `onnx.proto`.

use rustc_hash::FxHashMap;

use super::message::Message;
use crate::error::{Error, Result, quoted};
use crate::import::allowance::{as_index, damaged};
use crate::import::draft::refusal;

// The types of tensors.
const FLOAT: i64 = 1;
const UINT8: i64 = 2;
const DOUBLE: i64 = 11;

const MOST_OPERATORS: usize = 1000;

/// A node of the graph.
pub(super) struct Operator<'a> {
    pub name: &'a str,
    inputs: Vec<&'a str>,
    outputs: Vec<&'a str>,
    attributes: FxHashMap<&'a str, Message<'a>>,
}

fn tensor(tensor: Message) -> Result<Vec<f64>> {
    let whole = |integers: Vec<i64>| integers.into_iter().map(|number| number as f64);
    Ok(match tensor.integer(2)? {
        FLOAT => [tensor.floats(4)?, tensor.floats(9)?].concat(),
        DOUBLE => [tensor.doubles(10)?, tensor.doubles(9)?].concat(),
        UINT8 => whole(tensor.integers(5)?).chain(tensor.message(9)?.0.iter().map(|&byte| byte.into())).collect(),
        _ => Vec::new(),
    })
}

impl<'a> Operator<'a> {
    fn new(node: Message<'a>) -> Result<Self> {
        let attributes = node
            .messages(5)?
            .into_iter()
            .map(|attribute| Ok((attribute.text(1)?, attribute)))
            .collect::<Result<_>>()?;
        Ok(Self { name: node.text(4)?, inputs: node.texts(1)?, outputs: node.texts(2)?, attributes })
    }

    fn attribute(&self, name: &str) -> Message<'a> {
        self.attributes.get(name).copied().unwrap_or_default()
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>> {
        self.attributes.get(name).map(|attribute| attribute.integer(3)).transpose()
    }

    pub fn text(&self, name: &str) -> Result<&'a str> {
        self.attribute(name).text(4)
    }

    pub fn texts(&self, name: &str) -> Result<Vec<&'a str>> {
        self.attribute(name).texts(9)
    }

    pub fn integers(&self, name: &str) -> Result<Vec<i64>> {
        self.attribute(name).integers(8)
    }

    pub fn indices(&self, name: &str) -> Result<Vec<usize>> {
        self.integers(name)?.into_iter().map(|number| as_index(number as f64)).collect()
    }

    /// A list of floats, or a tensor under either of its names.
    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let plain = self.attribute(name);
        let twin = self.attribute(&format!("{name}_as_tensor"));
        Ok([plain.floats(7)?, tensor(plain.message(5)?)?, tensor(twin.message(5)?)?].concat())
    }
}

pub(super) struct Graph<'a> {
    pub producer: &'a str,
    pub ensemble: Operator<'a>,
    /// 0 if the input does not say.
    pub width: usize,
    pub is_double: bool,
    /// What the graph does to the ensemble's output.
    pub divisor: f64,
    pub is_exponentiated: bool,
}

impl<'a> Graph<'a> {
    pub fn new(model: Message<'a>) -> Result<Self> {
        for import in model.messages(8)? {
            if import.text(1)? == "ai.onnx.ml" && import.integer(2)? > 5 {
                return Err(refusal(
                    format!("version {} of ai.onnx.ml", import.integer(2)?),
                    "convert with a `target_opset` of 5 or less for it",
                ));
            }
        }
        let graph = model.message(7)?;
        let nodes = graph.messages(1)?;
        let constants = graph.messages(5)?;
        if nodes.len().max(constants.len()) > MOST_OPERATORS {
            return Err(refusal("a graph this large", "treegen reads ONNX files that hold one tree ensemble"));
        }
        let mut operators = nodes.into_iter().map(Operator::new).collect::<Result<Vec<_>>>()?;
        let place = operators.iter().position(|operator| operator.name.starts_with("TreeEnsemble"));
        let place = place.ok_or_else(|| {
            Error::data("this ONNX file holds no tree ensemble").help("treegen compiles only tree models")
        })?;
        let after = operators.split_off(place + 1);
        let ensemble = operators.pop().expect("it was found");
        let constants: FxHashMap<_, _> =
            constants.into_iter().map(|constant| Ok((constant.text(8)?, tensor(constant)?))).collect::<Result<_>>()?;
        let is_input = |input: &Message| input.text(1).is_ok_and(|name| !constants.contains_key(name));
        let inputs: Vec<_> = graph.messages(11)?.into_iter().filter(is_input).collect();
        let shape = inputs.first().ok_or_else(|| damaged("its graph has no input"))?.message(2)?.message(1)?;

        let mut is_double = shape.integer(1)? == DOUBLE;
        for operator in operators {
            match (operator.name, operator.integer("to")?) {
                ("Identity", _) => {}
                ("Cast", Some(FLOAT)) => is_double = false,
                _ => return Err(foreign(&operator)),
            }
        }
        let width = as_index(shape.message(2)?.messages(1)?.pop().unwrap_or_default().integer(1)?.max(0) as f64)?;
        let mut graph =
            Self { producer: model.text(2)?, ensemble, width, is_double, divisor: 1.0, is_exponentiated: false };
        graph.follow(after, &constants).map(|()| graph)
    }

    fn follow(&mut self, after: Vec<Operator<'a>>, constants: &FxHashMap<&str, Vec<f64>>) -> Result<()> {
        let is_classifier = self.ensemble.name == "TreeEnsembleClassifier";
        let mut labels: Vec<_> = self.ensemble.outputs.first().copied().filter(|_| is_classifier).into_iter().collect();
        for operator in after {
            let takes_labels = operator.inputs.first().is_some_and(|input| labels.contains(input));
            labels.extend(operator.outputs.first().filter(|_| takes_labels));
            let constant = operator.inputs.get(1).and_then(|name| constants.get(name)).map(Vec::as_slice);
            match (operator.name, constant) {
                ("Identity" | "ZipMap" | "Reshape", _) | ("Mul" | "Div", Some([1.0])) => {}
                ("Cast", _) if takes_labels || matches!(operator.integer("to")?, Some(FLOAT | DOUBLE)) => {}
                ("Div", Some(&[divisor])) if !is_classifier && !self.is_exponentiated && self.divisor == 1.0 => {
                    self.divisor = divisor
                }
                ("Exp", _) if !is_classifier && !self.is_exponentiated => self.is_exponentiated = true,
                _ => return Err(foreign(&operator)),
            }
        }
        Ok(())
    }
}

fn foreign(operator: &Operator) -> Error {
    refusal(
        format!("the ONNX operator {}", quoted(operator.name)),
        "convert the tree model alone, or give treegen the library's own file",
    )
}
