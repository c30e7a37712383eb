/* What the unit tests share. support.c has main(); each program defines add_tests(). */
#ifndef CDNS_TESTS_SUPPORT_H
#define CDNS_TESTS_SUPPORT_H

#include <check.h>
#include <clouddns/base.h>

void add_tests(TCase *tests);

/* A NULL-terminated list, for targets and settings. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Pass `&error` as the last argument of a call inside the two macros below. */
extern clouddns_error *error;

#define ASSERT_OK(call) assert_status((call), CLOUDDNS_OK, NULL, __FILE__, __LINE__)

/* The call fails with `status`, and its message holds `words`. Clears `error`. */
#define ASSERT_FAILS(call, status, words) assert_status((call), status, words, __FILE__, __LINE__)

/* The monotonic clock in nanoseconds. */
uint64_t now_ns(void);

/* Returns now_ns() just before a millisecond ends, where rounding down loses the most. */
uint64_t wait_for_end_of_millisecond(void);

void assert_status(clouddns_status got, clouddns_status wanted, const char *words, const char *file,
                   int line);

#endif
