/* The provider `google`: Cloud DNS. A zone's id is its name in the project, such as "prod-zone". */
#ifndef CDNS_PROVIDER_GOOGLE_DNS_H
#define CDNS_PROVIDER_GOOGLE_DNS_H

#include "base/table.h"
#include "provider/google/client.h"

/* The newest change that we made in a zone. */
typedef struct {
    const char *zone;
    uint64_t id;
} cdns_own_change;

typedef struct {
    cdns_google google;
    cdns_arena arena;
    cdns_table own_changes;
} cdns_cloud_dns;

/* dns_zones.c */
clouddns_status cdns_cloud_dns_list_zones(void *self, clouddns_context *context,
                                          clouddns_zones *into, clouddns_error **err);
clouddns_status cdns_cloud_dns_get_zone(void *self, clouddns_context *context, const char *id,
                                        clouddns_zones *into, clouddns_error **err);
clouddns_status cdns_cloud_dns_create_zone(void *self, clouddns_context *context,
                                           const clouddns_zone *wanted, clouddns_zones *into,
                                           clouddns_error **err);
clouddns_status cdns_cloud_dns_attach_network(void *self, clouddns_context *context,
                                              const clouddns_zone *zone, const char *network,
                                              clouddns_error **err);
clouddns_status cdns_cloud_dns_delete_zone(void *self, clouddns_context *context,
                                           const clouddns_zone *zone, clouddns_error **err);

/* dns_read.c */
clouddns_status cdns_cloud_dns_read_page(void *self, clouddns_context *context, clouddns_page *page,
                                         clouddns_error **err);
clouddns_status cdns_cloud_dns_read_pages(void *self, clouddns_context *context,
                                          clouddns_page *const *pages, size_t count,
                                          clouddns_error **err);

/* dns_log.c */
clouddns_status cdns_cloud_dns_read_changes(void *self, clouddns_context *context,
                                            clouddns_page *page, clouddns_error **err);

/* dns_write.c */
clouddns_status cdns_cloud_dns_apply(void *self, clouddns_context *context, clouddns_batch *batch,
                                     clouddns_error **err);
clouddns_status cdns_cloud_dns_wait(void *self, clouddns_context *context,
                                    const clouddns_zone *zone, const char *token,
                                    clouddns_error **err);

#endif
