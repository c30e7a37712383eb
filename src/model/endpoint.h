/* One endpoint: checking it, and its canonical form. */
#ifndef CDNS_MODEL_ENDPOINT_H
#define CDNS_MODEL_ENDPOINT_H

#include <clouddns/endpoint.h>

#include "model/record.h"

#define CDNS_FILE_SOURCE "file"

/* Starts a target or a network that is an attribute of one of Terraform's resources. */
#define CDNS_TERRAFORM_SCHEME "terraform://"

enum {
    CDNS_TAG_SIZE = 80
};

/* An endpoint's settings, except its line. Endpoints with the same settings share one. */
typedef struct {
    const char *key;                   /* the settings as given */
    const cdns_attributes *attributes; /* NULL if there are none */
    const char *source;
    const char *source_tag;
    const char *file;
    const char *zone_id;
    const char *pending;
    const char *error;
    const char *ttl_text;      /* NULL if none was given */
    cdns_packed strings;       /* TXT values in zone-file syntax, whose split is kept */
    cdns_packed given_targets; /* of an invalid endpoint, which has a copy of the options */
    uint32_t ttl;
    cdns_type type;
    clouddns_visibility visibility;
    bool has_unknown_type; /* a type was given, and `error` says what is wrong with it */
    bool shared;
    bool alias_wanted;
    bool alias_refused;
    bool dual_stack; /* its alias target is known to have IPv6 addresses too */
} cdns_endpoint_options;

typedef enum {
    CDNS_TARGET_IPV4 = 1,
    CDNS_TARGET_IPV6 = 2,
    CDNS_TARGET_HOST = 4,
    CDNS_TARGET_REFERENCE = 8,
} cdns_target_kind;

struct clouddns_endpoint {
    const char *name;
    clouddns_endpoint *next; /* with the same name */
    const cdns_endpoint_options *options;
    uint32_t line;
    uint16_t size;
    uint16_t count;
    uint8_t kinds;        /* of its targets, if it is of the address class */
    bool leads : 1;       /* it is the first in the list for its name */
    bool has_private : 1; /* among its addresses */
    char targets[];
};

extern const char *const cdns_endpoint_keys[];

/* Adds the settings that give the same endpoint again, except its line. */
void cdns_endpoint_list_settings(const clouddns_endpoint *endpoint, cdns_arena *arena,
                                 cdns_list *out);

/* Fills the options from settings whose keys were checked. A bad value becomes its error. */
void cdns_endpoint_options_parse(cdns_endpoint_options *options, const char *const *settings,
                                 cdns_arena *arena);

/* Makes an endpoint that borrows `name`. A bad target becomes its error. NULL if memory ran out. */
clouddns_endpoint *cdns_endpoint_new(cdns_arena *arena, const char *name,
                                     const char *const *targets,
                                     const cdns_endpoint_options *options, cdns_buf *scratch);

/* Adds the settings of an endpoint that asks for exactly this set. Its targets are the set's. */
void cdns_settings_for_record(const clouddns_record *set, cdns_arena *arena, cdns_list *out);

/* A copy of `options` with this error, unless it has one already. */
const cdns_endpoint_options *cdns_endpoint_options_with_error(cdns_arena *arena,
                                                              const cdns_endpoint_options *options,
                                                              const char *error);

cdns_packed cdns_endpoint_targets(const clouddns_endpoint *endpoint);

/* The same, but for an invalid endpoint the texts that were given as its targets. */
cdns_packed cdns_endpoint_given_targets(const clouddns_endpoint *endpoint);

cdns_type cdns_endpoint_class(const clouddns_endpoint *endpoint);

/* For a canonical target of the address class. */
cdns_target_kind cdns_target_kind_of(const char *target);

/* The object that it came from, or else its file and line. Never NULL. */
const char *cdns_endpoint_origin(const clouddns_endpoint *endpoint, cdns_arena *arena);

/* Whether a source's key is "file", KIND/NAME or KIND/NAMESPACE/NAME. */
bool cdns_source_is_valid(const char *source);

/* Whether the values of two sources may merge: both are files, or objects of one namespace. */
bool cdns_sources_share_group(const char *a, const char *b);

/* Whether a source's key or tag starts with this kind. */
bool cdns_source_has_kind(const char *source, const char *kind);

/* How markers name a valid source: "file", or its kind and a digest, since markers are public. */
void cdns_source_tag(const char *source, char out[CDNS_TAG_SIZE]);

#endif
