#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

clouddns_error *error;

uint64_t now_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t wait_for_end_of_millisecond(void)
{
    uint64_t now = now_ns();
    while (now % 1000000 < 900000)
        now = now_ns();
    return now;
}

void assert_status(clouddns_status got, clouddns_status wanted, const char *words, const char *file,
                   int line)
{
    const char *message = clouddns_error_message(error);
    ck_assert_msg(got == wanted, "%s:%d: status %d, expected %d: %s", file, line, (int)got,
                  (int)wanted, message);
    ck_assert_msg(!words || strstr(message, words), "%s:%d: \"%s\" lacks \"%s\"", file, line,
                  message, words ? words : "");
    clouddns_error_free(error);
    error = NULL;
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc ? argv[0] : "unit");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 60);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
