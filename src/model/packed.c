#include "model/packed.h"

const char *cdns_packed_at(cdns_packed packed, size_t index)
{
    CDNS_EACH_PACKED (item, packed)
        if (index-- == 0)
            return item;
    return NULL;
}

bool cdns_packed_equal(cdns_packed a, cdns_packed b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

void cdns_packed_add(cdns_buf *buf, const char *text)
{
    cdns_buf_add_bytes(buf, text, strlen(text) + 1);
}

cdns_packed cdns_packed_view(const cdns_buf *buf)
{
    cdns_packed packed = {cdns_buf_text(buf), buf->failed ? 0 : buf->length, 0};
    CDNS_EACH_PACKED (item, packed)
        packed.count++;
    return packed;
}

cdns_packed cdns_packed_sort(cdns_buf *buf)
{
    cdns_packed unsorted = cdns_packed_view(buf);
    if (unsorted.count < 2)
        return unsorted;
    cdns_list order = {0};
    cdns_buf sorted = {0};
    CDNS_EACH_PACKED (item, unsorted)
        cdns_list_push(&order, item);
    cdns_list_sort_unique(&order);
    CDNS_EACH (const char, item, &order)
        cdns_packed_add(&sorted, item);
    sorted.failed |= order.failed;
    cdns_list_free(&order);
    cdns_buf_free(buf);
    *buf = sorted;
    return cdns_packed_view(buf);
}

void cdns_packed_join(cdns_packed packed, cdns_buf *out)
{
    CDNS_EACH_PACKED (item, packed) {
        cdns_buf_add(out, item == packed.bytes ? "" : ", ");
        cdns_buf_add(out, item);
    }
}
