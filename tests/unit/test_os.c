#include <errno.h>
#include <sys/random.h>

#include "base/context.h"
#include "base/os.h"
#include "base/table.h"
#include "support.h"

/* As in a sandbox that forbids the call. */
int getentropy(void *buffer, size_t length)
{
    (void)buffer;
    (void)length;
    errno = ENOSYS;
    return -1;
}

START_TEST(missing_random_bytes_are_an_error_and_tables_still_work)
{
    uint64_t id = 7;
    clouddns_status status = cdns_random(&id, sizeof id, &error);
    ASSERT_FAILS(status, CLOUDDNS_ERR_IO, "getentropy: Function not implemented");
    ck_assert_uint_eq(id, 0);
    cdns_table table = {0};
    const char *item = "key";
    ck_assert(cdns_table_put(&table, &item));
    ck_assert_ptr_eq(cdns_table_get(&table, "key"), &item);
    cdns_table_free(&table);
}
END_TEST

START_TEST(a_timed_wait_uses_the_clock_of_its_condition_variable)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t cond;
    ck_assert_int_eq(cdns_cond_init(&cond, NULL), CLOUDDNS_OK);
    pthread_mutex_lock(&mutex);
    uint64_t start = cdns_now();
    cdns_cond_wait(&cond, &mutex, 20);
    ck_assert_uint_ge(cdns_now() - start, 20);
    pthread_mutex_unlock(&mutex);
    pthread_cond_destroy(&cond);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, missing_random_bytes_are_an_error_and_tables_still_work);
    tcase_add_test(tests, a_timed_wait_uses_the_clock_of_its_condition_variable);
}
