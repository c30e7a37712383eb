/** @file
 * Record sets and zones, as a provider stores them.
 */
#ifndef CLOUDDNS_RECORD_H
#define CLOUDDNS_RECORD_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A record set: all values of one name, type and set id. It never changes.
 * (value clouddns_records_add) */
typedef struct clouddns_record clouddns_record;

/** A list of record sets. Entries can only be added. */
typedef struct clouddns_records clouddns_records;

/** A DNS zone. It never changes. (value clouddns_zones_add) */
typedef struct clouddns_zone clouddns_zone;

/** A list of zones. Entries can only be added. */
typedef struct clouddns_zones clouddns_zones;

/**
 * The record set's DNS name: lower case, no final dot, special bytes as decimal escapes.
 * @param record (borrowed)
 * @return (borrowed-from record)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_name(const clouddns_record *record);

/**
 * The record set's type in upper case, such as "A".
 * @param record (borrowed)
 * @return (borrowed-from record)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_type(const clouddns_record *record);

/**
 * The record set's TTL in seconds; 0 for an alias.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint32_t clouddns_record_ttl(const clouddns_record *record);

/**
 * Whether the record set is an alias. Its one target is then a host name.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_record_is_alias(const clouddns_record *record);

/**
 * The number of targets of the record set.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_record_target_count(const clouddns_record *record);

/**
 * One target of the record set in canonical form. Targets are sorted and have no duplicates.
 * @param record (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from record) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_target(const clouddns_record *record, size_t index);

/**
 * The number of values of the record set.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_record_value_count(const clouddns_record *record);

/**
 * One value of the record set in zone-file syntax, spelt and ordered as it was read or as it must
 * be written.
 * @param record (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from record) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_value(const clouddns_record *record, size_t index);

/**
 * The record set's value for a setting that clouddns_records_add() takes.
 * @param record (borrowed)
 * @param key (borrowed) Such as "set_id".
 * @keys clouddns_records_add
 * @return (borrowed-from record) (nullable) NULL where it is not set.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_setting(const clouddns_record *record, const char *key);

/**
 * Creates an empty list of record sets.
 * @param out (out) (owned clouddns_records_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_records_new(clouddns_records **out, clouddns_error **err);

/**
 * Adds a record set as the provider stores it. A set with an unsupported type or value is kept as
 * opaque, and never changed.
 * @param records (borrowed)
 * @param name (borrowed) Absolute, in zone-file syntax; the final dot is optional.
 * @param type (borrowed) Any type.
 * @param ttl The TTL in seconds.
 * @param values (strings) (nullable) In zone-file syntax, names absolute. For an alias, its host.
 * @param settings (settings) (nullable)
 * @key set_id (string) Distinguishes the routed sets of one name. With `folded_sets`, "#" and the
 * item's position in three digits.
 * @key weight (string) Weighted routing.
 * @key region (string) Latency routing.
 * @key failover (string) PRIMARY or SECONDARY.
 * @key continent (string) Geolocation routing.
 * @key country (string) Geolocation routing; "*" is the default.
 * @key subdivision (string) Narrows `country`.
 * @key location (string) Routing by the nearest cloud region.
 * @key proximity_region (string) Geoproximity routing to a resource in this AWS region.
 * @key local_zone_group (string) Geoproximity routing to a resource in this Local Zone group.
 * @key coordinates (string) Geoproximity routing to a resource at LATITUDE,LONGITUDE.
 * @key bias (string) From -99 to 99. It shrinks or expands the area of a geoproximity set.
 * @key multivalue (bool) Multivalue answers.
 * @key health_check (string) The id of a health check.
 * @key alias_zone (string) Makes it an alias into the zone with this id.
 * @key evaluate_health (bool) Whether an alias follows its target's health.
 * @key properties (string) Provider-specific properties, as a JSON object of strings.
 * @key opaque (bool) It uses an unsupported feature, and is never changed.
 * @key native (string) Anything that the provider needs back for an exact delete.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_records_add(clouddns_records *records, const char *name,
                                                  const char *type, uint32_t ttl,
                                                  const char *const *values,
                                                  const char *const *settings,
                                                  clouddns_error **err);

/**
 * Adds a copy of a record set to the list.
 * @param records (borrowed)
 * @param record (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_records_add_copy(clouddns_records *records,
                                                       const clouddns_record *record,
                                                       clouddns_error **err);

/**
 * The number of record sets in the list.
 * @param records (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_records_item_count(const clouddns_records *records);

/**
 * One record set of the list, in the order added.
 * @param records (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from records) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_records_item(const clouddns_records *records,
                                                          size_t index);

/**
 * Frees a list of record sets.
 * @param records (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_records_free(clouddns_records *records);

/**
 * The provider's id for the zone.
 * @param zone (borrowed)
 * @return (borrowed-from zone)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_id(const clouddns_zone *zone);

/**
 * The zone's DNS name: lower case, no final dot.
 * @param zone (borrowed)
 * @return (borrowed-from zone)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_name(const clouddns_zone *zone);

/**
 * Whether the zone is visible only from its networks.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zone_is_private(const clouddns_zone *zone);

/**
 * The number of networks that the zone is attached to.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_network_count(const clouddns_zone *zone);

/**
 * One network that the zone is attached to.
 * @param zone (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_network(const clouddns_zone *zone, size_t index);

/**
 * The number of name servers of the zone.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_name_server_count(const clouddns_zone *zone);

/**
 * One name server to which the parent should delegate the zone.
 * @param zone (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_name_server(const clouddns_zone *zone, size_t index);

/**
 * The number of tags of the zone.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_tag_count(const clouddns_zone *zone);

/**
 * One tag or label of the zone as KEY=VALUE, if the listing included tags.
 * @param zone (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_tag(const clouddns_zone *zone, size_t index);

/**
 * The zone's first value for a setting that clouddns_zones_add() takes.
 * @param zone (borrowed)
 * @param key (borrowed) Such as "comment".
 * @keys clouddns_zones_add
 * @return (borrowed-from zone) (nullable) NULL where it is not set.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_setting(const clouddns_zone *zone, const char *key);

/**
 * Creates an empty list of zones.
 * @param out (out) (owned clouddns_zones_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_zones_new(clouddns_zones **out, clouddns_error **err);

/**
 * Adds a zone to a list of zones.
 * @param zones (borrowed)
 * @param id (borrowed) Unique within the provider.
 * @param name (borrowed) In zone-file syntax; the final dot is optional.
 * @param settings (settings) (nullable)
 * @key private (bool) The zone is visible only from its networks.
 * @key record_count (int) How many record sets it holds, where the listing tells.
 * @key network (strings) The networks that it is attached to.
 * @key name_server (strings) The servers to delegate it to.
 * @key tag (strings) Its tags or labels, each as KEY=VALUE.
 * @key comment (string) Its comment or description.
 * @key reference (string) The token under which it was created.
 * @key project (string) The project of a network that is given only by name, where networks are
 * "projects/PROJECT/...".
 * @key other_id (string) A second id that also selects the zone.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_zones_add(clouddns_zones *zones, const char *id,
                                                const char *name, const char *const *settings,
                                                clouddns_error **err);

/**
 * Whether the caller needs the zones' tags. If not, a provider can skip the requests for them.
 * @param zones (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zones_wants_tags(const clouddns_zones *zones);

/**
 * The number of zones in the list.
 * @param zones (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zones_item_count(const clouddns_zones *zones);

/**
 * One zone of the list, in the order added.
 * @param zones (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from zones) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_zones_item(const clouddns_zones *zones, size_t index);

/**
 * Frees a list of zones.
 * @param zones (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_zones_free(clouddns_zones *zones);

#ifdef __cplusplus
}
#endif

#endif
