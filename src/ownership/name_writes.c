#include "ownership/name_writes.h"

#include "base/text.h"

bool cdns_writes_delete(const cdns_name_writes *writes, const clouddns_record *record)
{
    CDNS_EACH (const clouddns_record, deleted, &writes->deletes)
        if (cdns_equal(deleted->name, record->name) && cdns_record_same_key(deleted, record))
            return true;
    return false;
}

void cdns_name_writes_free(cdns_name_writes *writes)
{
    writes->state->scratch->failed |= writes->deletes.failed || writes->creates.failed;
    cdns_list_free(&writes->deletes);
    cdns_list_free(&writes->creates);
}
