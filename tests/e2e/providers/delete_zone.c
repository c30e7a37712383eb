/* delete-zone SPEC ID NAME: calls the provider's slot alone, without the checks of a sync object.
 */
#include <stdio.h>

#include "provider/zones.h"

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const clouddns_zone zone = {argv[2], argv[3], (const char *[]){NULL}};
    clouddns_provider *provider = NULL;
    clouddns_error *err = NULL;
    clouddns_status status = clouddns_provider_open(argv[1], NULL, &provider, &err);
    if (!status)
        status = cdns_provider_delete_zone(provider, NULL, &zone, &err);
    if (status)
        printf("%s: %s\n", status == CLOUDDNS_ERR_REJECTED ? "rejected" : "failed",
               clouddns_error_message(err));
    clouddns_error_free(err);
    clouddns_provider_free(provider);
    return 0;
}
