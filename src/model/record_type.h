/* The table of record types. To add a type, add its constant here and its row in record_type.c. */
#ifndef CDNS_MODEL_RECORD_TYPE_H
#define CDNS_MODEL_RECORD_TYPE_H

#include "base/buf.h"

/* Capabilities for a provider that stores more than the default types. */
#define CDNS_CLOUD_TYPES "type=A,AAAA,CNAME,TXT,MX,SRV,NS,CAA,PTR,HTTPS,SVCB,TLSA,SSHFP,DS,NAPTR"
#define CDNS_ALL_TYPES CDNS_CLOUD_TYPES ",DNAME"

typedef enum {
    CDNS_A,
    CDNS_AAAA,
    CDNS_CNAME,
    CDNS_TXT,
    CDNS_MX,
    CDNS_SRV,
    CDNS_NS,
    CDNS_CAA,
    CDNS_PTR,
    CDNS_HTTPS,
    CDNS_SVCB,
    CDNS_TLSA,
    CDNS_SSHFP,
    CDNS_DS,
    CDNS_NAPTR,
    CDNS_DNAME,
    CDNS_OTHER, /* a type that is read and left alone; for an endpoint, no type was given */
} cdns_type;

/* The syntax of one value. rdata.c has a parser for each. */
typedef enum {
    CDNS_RDATA_UNKNOWN,
    CDNS_RDATA_ADDRESS,
    CDNS_RDATA_HOST, /* `numbers` 16-bit numbers, then a host name */
    CDNS_RDATA_TEXT,
    CDNS_RDATA_CAA,
    CDNS_RDATA_DIGEST, /* `numbers` numbers, of which the last names a hash algorithm, then hex */
    CDNS_RDATA_NAPTR,
    CDNS_RDATA_SVCB,
} cdns_rdata_syntax;

typedef struct {
    const char *name;
    cdns_rdata_syntax syntax;
    /* Types of one class compete for a name. A, AAAA and CNAME all have the class CDNS_A. */
    cdns_type type_class;
    bool by_default;         /* a provider that lists no types can store it */
    int numbers;             /* how many numbers start the value */
    const char *usage;       /* the error for a value that has the wrong fields */
    bool delegates;          /* it belongs to a delegation, so the parent zone stores it */
    uint8_t digest_bytes[5]; /* by hash algorithm; 0 allows any length */
    bool merges;             /* several sources may each add values to one set */
} cdns_type_info;

extern const cdns_type_info cdns_types[CDNS_OTHER + 1];

static inline const char *cdns_type_name(cdns_type type)
{
    return cdns_types[type].name;
}

static inline cdns_type cdns_type_class(cdns_type type)
{
    return cdns_types[type].type_class;
}

/* Whether it is A or AAAA. */
static inline bool cdns_type_is_address(cdns_type type)
{
    return cdns_types[type].syntax == CDNS_RDATA_ADDRESS;
}

/* Whether an endpoint of this type has addresses or host names as targets. No type means that. */
static inline bool cdns_type_points_to_host(cdns_type type)
{
    return type == CDNS_OTHER || cdns_type_class(type) == CDNS_A;
}

static inline bool cdns_type_delegates(cdns_type type)
{
    return cdns_types[type].delegates;
}

/* Ignores case. Returns CDNS_OTHER for NULL and for an unknown type. */
cdns_type cdns_type_parse(const char *text);

/* A bit for each type that has `by_default`. */
unsigned cdns_default_types(void);

/* Adds a list such as "A, AAAA and PTR". `last` is the word before the last type. */
void cdns_type_list(const char *last, cdns_buf *out);

/* Adds a bit to *types for each value of a repeated key. A value may list several, with commas. */
clouddns_status cdns_types_parse(const char *const *settings, const char *key, unsigned *types,
                                 clouddns_error **err);

#endif
