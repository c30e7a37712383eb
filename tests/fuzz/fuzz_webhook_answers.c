/* What a webhook for external-dns answers; see script.h. */
#include "fuzz.h"
#include "script.h"

void fuzz_one(char *text, size_t length)
{
    (void)length;
    script_load(text);
    fuzz_sync_once("webhook:url=http://127.0.0.1:1,zones_from_filter=true", NULL, "to.example.net");
}
