/* The parts of the route53 provider. */
#ifndef CDNS_PROVIDER_AWS_ROUTE53_H
#define CDNS_PROVIDER_AWS_ROUTE53_H

#include "provider/aws/client.h"

#define CDNS_ROUTE53_XMLNS "xmlns=\"https://route53.amazonaws.com/doc/2013-04-01/\""

typedef struct {
    cdns_aws aws;
    uint64_t written_at_ms;
    uint64_t us_per_change; /* how fast the account's quota of changes seems to refill */
} cdns_route53;

/* Starts a call on /hostedzone/ID, with `rest` after it. */
void cdns_route53_call_init(const cdns_route53 *route53, cdns_aws_call *call, const char *action,
                            const char *zone_id, const char *rest);

/* The slots of clouddns_dns_ops. */
clouddns_status cdns_route53_list_zones(void *self, clouddns_context *context, clouddns_zones *into,
                                        clouddns_error **err);
clouddns_status cdns_route53_get_zone(void *self, clouddns_context *context, const char *id,
                                      clouddns_zones *into, clouddns_error **err);
clouddns_status cdns_route53_create_zone(void *self, clouddns_context *context,
                                         const clouddns_zone *wanted, clouddns_zones *into,
                                         clouddns_error **err);
clouddns_status cdns_route53_attach(void *self, clouddns_context *context,
                                    const clouddns_zone *zone, const char *network,
                                    clouddns_error **err);
clouddns_status cdns_route53_delete_zone(void *self, clouddns_context *context,
                                         const clouddns_zone *zone, clouddns_error **err);
clouddns_status cdns_route53_read_page(void *self, clouddns_context *context, clouddns_page *page,
                                       clouddns_error **err);
clouddns_status cdns_route53_read_pages(void *self, clouddns_context *context,
                                        clouddns_page *const *pages, size_t count,
                                        clouddns_error **err);
clouddns_status cdns_route53_apply(void *self, clouddns_context *context, clouddns_batch *batch,
                                   clouddns_error **err);
clouddns_status cdns_route53_wait(void *self, clouddns_context *context, const clouddns_zone *zone,
                                  const char *token, clouddns_error **err);

/* GetHostedZone's answer. */
clouddns_status cdns_route53_fetch_zone(cdns_route53 *route53, clouddns_context *context,
                                        const char *id, json_t **out, clouddns_error **err);

/* Adds a <HostedZone>, with the VPCs and name servers from `details`. `tags` is a list of <Tag>. */
clouddns_status cdns_route53_add_zone(clouddns_zones *into, const json_t *zone,
                                      const json_t *details, const json_t *tags,
                                      clouddns_error **err);

/* Adds to `zones` every <HostedZone> of the account. */
clouddns_status cdns_route53_fetch_zones(cdns_route53 *route53, clouddns_context *context,
                                         json_t *zones, clouddns_error **err);

/* "Z1" from "/hostedzone/Z1"; "" from NULL. */
const char *cdns_route53_bare_id(const char *id);

#endif
