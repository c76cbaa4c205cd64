//! What lowering must know of a language. It decides nothing by a language's name.

pub(crate) struct Target {
    /// Whether it has 32-bit floats and small integers. Without them, thresholds move so that doubles decide alike.
    pub has_narrow_numbers: bool,
    /// Whether results that are arrays or structs go through a parameter, and a slice comes with its length.
    pub has_out_parameters: bool,
    /// Whether the length of an array is part of its type, so that it needs no check.
    pub has_sized_arrays: bool,
    /// Whether a comparison with a missing float can be relied on to be false.
    pub missing_compares_false: bool,
    /// Whether `exp` is at hand without linking anything.
    pub has_exp: bool,
    pub has_prefetch: bool,
    /// Whether the back end can turn fields into keys, for the packed layout.
    pub can_pack: bool,
    /// Whether the header tells the size on a microcontroller.
    pub tells_flash: bool,
    /// Whether it pays to take several walks in step. Otherwise trees are walked one by one, and a batch is a plain loop.
    pub walks_in_step: bool,
    /// Whether its compilers turn a loop over bytes into vector instructions.
    pub vectorises: bool,
    /// For a language with the call that Weka's generated classes have: how large that call's functions may be.
    pub cell_function_size: Option<usize>,
    pub function_size: FunctionSize,
    /// The assignments to fields that one function may hold.
    pub most_assignments: usize,
    /// An ensemble with more nodes than this is a table unless nested tests are asked for.
    pub most_nested_nodes: usize,
    /// A deeper tree is always a table, since its functions would overflow the stack.
    pub most_nested_levels: usize,
    /// Whether it has no functions, variables or arrays, but only conditions and sums of doubles.
    pub is_one_expression: bool,
}

/// How large a function of nested tests may be, and what its parts count for, in a unit of the language's choice.
#[derive(Clone, Copy)]
pub(crate) struct FunctionSize {
    pub most: usize,
    pub comparison: usize,
    pub missing_check: usize,
    pub switch: usize,
    pub switch_category: usize,
    pub leaf: usize,
}

impl FunctionSize {
    pub const fn nodes(most: usize) -> Self {
        Self { most, comparison: 1, missing_check: 0, switch: 1, switch_category: 0, leaf: 1 }
    }
}

impl Target {
    /// A compiled language with no surprises, for back ends to start from.
    pub const COMPILED: Self = Self {
        has_narrow_numbers: true,
        has_out_parameters: false,
        has_sized_arrays: true,
        missing_compares_false: true,
        has_exp: true,
        has_prefetch: false,
        can_pack: false,
        tells_flash: false,
        walks_in_step: true,
        vectorises: false,
        cell_function_size: None,
        // Compile time grows faster than a function's size.
        function_size: FunctionSize::nodes(400),
        most_assignments: usize::MAX,
        most_nested_nodes: 200,
        most_nested_levels: usize::MAX,
        is_one_expression: false,
    };

    /// The same for a language whose only number is a double.
    pub const INTERPRETED: Self =
        Self { has_narrow_numbers: false, has_sized_arrays: false, walks_in_step: false, ..Self::COMPILED };
}
