/** @file
 * Statuses, errors and the values that every other header uses.
 */
#ifndef CLOUDDNS_BASE_H
#define CLOUDDNS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Marks the functions that the library exports. */
#define CLOUDDNS_API __attribute__((visibility("default")))

/** The result code of a call. */
typedef enum clouddns_status {
    CLOUDDNS_OK = 0,              /**< The call succeeded. */
    CLOUDDNS_ERR_INVALID = 1,     /**< An argument or a setting is wrong. */
    CLOUDDNS_ERR_INPUT = 2,       /**< A file or document cannot be read or understood. */
    CLOUDDNS_ERR_NO_MEMORY = 3,   /**< Memory ran out. */
    CLOUDDNS_ERR_CANCELLED = 4,   /**< The context was cancelled. */
    CLOUDDNS_ERR_TIMEOUT = 5,     /**< The context's deadline passed. */
    CLOUDDNS_ERR_CREDENTIALS = 6, /**< Credentials are missing, wrong or expired. */
    CLOUDDNS_ERR_DENIED = 7,      /**< The credentials do not allow this action. */
    CLOUDDNS_ERR_NOT_FOUND = 8,   /**< The zone or resource does not exist. */
    CLOUDDNS_ERR_UNSUPPORTED = 9, /**< This provider or this build cannot do it. */
    CLOUDDNS_ERR_STALE = 10, /**< Nothing was written: what is stored differs from what was read. */
    CLOUDDNS_ERR_REJECTED = 11, /**< Nothing was written: the provider refuses the content. */
    CLOUDDNS_ERR_RETRY = 12,    /**< Nothing was written, and a later try may work. */
    CLOUDDNS_ERR_UNKNOWN = 13,  /**< The response was lost: the write may have taken effect. */
    CLOUDDNS_ERR_IO =
        14, /**< A local file or a connection failed, and trying again will not help. */
    CLOUDDNS_ERR_PROTOCOL = 15, /**< A server or provider sent an invalid response. */
    CLOUDDNS_ERR_CALLBACK = 16, /**< A callback of the host failed; the whole call ends at once. */
} clouddns_status;

/** The output format of a plan or a report. */
typedef enum clouddns_format {
    CLOUDDNS_FORMAT_TEXT = 0,  /**< Plain text for people. */
    CLOUDDNS_FORMAT_COLOR = 1, /**< Text with terminal colours. */
    CLOUDDNS_FORMAT_JSON = 2,  /**< One JSON object. */
} clouddns_format;

/** The audience of a zone or an address: the internet or private networks. */
typedef enum clouddns_visibility {
    CLOUDDNS_VISIBILITY_ANY = 0,     /**< Both public and private. */
    CLOUDDNS_VISIBILITY_PUBLIC = 1,  /**< The internet. */
    CLOUDDNS_VISIBILITY_PRIVATE = 2, /**< Only the attached networks. */
} clouddns_visibility;

/** The cause of a failed call. A call sets it only on failure, and only if it is still NULL, so
 * the first cause survives a chain of calls. */
typedef struct clouddns_error clouddns_error;

/**
 * Returns the version of the library that is running, such as "1.1.0".
 * @return (static)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_version(void);

/**
 * Frees a string that the library returned to the caller.
 * @param string (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_string_free(char *string);

/**
 * Reports a failure from a callback: `return clouddns_error_set(err, status, "why");`.
 * @param err (error) (nullable)
 * @param status Returned as it is.
 * @param message (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_error_set(clouddns_error **err, clouddns_status status,
                                                const char *message);

/**
 * The status that the failed call returned.
 * @param error (borrowed)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_error_status(const clouddns_error *error);

/**
 * The message that says what went wrong and where. It never contains a secret.
 * @param error (borrowed)
 * @return (borrowed-from error)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_error_message(const clouddns_error *error);

/**
 * Whether the failed call may succeed if it is repeated later.
 * @param error (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_error_retryable(const clouddns_error *error);

/**
 * Frees an error.
 * @param error (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_error_free(clouddns_error *error);

#ifdef __cplusplus
}
#endif

#endif
