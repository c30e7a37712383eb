/** @file
 * Credentials that the host program holds and refreshes.
 */
#ifndef CLOUDDNS_CREDENTIALS_H
#define CLOUDDNS_CREDENTIALS_H

#include <clouddns/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The object that receives credentials from the host program. */
typedef struct clouddns_credentials clouddns_credentials;

/**
 * Passes the host program's credentials to the library.
 * @param credentials (borrowed)
 * @param settings (settings)
 * @key access_key_id (string) For AWS.
 * @key secret_access_key (string) For AWS.
 * @key session_token (string) For AWS, with temporary keys.
 * @key access_token (string) For Google.
 * @key tsig_key (string) For rfc2136: ALGORITHM:NAME:SECRET, or the text of a key file.
 * @key expires_in (duration) How long they last; without it, until they are refused.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_credentials_set(clouddns_credentials *credentials,
                                                      const char *const *settings,
                                                      clouddns_error **err);

/**
 * The table of callbacks that supply credentials. A provider that has it ignores the environment.
 */
typedef struct clouddns_credentials_ops {
    size_t size; /**< The caller's `sizeof` of this struct. */
    /**
     * Sets credentials on `into`. It is called before the first request, before the credentials
     * expire, and after they are refused. (required)
     * @param self (closure)
     * @param context (borrowed)
     * @param into (borrowed)
     * @param err (error) (nullable)
     * @since 1.0
     */
    clouddns_status (*fetch)(void *self, clouddns_context *context, clouddns_credentials *into,
                             clouddns_error **err);
    /**
     * Releases the supplier's resources. No callback is called after it. (optional)
     * @param self (closure)
     * @since 1.0
     */
    void (*destroy)(void *self);
} clouddns_credentials_ops;

#ifdef __cplusplus
}
#endif

#endif
