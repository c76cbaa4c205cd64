//! Everything that a program may name. Back ends keep users' names apart from all of these, so that a
//! column's identifier does not depend on the options.

macro_rules! vocabulary {
    ($($(#[$meta:meta])* $Kind:ident { $($Item:ident = $name:literal,)* } $({ $($Numbered:ident = $stem:literal,)* })?)*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum $Kind {
            $($Item,)*
            $($($Numbered(usize),)*)?
        }

        impl $Kind {
            pub const NAMES: &[&str] = &[$($name),*];

            /// In snake case.
            pub fn name(self) -> std::borrow::Cow<'static, str> {
                match self {
                    $(Self::$Item => $name.into(),)*
                    $($(Self::$Numbered(number) => format!("{}_{number}", $stem).into(),)*)?
                }
            }
        }
    )*};
}

vocabulary! {
    /// A function.
    Routine {
        Classify = "classify",
        Predict = "predict",
        Probabilities = "probabilities",
        Scores = "scores",
        Explain = "explain",
        FromRow = "from_row",
        ClassifyBatch = "classify_batch",
        PredictBatch = "predict_batch",
        ProbabilitiesBatch = "probabilities_batch",
        ShapValues = "shap_values",
        ShapValuesBatch = "shap_values_batch",
        SelfTest = "self_test",
        ClassifyCells = "classify_cells",
        ClassifyAllCells = "classify_all_cells",
        Clear = "set_all_missing",
        MostProbable = "most_probable",
        BlendedValue = "blended_value",
        AddTrees = "add_trees",
        Blend = "blend",
        Leaf = "leaf",
        AddLeaf = "add_leaf",
        Branch = "branch",
        Tested = "tested",
        Abs = "magnitude_of",
        Clamp = "clamped_between",
        Ln = "logarithm_of",
        Ln1p = "ln_1p",
        CurveAt = "curve_at",
        Calibrate = "calibrate_scores",
        OneIfPositive = "one_if_positive",
        Exponential = "exponential_of",
        Index = "index",
        IndexOrLast = "index_or_last",
        Rounded = "rounded",
        Quantise = "quantise_row",
        LookUp = "look_up_row",
        LookUpBlock = "look_up_block",
        WalkStep = "walk_step",
        WalkRows = "walk_rows",
        WalkTrees = "walk_trees",
        FinishRows = "finish_rows",
        FinishTrees = "finish_trees",
        AddTreeToBlock = "add_tree_to_block",
        AnswerOfScores = "answer_of_scores",
        WriteProbabilities = "write_probabilities",
        AddShapOfRow = "add_shap_of_row",
        AddShapOfBlock = "add_shap_of_block",
        HasMissing = "has_missing_value",
        Cell = "read_cell",
        TestsUndeclared = "tests_undeclared",
        PackedBits = "packed_bits",
        PackedPasses = "packed_passes",
        PackedKey = "packed_key",
        PackedWindowKey = "packed_window_key",
        PackedField = "packed_field",
        PackedDouble = "packed_double",
        PackedValue = "packed_value",
    } {
        Subtree = "subtree",
        Trees = "some_trees",
        Statements = "some_fields",
    }

    /// An array of constants.
    TableName {
        Slot = "slot",
        Threshold = "threshold",
        FirstBranch = "first_branch",
        BranchCategory = "branch_category",
        DefaultBranch = "branch_of_missing",
        Target = "target",
        BranchRows = "branch_rows",
        SplitRows = "split_rows",
        LeafLabel = "leaf_label",
        LeafValue = "leaf_value",
        LeafRows = "leaf_rows",
        FirstCount = "first_count",
        CountLabel = "count_label",
        CountRows = "count_rows",
        TreeRoot = "tree_root",
        TreeScore = "tree_score",
        ScoreBase = "score_base",
        QuantiserSlot = "quantiser_slot",
        EdgeStart = "bin_edge_start",
        BinEdge = "bin_edges",
        QuantisersAtLevel = "quantisers_at_level",
        BinOfMissing = "bin_of_missing",
        BinOfCategory = "bin_of_category",
        WalkInput = "walk_input",
        WalkMask = "walk_mask",
        WalkBound = "walk_bound",
        WalkNext = "walk_next",
        WalkLabel = "walk_label",
        WalkLeaf = "walk_leaf",
        WalkRoot = "walk_root",
        WalkSteps = "walk_steps",
        LaneRoot = "lane_root",
        LaneSteps = "lane_steps",
        TreeLane = "tree_lane",
        SweepQuantiser = "sweep_quantiser",
        SweepMask = "sweep_mask",
        SweepBound = "sweep_bound",
        SweepLeftmost = "sweep_leftmost",
        SweepSkipped = "sweep_skipped",
        SweepStart = "sweep_start",
        SweepLeaves = "sweep_leaves",
        FirstSegment = "first_segment",
        SegmentStart = "segment_start",
        SegmentHeight = "segment_height",
        SegmentSlope = "segment_slope",
        FirstDigit = "first_digit",
        DigitSlot = "digit_slot",
        DigitRadix = "digit_radix",
        FirstSeenKey = "first_seen_key",
        SeenKey = "seen_keys",
        FirstKeyPlace = "first_key_place",
        KeyPlace = "key_places",
        FirstLookup = "first_lookup",
        FirstCondition = "first_condition",
        ConditionQuantiser = "condition_quantiser",
        ConditionMask = "condition_mask",
        ConditionBound = "condition_bound",
        FirstLookupValue = "first_lookup_value",
        LookupValue = "lookup_values",
        ShapBase = "shap_base",
        ShapFirstTree = "shap_first_tree",
        ShapFirstSplit = "shap_first_split",
        ShapFirstLeaf = "shap_first_leaf",
        ShapLeafCount = "shap_leaf_count",
        ShapFirstPoint = "shap_first_point",
        ShapPointCount = "shap_point_count",
        ShapQuantiser = "shap_quantiser",
        ShapMask = "shap_mask",
        ShapBound = "shap_bound",
        ShapGroup = "shap_group",
        ShapSide = "shap_side",
        ShapEarlierFlag = "shap_earlier_flag",
        ShapFirstShare = "shap_first_share",
        ShapEarlierShare = "shap_earlier_share",
        ShapLeafValue = "shap_leaf_value",
        ShapEntered = "shap_entered",
        ShapFinished = "shap_finished",
        ShapPlace = "shap_place",
        ShapWeight = "shap_weight",
        ShapFirstFeature = "shap_first_feature",
        ShapFeature = "shap_feature",
        ShapBlendedSlot = "shap_blended_slot",
        TestValue = "test_value",
        TestAnswer = "test_label",
        SlotColumn = "slot_column",
        Packed = "packed_model",
    }

    /// A count.
    Constant {
        FeatureCount = "feature_count",
        LabelCount = "label_count",
        ScoreCount = "score_count",
        ShapCount = "shap_count",
        Trees = "trees",
        Splits = "splits",
        Tested = "tested",
        Block = "block",
        BlockInputs = "block_inputs",
        BlockSums = "block_sums",
        Lanes = "lanes",
        Quantisers = "quantisers",
        Searches = "edge_searches",
        Window = "tree_window",
        MemberScores = "member_scores",
        Combinations = "combination_count",
        BlockKeys = "block_keys",
        ShapGroups = "shap_groups",
        ShapLevels = "shap_levels",
        ShapFlags = "shap_flags",
        ShapPoints = "shap_points",
        ShapLevelPoints = "shap_level_points",
        ShapBlock = "shap_block",
    }
}

impl Routine {
    pub fn is_public(self) -> bool {
        use Routine::*;
        matches!(
            self,
            Classify
                | Predict
                | Probabilities
                | Scores
                | Explain
                | FromRow
                | ClassifyBatch
                | PredictBatch
                | ProbabilitiesBatch
                | ShapValues
                | ShapValuesBatch
                | SelfTest
                | ClassifyCells
        )
    }

    /// The number of a piece that was cut off a longer function.
    pub fn piece(self) -> Option<usize> {
        match self {
            Self::Subtree(number) | Self::Trees(number) | Self::Statements(number) => Some(number),
            _ => None,
        }
    }

    /// Whether the back end writes it, since it needs more than this language has.
    pub fn is_native(self) -> bool {
        matches!(self, Self::Cell | Self::PackedField | Self::PackedDouble | Self::PackedValue)
    }

    /// Whether it runs only for the odd row with a missing value.
    pub fn is_cold(self) -> bool {
        matches!(self, Self::MostProbable | Self::BlendedValue)
    }
}

impl Constant {
    /// Its documentation, if callers see it.
    pub fn public_doc(self) -> Option<&'static str> {
        match self {
            Self::FeatureCount => Some("The number of features."),
            Self::LabelCount => Some("The number of labels that can be predicted."),
            Self::ScoreCount => Some("The number of scores."),
            Self::ShapCount => Some("The number of SHAP values of one row."),
            _ => None,
        }
    }
}
