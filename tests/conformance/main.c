/* The conformance suite for a built-in provider. */
#include "conformance.h"

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: conformance SPEC ZONE\nIt writes to that zone: use a scratch one.\n", stderr);
        return 2;
    }
    clouddns_provider *provider;
    clouddns_error *error = NULL;
    if (clouddns_provider_open(argv[1], NULL, &provider, &error) != CLOUDDNS_OK) {
        fprintf(stderr, "%s\n", clouddns_error_message(error));
        clouddns_error_free(error);
        return 2;
    }
    bool passed = conformance_run(provider, argv[2], stdout);
    clouddns_provider_free(provider);
    return passed ? 0 : 1;
}
