/* Running a program that prints credentials. */
#ifndef CDNS_NET_PROCESS_H
#define CDNS_NET_PROCESS_H

#include "base/buf.h"
#include "base/context.h"

/* Runs argv[0], found on PATH, with no shell and no standard input; its standard error is ours.
 * `extra_environment` ("KEY=VALUE", may be NULL) overrides ours. Its output is added to `out`, for
 * the caller to wipe. It is killed when the context ends, after five minutes, or past 1 MiB. Any
 * failure of its own is CLOUDDNS_ERR_CREDENTIALS, and quotes neither arguments nor output. */
clouddns_status cdns_process_run(const clouddns_context *context, const char *const *argv,
                                 const char *const *extra_environment, cdns_buf *out,
                                 clouddns_error **err);

/* The same. If the program does not exist, the error ends with `install_hint`, which may be NULL.
 */
clouddns_status cdns_process_run_with_hint(const clouddns_context *context, const char *const *argv,
                                           const char *const *extra_environment,
                                           const char *install_hint, cdns_buf *out,
                                           clouddns_error **err);

#endif
