/* A program that embeds the library and checks that it behaves well. test_host_process.py runs it.
 */
#ifndef CDNS_TESTS_HOST_H
#define CDNS_TESTS_HOST_H

#include <clouddns/clouddns.h>

/* Each scenario gets a provider whose only zone is example.com, and ends the program if it fails.
 */
typedef struct {
    const char *spec;
    const char *input; /* a path, or an API server's URL */
    size_t number;
} scenario;

void inject_faults(const scenario *given, bool starving);
void race(const scenario *given);
void cycle(const scenario *given);
void starve_objects(const scenario *given);
void race_on_objects(const scenario *given);
void recover(const scenario *given);

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define EXPECT(condition) ((condition) ? (void)0 : host_fail(#condition, "", __FILE__, __LINE__))

/* Pass `&error` as the call's last argument. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        clouddns_error *error = NULL;                                                              \
        if (call)                                                                                  \
            host_fail(#call, clouddns_error_message(error), __FILE__, __LINE__);                   \
    } while (0)

_Noreturn void host_fail(const char *what, const char *why, const char *file, int line);

clouddns_status host_open_source(const char *input, clouddns_source **out, clouddns_error **err);

/* The endpoints in the text of an endpoint file. */
clouddns_endpoints *host_endpoints(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Applies, and expects no problem. Returns the number of changes. */
size_t host_apply(clouddns_sync *sync, const clouddns_endpoints *wanted);

#endif
