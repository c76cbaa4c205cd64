//! How C spells statements and expressions.

use super::C;
use crate::emit::identifiers::{Enum, Identifiers};
use crate::emit::literals;
use crate::emit::printer::Printer;
use crate::emit::syntax::{Binds, Syntax, Text};
use crate::lower::{Arm, Binding, Constant, Function, Routine, Scalar, TableName, Type, Var};

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    ["int", "size_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "int8_t", "int16_t", "int32_t", "float", "double"]
        [scalar as usize]
}

/// Whether a number's literal is exact in any floating-point type, so that it needs no cast.
fn is_short_binary_fraction(value: f64) -> bool {
    value.is_nan() || ((value * 16.0).fract() == 0.0 && value.abs() < 1e5)
}

/// A cast makes a float's suffix needless, unless rounding to a double first would give another float.
fn digits_for_cast(literal: &str, value: f64) -> &str {
    match literal.strip_suffix('f') {
        Some(digits) if digits.parse().is_ok_and(|double: f64| f64::from(double as f32) == value) => digits,
        _ => literal,
    }
}

fn enum_cast(enumeration: &Enum, index: Text) -> Text {
    Text::new(Binds::Prefix, format!("({}){}", enumeration.name, index.within(Binds::Prefix)))
}

impl C<'_> {
    /// The type itself, or that of an array's items.
    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Scalar(scalar) | Type::Array(scalar, _) | Type::Matrix(scalar, ..) | Type::Slice(scalar) => {
                scalar_name(scalar).to_owned()
            }
            Type::Label | Type::Labels => format!("{}_label", self.p),
            Type::Features | Type::Rows => format!("{}_features", self.p),
            Type::Text => "const char *".to_owned(),
            Type::Nothing | Type::Cells => "void".to_owned(),
        }
    }

    /// What stands before the type of a public function.
    pub(super) fn public(&self) -> &'static str {
        if self.header_file.is_some() { "" } else { "static inline " }
    }

    /// In parentheses.
    pub(super) fn parameters(&self, function: &Function) -> String {
        let parameter = |var: &Var| match var.ty {
            Type::Scalar(scalar) => format!("{} {}", scalar_name(scalar), var.name),
            ty => format!("{}{} *{}", if var.is_written { "" } else { "const " }, self.type_name(ty), var.name),
        };
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        if parameters.is_empty() { "(void)".to_owned() } else { format!("({})", parameters.join(", ")) }
    }

    /// Its parameters as the arguments of another call, in parentheses.
    pub(super) fn arguments(&self, function: &Function) -> String {
        format!("({})", function.parameters.iter().map(|var| var.name).collect::<Vec<_>>().join(", "))
    }

    pub(super) fn prototype(&self, function: &Function) -> String {
        let parameters = self.parameters(function);
        let linkage = if function.routine.is_public() { self.public() } else { "static inline " };
        let space = if function.returns == Type::Text { "" } else { " " };
        format!("{linkage}{}{space}{}{parameters}", self.type_name(function.returns), self.routine(function.routine))
    }

    /// A number as an initialiser has it.
    pub(super) fn literal(&self, value: f64, scalar: Scalar) -> String {
        match scalar {
            _ if value.is_nan() => format!("{}_MISSING", self.up),
            _ if value.is_infinite() => format!("{}{}_ENDLESS", literals::sign(value), self.up),
            Scalar::Bool => literals::digits(value, Scalar::I32),
            Scalar::F32 => literals::digits(value, scalar) + "f",
            // -fsingle-precision-constant would cut a plain literal to a float. Where that matters, the file refuses the flag.
            Scalar::F64 if !self.program.decides_by_f64 && f64::from(value as f32) != value => {
                format!("(double){value:?}L")
            }
            _ => literals::digits(value, scalar),
        }
    }
}

impl Syntax for C<'_> {
    fn names(&self) -> &Identifiers<'_> {
        &self.names
    }

    fn routine(&self, routine: Routine) -> String {
        [self.p, if routine == Routine::FromRow { "_features_" } else { "_" }, &routine.name()].concat()
    }

    fn constant(&self, constant: Constant) -> String {
        format!("{}_{}", self.up, constant.name().to_uppercase())
    }

    fn number(&self, value: f64, scalar: Scalar) -> Text {
        let literal = self.literal(value, scalar);
        if literal.starts_with('(') {
            Text::new(Binds::Prefix, literal)
        } else if scalar == Scalar::U64 {
            format!("UINT64_C({literal})").into()
        } else if scalar == Scalar::U32 && value > f64::from(i16::MAX) {
            // Without the suffix, a large one would have 64 bits.
            (literal + "u").into()
        } else if scalar.is_float() && !is_short_binary_fraction(value) {
            Text::new(Binds::Prefix, format!("({}){}", scalar_name(scalar), digits_for_cast(&literal, value)))
        } else {
            literal.into()
        }
    }

    fn text(&self, text: &str) -> String {
        literals::c_string(text)
    }

    fn table_item(&self, table: TableName, index: &str) -> String {
        format!("{}_READ({}_{}[{index}])", self.up, self.p, table.name())
    }

    fn part(&self, array: &str, first: &str, _: &str) -> Text {
        Text::new(Binds::Prefix, format!("&{array}[{first}]"))
    }

    fn field(&self, owner: Var, feature: usize) -> String {
        [owner.name, if owner.is_parameter { "->" } else { "." }, &self.names.fields[feature].name].concat()
    }

    // A category outside its enum counts as missing.
    fn field_index(&self, field: &str, feature: usize, scalar: Scalar) -> Text {
        let count = self.names.categories(feature).members.len();
        Text::new(
            Binds::Loosest,
            format!("(size_t){field} < {count} ? ({}){field} : {}_MISSING", scalar_name(scalar), self.up),
        )
    }

    fn label(&self, label: usize) -> String {
        self.names.labels().members[label].clone()
    }

    fn label_at(&self, index: Text) -> Text {
        enum_cast(self.names.labels(), index)
    }

    fn category_at(&self, feature: usize, index: Text) -> Text {
        enum_cast(self.names.categories(feature), index)
    }

    fn index_of_label(&self, label: Text) -> Text {
        self.cast(label, Scalar::U32, Scalar::Index)
    }

    fn cast(&self, value: Text, from: Scalar, to: Scalar) -> Text {
        // Without a floating-point unit, signed conversions link far less code.
        let by_way_of = if (from.is_float() && to == Scalar::Index) || (from == Scalar::Index && to.is_float()) {
            "(long)"
        } else {
            ""
        };
        Text::new(Binds::Prefix, format!("({}){by_way_of}{}", scalar_name(to), value.within(Binds::Prefix)))
    }

    fn is_nan(&self, place: &str, scalar: Scalar) -> Text {
        [self.p, "_", self.nan_test(scalar), "(&", place, ")"].concat().into()
    }

    fn borrow(&self, place: Text, of: Type, _: bool) -> Text {
        if of == Type::Features { Text::new(Binds::Prefix, format!("&{}", place.text)) } else { place }
    }

    fn signature(&self, out: &mut Printer<Self>, function: &Function) {
        if !function.doc.is_empty() && !function.routine.is_public() {
            out.line(&self.doc(function));
        }
        if function.has_vector_loops {
            // `vectors.c` has the function itself, which chooses among copies of these loops.
            let name = self.routine(function.routine);
            out.open(&format!("{}_LOOPS void {name}_loops{} {{", self.up, self.parameters(function)));
        } else {
            out.open(&(self.prototype(function) + " {"));
        }
        for &parameter in &function.parameters {
            if !function.uses(parameter) {
                out.line(&format!("(void){};", parameter.name));
            }
        }
    }

    fn declaration(&self, var: Var, binding: Binding, value: &str) -> String {
        if let Type::Slice(scalar) = var.ty {
            return format!("const {} *{} = {value}", scalar_name(scalar), var.name);
        }
        format!(
            "{}{} {} = {value}",
            if binding == Binding::Rounded { "volatile " } else { "" },
            self.type_name(var.ty),
            var.name
        )
    }

    fn create(&self, out: &mut Printer<Self>, var: Var, is_cleared: bool) {
        let ty = self.type_name(var.ty);
        let name = var.name;
        if let Type::Matrix(_, rows, columns) = var.ty {
            let [rows, columns] = [rows, columns].map(|length| self.constant(length));
            out.line(&format!("{ty} {name}[{rows}][{columns}];"));
            if is_cleared {
                out.open(&format!("for (size_t line = 0; line < {rows}; line++) {{"));
                out.line(&format!("for (size_t item = 0; item < {columns}; item++) {name}[line][item] = 0;"));
                out.close();
            }
            return;
        }
        let Type::Array(_, length) = var.ty else {
            return out.line(&format!("{ty} {name} = {}_FEATURES_MISSING;", self.up));
        };
        out.line(&format!("{ty} {name}[{}];", self.constant(length)));
        // An initialiser would call memset, which a freestanding program may lack.
        if is_cleared {
            out.line(&format!("for (size_t item = 0; item < {}; item++) {name}[item] = 0;", self.constant(length)));
        }
    }

    fn count(&self, out: &mut Printer<Self>, counter: Var, from: &str, to: Text) -> Option<String> {
        out.open(&format!("for (size_t {0} = {from}; {0} < {1}; {0}++) {{", counter.name, to.within(Binds::Sum)));
        None
    }

    fn choose(&self, out: &mut Printer<Self>, owner: Var, feature: usize, arms: &[Arm], _: bool) {
        let field = &self.field(owner, feature);
        let categories = self.names.categories(feature);
        let missing = self.missing_member(categories).unwrap_or_default();
        out.switch(field, arms, |category| {
            format!("case {}:", category.map_or(&missing, |category| &categories.members[category]))
        });
    }

    fn prefetch(&self, row: &str) -> String {
        format!("{}_prefetch({row})", self.p)
    }
}
