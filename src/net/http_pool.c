#include "net/http_pool.h"

void cdns_http_pool_init(cdns_http_pool *pool, const cdns_http *model)
{
    *pool = (cdns_http_pool){model, PTHREAD_MUTEX_INITIALIZER};
}

clouddns_status cdns_http_pool_take(cdns_http_pool *pool, cdns_http **out, clouddns_error **err)
{
    pthread_mutex_lock(&pool->mutex);
    *out = pool->count ? pool->idle[--pool->count] : NULL;
    pthread_mutex_unlock(&pool->mutex);
    return *out ? CLOUDDNS_OK : cdns_http_new(cdns_http_options_of(pool->model), out, err);
}

void cdns_http_pool_give(cdns_http_pool *pool, cdns_http *http)
{
    pthread_mutex_lock(&pool->mutex);
    bool kept = pool->count < CDNS_MOST_IDLE_CLIENTS;
    if (kept)
        pool->idle[pool->count++] = http;
    pthread_mutex_unlock(&pool->mutex);
    if (!kept)
        cdns_http_free(http);
}

void cdns_http_pool_flush(cdns_http_pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    while (pool->count)
        cdns_http_free(pool->idle[--pool->count]);
    pthread_mutex_unlock(&pool->mutex);
}

void cdns_http_pool_free(cdns_http_pool *pool)
{
    if (!pool->model)
        return;
    cdns_http_pool_flush(pool);
    pthread_mutex_destroy(&pool->mutex);
}
