//! The words that a generated name must not be.

/// Keywords of every edition, and the fields' would-be shadows.
pub(super) const RUST_FIELDS: &str = "abstract as async await become box break const continue crate do dyn else enum \
                                      extern false final fn for gen if impl in let loop macro match mod move mut \
                                      override priv pub ref return self static struct super trait true try type \
                                      typeof unsafe unsized use virtual where while yield";

pub(super) const RUST_TYPES: &str = "Self Option Some None Result Ok Err Default Copy Clone Debug Eq PartialEq Hash \
                                     Ord PartialOrd Sized Send Sync From Into Iterator IntoIterator String Vec Box \
                                     Display FromStr Features Label UnknownLabel Tested T";

/// Keywords of C and C++, and lower-case macros of common headers and compilers.
pub(super) const C: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class \
     co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue \
     contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float for \
     fortran friend goto if imaginary inline int long mutable namespace new noexcept noreturn not not_eq nullptr \
     operator or or_eq private protected public register reinterpret_cast requires restrict return short signed \
     sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid \
     typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq errno h_errno \
     stdin stdout stderr math_errhandling linux unix i386 mips sparc sun powerpc vector pixel near far small hyper \
     pascal cdecl interface signals slots emit foreach forever h_addr st_atime st_ctime st_mtime sa_handler si_addr \
     si_band si_pid si_status si_uid si_value d_fileno s6_addr sched_priority size_t ssize_t time_t clock_t off_t \
     mode_t id_t key_t dev_t div_t float_t double_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t \
     uint32_t uint64_t";

pub(super) const JAVA_KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue \
                                        default do double else enum extends false final finally float for goto if \
                                        implements import instanceof int interface long native new null package \
                                        private protected public return short static strictfp super switch \
                                        synchronized this throw throws transient true try void volatile while";

/// What generated Java uses by its simple name, and the words that only a type may not be.
pub(super) const JAVA_TYPES: &str = "String Object Number Double Float Integer Short Math Enum Class System Override \
                                     StringBuilder IllegalArgumentException Features Label Tables T java var record \
                                     yield sealed permits";
