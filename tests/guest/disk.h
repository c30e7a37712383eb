/* Makes one of our calls to the file system go wrong, through the linker's --wrap. */
#ifndef CDNS_TESTS_DISK_H
#define CDNS_TESTS_DISK_H

#include <stdbool.h>
#include <stddef.h>

/* Counts from 1. The call fails as on a full or broken disk; with `lasting`, all after it do. */
void disk_fail_at(size_t number, bool lasting);

/* The process gets SIGKILL in place of that call. */
void disk_die_at(size_t number);

/* Lets all succeed again. False if the one that was to fail was never reached. */
bool disk_restore(void);

#endif
