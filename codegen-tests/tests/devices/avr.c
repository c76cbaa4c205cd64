/* Runs the self-test, tells the result on the serial port, and halts the simulator. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "rule.h"

int main(void) {
    const char *text = rule_self_test() == 0 ? "PASS\n" : "FAIL\n";
    UCSR0B = 1 << TXEN0;
    for (; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
    cli();
    sleep_mode();
    return 0;
}
