#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/list.h"
#include "base/table.h"
#include "support.h"

START_TEST(a_buffer_grows_and_stays_a_string)
{
    cdns_buf buf = {0};
    ck_assert_str_eq(cdns_buf_text(&buf), "");
    for (int i = 0; i < 1000; i++)
        cdns_buf_printf(&buf, "%0100d", i);
    ck_assert_uint_eq(buf.length, 100000);
    ck_assert_str_eq(buf.data + 99996, "0999");
    cdns_buf_truncate(&buf, 2);
    cdns_buf_add_char(&buf, 'x');
    char *text = cdns_buf_take(&buf);
    ck_assert_str_eq(text, "00x");
    ck_assert_ptr_null(buf.data);
    free(text);
}
END_TEST

START_TEST(a_buffer_that_failed_takes_nothing_more)
{
    cdns_buf buf = {0};
    cdns_buf_add(&buf, "kept");
    buf.failed = true;
    cdns_buf_add(&buf, "lost");
    ck_assert_str_eq(cdns_buf_text(&buf), "kept");
    char *text;
    ASSERT_FAILS(cdns_buf_finish(&buf, &text, &error), CLOUDDNS_ERR_NO_MEMORY, "out of memory");
    ck_assert_ptr_null(text);
}
END_TEST

START_TEST(an_arena_gives_zeroed_aligned_memory_also_after_a_reset)
{
    cdns_arena arena = {0};
    const char *first = cdns_arena_printf(&arena, "%s-%d", "odd", 10);
    for (size_t size = 1; size < 3000000; size = size * 3 + 1) {
        unsigned char *bytes = cdns_arena_alloc(&arena, size);
        ck_assert_uint_eq((uintptr_t)bytes % sizeof(void *), 0);
        ck_assert(!bytes[0] && !bytes[size - 1]);
        memset(bytes, 0xff, size);
    }
    ck_assert_str_eq(first, "odd-10");
    cdns_arena_reset(&arena);
    ck_assert_uint_eq(*(uint64_t *)cdns_arena_alloc(&arena, 8), 0);
    ck_assert(!arena.failed);
    ck_assert_ptr_null(cdns_arena_alloc(&arena, SIZE_MAX - 4));
    ck_assert(arena.failed);
    cdns_arena_free(&arena);
}
END_TEST

START_TEST(a_list_sorts_and_ends_in_null)
{
    cdns_list list = {0};
    ck_assert_ptr_null(cdns_list_strings(&list)[0]);
    for (const char *const *word = STRINGS("b", "a", "b", "c", "a"); *word; word++)
        ck_assert(cdns_list_push(&list, *word));
    cdns_list_sort_unique(&list);
    cdns_buf seen = {0};
    CDNS_EACH (const char, word, &list) {
        if (*word == 'c')
            break;
        cdns_buf_add(&seen, word);
    }
    ck_assert_str_eq(cdns_buf_text(&seen), "ab");
    ck_assert_ptr_null(cdns_list_strings(&list)[3]);
    ck_assert_ptr_null(cdns_list_at(&list, 3));
    ck_assert(!cdns_list_push(&list, NULL) && list.failed);
    cdns_buf_free(&seen);
    cdns_list_free(&list);
}
END_TEST

START_TEST(a_table_finds_what_removals_leave)
{
    enum {
        COUNT = 20000
    };
    typedef struct {
        const char *key;
        int number;
    } item;
    cdns_arena arena = {0};
    cdns_table table = {0};
    char key[16];
    ck_assert_ptr_null(cdns_table_remove(&table, "none"));
    for (int i = 0; i < COUNT; i++) {
        snprintf(key, sizeof key, "%d", i);
        ((item *)cdns_table_obtain(&table, &arena, key, sizeof(item)))->number = i;
    }
    int wrong = 0;
    for (int i = 0; i < COUNT; i += 2) {
        snprintf(key, sizeof key, "%d", i);
        wrong += !cdns_table_remove(&table, key);
    }
    for (int i = 0; i < COUNT; i++) {
        snprintf(key, sizeof key, "%d", i);
        const item *found = cdns_table_get(&table, key);
        wrong += i % 2 ? !found || found->number != i : found != NULL;
    }
    ck_assert_int_eq(wrong, 0);
    size_t visited = 0;
    for (size_t position = 0; cdns_table_next(&table, &position);)
        visited++;
    ck_assert_uint_eq(visited, COUNT / 2);
    const char *interned = cdns_table_intern(&table, &arena, "x");
    ck_assert_ptr_eq(interned, cdns_table_intern(&table, &arena, "x"));
    cdns_table_free(&table);
    cdns_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_buffer_grows_and_stays_a_string);
    tcase_add_test(tests, a_buffer_that_failed_takes_nothing_more);
    tcase_add_test(tests, an_arena_gives_zeroed_aligned_memory_also_after_a_reset);
    tcase_add_test(tests, a_list_sorts_and_ends_in_null);
    tcase_add_test(tests, a_table_finds_what_removals_leave);
}
