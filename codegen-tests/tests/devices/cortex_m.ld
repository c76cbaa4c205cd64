/* A micro:bit: the top of its RAM and the reset handler, then code and tables in flash. */
ENTRY(reset)
SECTIONS {
    .text 0 : { LONG(0x20004000) LONG(reset | 1) *(.text*) *(.rodata*) }
}
