/* On x86-64, some loops are compiled twice, and the copy with AVX2 runs where the processor has it. The results are
 * the same. Define {{ up }}_NO_DISPATCH for one copy only. */
#if defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2__) && !defined(__AVX2__) && __STDC_HOSTED__ \
    && !defined({{ up }}_NO_DISPATCH)
/* It asks the processor itself, since __builtin_cpu_supports needs a library. */
static inline int {{ p }}_has_avx2(void) {
    static int remembered;
    int answer = __atomic_load_n(&remembered, __ATOMIC_RELAXED);
    if (answer == 0) {
        const uint32_t avx_and_xsave = 3u << 27, saved_registers = 6, avx2 = 1u << 5;
        uint32_t last_leaf, a, b, c, d;
        answer = -1;
        __asm__ volatile("cpuid" : "=a"(last_leaf), "=b"(b), "=c"(c), "=d"(d) : "0"(0), "2"(0));
        __asm__ volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(1), "2"(0));
        if (last_leaf >= 7 && (c & avx_and_xsave) == avx_and_xsave) {
            uint32_t saved;
            __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
            __asm__ volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(7), "2"(0));
            if ((saved & saved_registers) == saved_registers && (b & avx2)) answer = 1;
        }
        __atomic_store_n(&remembered, answer, __ATOMIC_RELAXED);
    }
    return answer > 0;
}
#define {{ up }}_LOOPS static inline __attribute__((always_inline))
#define {{ up }}_WIDEST(name, parameters, arguments) \
    static __attribute__((noinline, target("avx2"))) void name##_avx2 parameters { name##_loops arguments; } \
    static __attribute__((noinline)) void name##_sse2 parameters { name##_loops arguments; } \
    static inline void name parameters { if ({{ p }}_has_avx2()) name##_avx2 arguments; else name##_sse2 arguments; }
#else
#define {{ up }}_LOOPS static inline
#define {{ up }}_WIDEST(name, parameters, arguments) static inline void name parameters { name##_loops arguments; }
#endif
