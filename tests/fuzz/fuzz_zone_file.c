/* A zone file is read, loses every second set, gains one, and must still mean the same otherwise.
 */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "fuzz.h"
#include "provider/batch.h"
#include "provider/zonefile/edit.h"
#include "provider/zonefile/write.h"

#define ZONE "example.com"

static bool read_zone(cdns_master *master, const char *text, clouddns_records **out)
{
    return fuzz_ok(cdns_master_parse(master, ZONE, "fuzz.zone", text, NULL, &fuzz_error)) &&
           fuzz_ok(clouddns_records_new(out, &fuzz_error)) &&
           fuzz_ok(cdns_master_copy_all(master, NULL, *out, &fuzz_error));
}

static bool holds(const clouddns_records *records, const clouddns_record *wanted)
{
    for (size_t i = 0; i < clouddns_records_item_count(records); i++) {
        const clouddns_record *record = clouddns_records_item(records, i);
        if (cdns_equal(record->name, wanted->name) && cdns_record_same(record, wanted))
            return true;
    }
    return false;
}

static void compare(const clouddns_records *before, const clouddns_batch *batch, const char *text)
{
    cdns_master master = {0};
    clouddns_records *after = NULL;
    fuzz_note(strstr(text, "added"));
    REQUIRE(read_zone(&master, text, &after));
    size_t count = clouddns_records_item_count(before);
    for (size_t i = 0; i < count; i++) {
        const clouddns_record *record = clouddns_records_item(before, i);
        if (!cdns_equal(clouddns_record_type(record), "SOA"))
            REQUIRE(holds(after, record) != holds(&batch->deletes, record));
    }
    REQUIRE(holds(after, clouddns_records_item(&batch->creates, 0)));
    REQUIRE(clouddns_records_item_count(after) ==
            count + 1 - clouddns_records_item_count(&batch->deletes));
    clouddns_records_free(after);
    cdns_master_free(&master);
}

static bool fill(clouddns_batch *batch, const clouddns_records *before)
{
    for (size_t i = 0; i < clouddns_records_item_count(before); i += 2) {
        const clouddns_record *record = clouddns_records_item(before, i);
        if (record->type != CDNS_OTHER && !cdns_equal(record->name, ZONE) &&
            !cdns_equal(record->name, "added." ZONE) &&
            !fuzz_ok(clouddns_records_add_copy(&batch->deletes, record, &fuzz_error)))
            return false;
    }
    return fuzz_ok(clouddns_records_add(&batch->creates, "added." ZONE, "TXT", 77,
                                        STRINGS("\"a;b\"", "\"(\""), NULL, &fuzz_error));
}

void fuzz_one(char *text, size_t length)
{
    cdns_buf file = {0};
    cdns_buf edited = {0};
    cdns_master master = {0};
    cdns_list appended = {0};
    clouddns_batch batch = {0};
    clouddns_records *before = NULL;
    cdns_buf_add_bytes(&file, text, length);
    if (fuzz_ok(cdns_buf_check(&file, &fuzz_error)) &&
        fuzz_ok(cdns_text_decode(&file, "fuzz.zone", &fuzz_error)) &&
        read_zone(&master, cdns_buf_text(&file), &before) && fill(&batch, before) &&
        fuzz_ok(cdns_master_edit(&master, NULL, &batch, &appended, &fuzz_error)) &&
        fuzz_ok(cdns_master_write(&master, NULL, &appended, &edited, &fuzz_error)))
        compare(before, &batch, edited.data);
    fuzz_note_records(before);
    clouddns_records_free(before);
    cdns_batch_clear(&batch);
    cdns_list_free(&appended);
    cdns_master_free(&master);
    cdns_buf_free(&edited);
    cdns_buf_free(&file);
}
