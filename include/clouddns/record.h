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

/** A list of record sets that only grows. */
typedef struct clouddns_records clouddns_records;

/** A zone. It never changes. (value clouddns_zones_add) */
typedef struct clouddns_zone clouddns_zone;

/** A list of zones that only grows. */
typedef struct clouddns_zones clouddns_zones;

/**
 * The name: lower case, no final dot, odd bytes as decimal escapes.
 * @param record (borrowed)
 * @return (borrowed-from record)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_name(const clouddns_record *record);

/**
 * The type in upper case, such as "A".
 * @param record (borrowed)
 * @return (borrowed-from record)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_type(const clouddns_record *record);

/**
 * Seconds to live; 0 for an alias.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API uint32_t clouddns_record_ttl(const clouddns_record *record);

/**
 * Whether it is an alias; its one target is then a host name.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_record_is_alias(const clouddns_record *record);

/**
 * How many targets there are.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_record_target_count(const clouddns_record *record);

/**
 * A target in canonical form; they are sorted and hold no repeats.
 * @param record (borrowed)
 * @param index From zero.
 * @return (borrowed-from record) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_target(const clouddns_record *record, size_t index);

/**
 * How many values there are.
 * @param record (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_record_value_count(const clouddns_record *record);

/**
 * A value in zone-file syntax: spelt and ordered as it was read, or as it is to be written.
 * @param record (borrowed)
 * @param index From zero.
 * @return (borrowed-from record) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_value(const clouddns_record *record, size_t index);

/**
 * One of the settings that clouddns_records_add() takes.
 * @param record (borrowed)
 * @param key (borrowed) Such as "set_id".
 * @keys clouddns_records_add
 * @return (borrowed-from record) (nullable) NULL where it is not set.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_record_setting(const clouddns_record *record, const char *key);

/**
 * Make an empty list.
 * @param out (out) (owned clouddns_records_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_records_new(clouddns_records **out, clouddns_error **err);

/**
 * Add a record set as it is stored. One whose type or values we do not model is kept as opaque.
 * @param records (borrowed)
 * @param name (borrowed) Absolute, in zone-file syntax; the final dot is optional.
 * @param type (borrowed) Any type.
 * @param ttl Seconds to live.
 * @param values (strings) (nullable) In zone-file syntax, names absolute. For an alias, its host.
 * @param settings (settings) (nullable)
 * @key set_id (string) Tells routed sets apart. With `folded_sets`, "#" and the item's position in
 * three digits.
 * @key weight (string) Weighted routing.
 * @key region (string) Latency routing.
 * @key failover (string) PRIMARY or SECONDARY.
 * @key continent (string) Geolocation routing.
 * @key country (string) Geolocation routing; "*" is the default.
 * @key subdivision (string) Narrows `country`.
 * @key location (string) Routing by the nearest cloud region.
 * @key multivalue (bool) Multivalue answers.
 * @key health_check (string) The id of a health check.
 * @key alias_zone (string) Makes it an alias into the zone with this id.
 * @key evaluate_health (bool) Whether an alias follows its target's health.
 * @key opaque (bool) It uses something that we do not model, and is never changed.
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
 * Add a copy of a record set.
 * @param records (borrowed)
 * @param record (borrowed)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_records_add_copy(clouddns_records *records,
                                                       const clouddns_record *record,
                                                       clouddns_error **err);

/**
 * How many record sets there are.
 * @param records (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_records_item_count(const clouddns_records *records);

/**
 * A record set, in the order added.
 * @param records (borrowed)
 * @param index From zero.
 * @return (borrowed-from records) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_record *clouddns_records_item(const clouddns_records *records,
                                                          size_t index);

/**
 * Free a list of record sets.
 * @param records (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_records_free(clouddns_records *records);

/**
 * The provider's id for it.
 * @param zone (borrowed)
 * @return (borrowed-from zone)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_id(const clouddns_zone *zone);

/**
 * The name: lower case, no final dot.
 * @param zone (borrowed)
 * @return (borrowed-from zone)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_name(const clouddns_zone *zone);

/**
 * Whether only its networks see it.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zone_is_private(const clouddns_zone *zone);

/**
 * How many networks there are.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_network_count(const clouddns_zone *zone);

/**
 * A network that it is attached to.
 * @param zone (borrowed)
 * @param index From zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_network(const clouddns_zone *zone, size_t index);

/**
 * How many name servers there are.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_name_server_count(const clouddns_zone *zone);

/**
 * A server to delegate it to.
 * @param zone (borrowed)
 * @param index From zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_name_server(const clouddns_zone *zone, size_t index);

/**
 * How many tags there are.
 * @param zone (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zone_tag_count(const clouddns_zone *zone);

/**
 * A tag or label as KEY=VALUE, where the listing had them.
 * @param zone (borrowed)
 * @param index From zero.
 * @return (borrowed-from zone) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_tag(const clouddns_zone *zone, size_t index);

/**
 * The first value of one of the settings that clouddns_zones_add() takes.
 * @param zone (borrowed)
 * @param key (borrowed) Such as "comment".
 * @keys clouddns_zones_add
 * @return (borrowed-from zone) (nullable) NULL where it is not set.
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_zone_setting(const clouddns_zone *zone, const char *key);

/**
 * Make an empty list.
 * @param out (out) (owned clouddns_zones_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_zones_new(clouddns_zones **out, clouddns_error **err);

/**
 * Add a zone to a listing.
 * @param zones (borrowed)
 * @param id (borrowed) Unique within the provider.
 * @param name (borrowed) In zone-file syntax; the final dot is optional.
 * @param settings (settings) (nullable)
 * @key private (bool) Only its networks see it.
 * @key record_count (int) How many record sets it holds, where the listing tells.
 * @key network (strings) The networks that it is attached to.
 * @key name_server (strings) The servers to delegate it to.
 * @key tag (strings) Its tags or labels, each as KEY=VALUE.
 * @key comment (string) Its comment or description.
 * @key reference (string) The token under which it was created.
 * @key project (string) Whose network a name alone means, where networks are
 * "projects/PROJECT/...".
 * @key other_id (string) A second id that also picks it.
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_zones_add(clouddns_zones *zones, const char *id,
                                                const char *name, const char *const *settings,
                                                clouddns_error **err);

/**
 * Whether the caller needs tags, for a provider that pays to fetch them.
 * @param zones (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_zones_wants_tags(const clouddns_zones *zones);

/**
 * How many zones there are.
 * @param zones (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_zones_item_count(const clouddns_zones *zones);

/**
 * A zone, in the order added.
 * @param zones (borrowed)
 * @param index From zero.
 * @return (borrowed-from zones) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_zone *clouddns_zones_item(const clouddns_zones *zones, size_t index);

/**
 * Free a list of zones.
 * @param zones (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_zones_free(clouddns_zones *zones);

#ifdef __cplusplus
}
#endif

#endif
