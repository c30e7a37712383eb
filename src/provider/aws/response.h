/* Parsing small XML responses into trees, and error responses. Record listings are streamed
 * instead. */
#ifndef CDNS_PROVIDER_AWS_RESPONSE_H
#define CDNS_PROVIDER_AWS_RESPONSE_H

#include "base/json.h"

/* Gives the root's content in the shape that the AWS CLI prints, but with every value a string.
 * <member>, <item>, and <X> inside <Xs> make arrays; an empty one comes as "". */
clouddns_status cdns_aws_parse_tree(const char *bytes, size_t length, const char *root,
                                    json_t **out, clouddns_error **err);

/* An error response. A zeroed one is empty. */
typedef struct {
    char code[64]; /* "" if the response is not an AWS error */
    cdns_buf message;
} cdns_aws_error;

/* Reads any of the error shapes. Fails only if memory runs out. */
clouddns_status cdns_aws_parse_error(const char *bytes, size_t length, cdns_aws_error *out,
                                     clouddns_error **err);

#endif
