/* HTTP clients with the same options, for threads to take and give back. */
#ifndef CDNS_NET_HTTP_POOL_H
#define CDNS_NET_HTTP_POOL_H

#include <pthread.h>

#include "net/http.h"

enum {
    CDNS_MOST_IDLE_CLIENTS = 16
};

/* A zeroed pool can be freed. */
typedef struct {
    const cdns_http *model; /* whose options the clients get */
    pthread_mutex_t mutex;
    size_t count;
    cdns_http *idle[CDNS_MOST_IDLE_CLIENTS];
} cdns_http_pool;

void cdns_http_pool_init(cdns_http_pool *pool, const cdns_http *model);

/* The client that was used last comes first, because its connections are the most likely to work.
 */
clouddns_status cdns_http_pool_take(cdns_http_pool *pool, cdns_http **out, clouddns_error **err);
void cdns_http_pool_give(cdns_http_pool *pool, cdns_http *http);

/* Closes the idle clients. Call it after a timeout, because their connections may be silent too. */
void cdns_http_pool_flush(cdns_http_pool *pool);
void cdns_http_pool_free(cdns_http_pool *pool);

#endif
