/* Runs the self-test, and tells the result and exits through semihosting. */
#include "rule.h"

enum { WRITE_TEXT = 0x04, EXIT = 0x18, APPLICATION_EXIT = 0x20026 };

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void reset(void) {
    semihost(WRITE_TEXT, (uintptr_t)(rule_self_test() == 0 ? "PASS\n" : "FAIL\n"));
    semihost(EXIT, APPLICATION_EXIT);
}
