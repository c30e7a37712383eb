/* Prints the URL and signing region of each AWS API, for each provider setting in its arguments.
 * It contacts nothing. */
#include <stdio.h>

#include "base/os.h"
#include "provider/aws/config.h"

int main(int argc, char **argv)
{
    clouddns_error *error = NULL;
    for (int i = 1; !error && i < argc; i++) {
        const char *settings[] = {argv[i], NULL};
        cdns_aws_config config;
        (void)cdns_aws_config_init(&config, "aws", settings, cdns_environ(), false, &error);
        for (size_t k = 0; !error && k < CDNS_AWS_API_COUNT; k++) {
            cdns_buf url = {0};
            const char *region = cdns_aws_add_endpoint(&config, cdns_aws_apis[k], NULL, &url);
            printf("%s %s\n", cdns_buf_text(&url), region);
            cdns_buf_free(&url);
        }
        cdns_aws_config_free(&config);
    }
    int status = error != NULL;
    fputs(clouddns_error_message(error), stderr);
    clouddns_error_free(error);
    return status;
}
