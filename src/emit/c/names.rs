//! C's identifiers, which share one scope with each other and with every header's macros.

use crate::data::Attribute;
use crate::emit::identifiers::{Enum, Identifiers};
use crate::emit::names::{Case, Names};
use crate::lower::{Constant, Program, Routine, TableName};

/// What follows the prefix in the names that the templates declare.
const DECLARED: &str = "features features_from_row label label_name label_parse is_missing is_nan same_text prefetch packed_offset packed_size packed_categories has_avx2";
const DECLARED_MACROS: &str = "features_missing feature_names treegen_h";

/// Keywords of C and C++, and lower-case macros of compilers and of the standard, POSIX, Qt and Windows headers.
const WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
     co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue \
     contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float for \
     fortran friend goto if imaginary inline int long mutable namespace new noexcept noreturn not not_eq nullptr \
     operator or or_eq private protected public register reinterpret_cast requires restrict return short signed \
     sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid \
     typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq errno h_errno \
     stdin stdout stderr math_errhandling linux unix i386 mips sparc sun powerpc vector pixel near far small hyper \
     pascal cdecl interface signals slots emit foreach forever h_addr st_atime st_ctime st_mtime sa_handler \
     sa_sigaction si_addr si_addr_lsb si_arch si_band si_call_addr si_fd si_int si_lower si_overrun si_pid si_pkey \
     si_ptr si_status si_stime si_syscall si_timerid si_uid si_upper si_utime si_value sigev_notify_attributes \
     sigev_notify_function d_fileno s6_addr s6_addr16 s6_addr32 sched_priority s_addr s_host s_imp s_impno s_lh s_net \
     environ sys_errlist sys_nerr exception_code exception_info abnormal_termination size_t ssize_t time_t clock_t \
     off_t mode_t id_t key_t dev_t div_t float_t double_t ptrdiff_t uuid_t sig_atomic_t max_align_t";

/// Windows numbers its dialog controls with macros, from `rad1` to `rad16`.
const DIALOG_CONTROLS: [(&str, usize); 13] = [
    ("chx", 16),
    ("cmb", 16),
    ("ctl", 1),
    ("edt", 16),
    ("frm", 4),
    ("grp", 4),
    ("ico", 4),
    ("lst", 16),
    ("psh", 16),
    ("rad", 16),
    ("rct", 4),
    ("scr", 8),
    ("stc", 32),
];

/// Each of `starts` joined with each of `ends`.
fn combined(starts: &str, ends: &str) -> String {
    starts
        .split_whitespace()
        .flat_map(|start| ends.split_whitespace().map(move |end| format!("{start}{end} ")))
        .collect()
}

/// The standard's integer types, which a prefix and a column could spell.
fn integer_types() -> String {
    combined("int uint int_least uint_least int_fast uint_fast", "8 16 32 64")
}

/// The standard's macros of three words or more, as an enumerator has.
fn long_macros() -> String {
    let floats = "decimal_dig has_subnorm is_iec_60559 mant_dig max_10_exp max_exp min_10_exp min_exp norm_max true_min eval_method";
    [
        combined(&(integer_types() + "sig_atomic long_long mb_cur mb_len"), "_min _max _width"),
        combined("flt_ dbl_ ldbl_ dec32_ dec64_ dec128_", floats),
        combined("fp_", "int_downward int_tonearest int_tonearestfromzero int_towardzero int_upward fast_fma"),
        combined("atomic_", "flag_init bool_lock_free char_lock_free short_lock_free int_lock_free long_lock_free llong_lock_free pointer_lock_free"),
        "clocks_per_sec fe_all_except fe_dfl_env fe_dfl_mode once_flag_init tss_dtor_iterations m_pi_2 m_pi_4 m_1_pi m_2_pi".to_owned(),
    ]
    .concat()
}

pub(super) fn identifiers<'a>(program: &'a Program, prefix: &str) -> Identifiers<'a> {
    let prefixed = |names: &str| combined(&format!("{prefix}_"), names);
    let controls: String = DIALOG_CONTROLS
        .iter()
        .flat_map(|&(stem, last)| (1..=last).map(move |number| format!("{stem}{number} ")))
        .collect();
    let words = format!("{WORDS} {controls}{}", combined(&integer_types(), "_t"));
    let pieces = program
        .functions
        .iter()
        .filter(|function| function.routine.piece().is_some())
        .map(|function| function.routine.name());
    let vector_functions = program.functions.iter().filter(|function| function.has_vector_loops);
    let copies = vector_functions.map(|function| combined(&function.routine.name(), "_loops _avx2 _sse2").into());
    let own: Vec<_> = Routine::NAMES
        .iter()
        .chain(TableName::NAMES)
        .chain([&DECLARED])
        .map(|&name| name.into())
        .chain(pieces)
        .chain(copies)
        .collect();

    let mut types = Names::new(Case::Snake, &(prefixed(&own.join(" ")) + &words));
    let mut type_of = |attribute: &Attribute| {
        attribute.is_nominal().then(|| types.add_between(prefix, &attribute.name, "", &["_name", "_parse"]))
    };
    let type_names: Vec<_> = program.fields.iter().map(|field| type_of(&field.attribute)).collect();
    let all_types = type_names.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ");

    let macros = prefixed(&Constant::NAMES.join(" "))
        + &prefixed(DECLARED_MACROS)
        + &combined(&all_types, "_missing")
        + &long_macros();
    let mut members = Names::new(Case::Screaming, &macros);
    let mut enum_of = |name: String, attribute| {
        Enum::new(name.clone(), attribute, |label| members.add_between(&name, label, "", &[]))
    };
    let label = (!program.predicts_value()).then(|| enum_of(format!("{prefix}_label"), &program.class));
    let enums = program
        .fields
        .iter()
        .zip(&type_names)
        .map(|(field, name)| Some(enum_of(name.clone()?, &field.attribute)))
        .collect();
    // In C++ a field must not hide the type of another.
    Identifiers::with_enums(
        program,
        label,
        enums,
        Names::new(Case::Snake, &format!("{all_types} {prefix}_features {words}")),
    )
}
