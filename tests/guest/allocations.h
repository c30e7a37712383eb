/* Makes one allocation fail: of ours, through the linker's --wrap, or of jansson's. */
#ifndef CDNS_TESTS_ALLOCATIONS_H
#define CDNS_TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Counts from 1; 0 makes none fail. With `lasting`, all after it fail too. */
void allocations_fail_at(size_t number, bool lasting);

/* Lets all succeed again. False if the one that was to fail was never reached. */
bool allocations_restore(void);

#endif
