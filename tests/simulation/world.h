/* A simulated cloud that owners and a person share. It uses the public API alone, and reads
 * markers with code of its own, so that it shares no mistake with the library. */
#ifndef CDNS_SIMULATION_WORLD_H
#define CDNS_SIMULATION_WORLD_H

#include <clouddns/clouddns.h>

#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum {
    ZONES = 3,
    NAMES = 10,
    OWNERS = 3,
    ACTORS = OWNERS + 1, /* the last is a second replica of the first owner */
    SOURCES = 4,
    WISHES = 4, /* for one name; see wish_role */
    MOST_SETS = 512,
    MOST_VALUES = 32,
    PERSON = -1,
    SUM_LENGTH = 8,
    INTERVAL_MS = 60000,
    AUDIT_INTERVALS = 20,
};

/* A record set. Once stored it never changes, but for `writer`. */
typedef struct {
    const char *name;
    const char *order; /* the labels reversed */
    const char *type;
    const char *set_id; /* "" if it is not routed */
    const char *weight;
    uint32_t ttl;
    bool alias;
    const char *values[MOST_VALUES + 1];
    int writer; /* the owner whose record it is, or PERSON */
} record_set;

typedef struct {
    size_t count;
    record_set *sets[MOST_SETS];
} contents;

typedef struct logged {
    struct logged *earlier;
    unsigned token;
    const char *name;
} logged;

typedef struct {
    const char *id;
    const char *name;
    bool is_private;
    contents now;
    logged *log;
} zone;

typedef enum {
    LIKE_ROUTE53,   /* aliases, ranges, record counts and blame */
    LIKE_CLOUD_DNS, /* folded sets, single names and a change log */
    BARE,           /* whole listings and nothing else */
    FLAVOURS
} flavour;

typedef enum {
    MAIN_ADDRESS,
    SECOND_SET, /* beside a weighted main address */
    TEXT,
    RIVAL /* another address, perhaps from another source */
} wish_role;

typedef enum {
    UNWANTED,
    IPV4,
    DUAL_STACK,
    HOST,
    ALIAS,
    REFERENCE,
    /* These are pending or invalid. */
    PENDING,
    MISTYPED,
    LOST_REFERENCE,
    SHAPES
} shape;

typedef struct {
    shape shape;
    bool weighted;
    clouddns_visibility visibility;
    unsigned source;
    unsigned version;
    unsigned ttl;
} wish;

typedef struct {
    wish of[NAMES][WISHES];
} wishes;

/* One running program. */
typedef struct {
    int owner;
    bool by_source; /* a reconciler, which syncs one source at a time */
    clouddns_provider *provider;
    clouddns_sync *sync;
    bool busy;
    bool killed;
    wishes seen;       /* what it has read; a replica's may lag */
    int source;        /* the one that it is syncing, or -1 for all */
    int failed_source; /* the one that it could not read, or -1 */
} actor;

typedef struct {
    uint64_t seed;
    unsigned step;
    flavour flavour;
    unsigned page_size;
    unsigned batch_size;
    unsigned fault_percent; /* of calls; 0 in the calm at the end */
    bool pages_by_offset;   /* so that a listing can skip and repeat sets */
    bool has_replica;
    unsigned last_token;
    zone zones[ZONES];
    wishes wanted[OWNERS];
    actor actors[ACTORS];
    bool disturbed[NAMES]; /* the person has been at this name */
} world;

typedef struct {
    bool verbose;
    const char *expected; /* the failure that this run is meant to meet */
    uint64_t steps, writes, stale_writes, faults, restarts, edits, holds, plans_compared;
} run_state;

extern world the;
extern run_state run;
extern const char *const names[NAMES];
extern const char *const owners[OWNERS];
extern const char *const sources[SOURCES];

/* support.c: dice, a clock that only pretends to wait, and memory that lasts for one world. */
void begin_world(uint64_t seed);
void end_world(void);
unsigned roll(unsigned sides);
bool chance(unsigned percent);
void pass_time(uint64_t milliseconds);
void *keep(size_t size);
const char *text(const char *format, ...) PRINTF_LIKE;
void trace(const char *format, ...) PRINTF_LIKE;
_Noreturn void broken(const char *format, ...) PRINTF_LIKE;
void must(clouddns_status status);

/* store.c */
record_set *new_set(const char *name, const char *type, uint32_t ttl, const char *value);
const char *order_of(const char *name);
int compare_sets(const record_set *a, const record_set *b);
bool same_values(const record_set *a, const record_set *b);
bool same_content(const record_set *a, const record_set *b);
bool is_type(const record_set *set, const char *type);
bool is_address(const record_set *set);
bool cannot_coexist(const record_set *a, const record_set *b);
record_set *find_set(const contents *in, const record_set *like);
bool has_room_for(const contents *in, const record_set *set);
void add_set(contents *to, record_set *set);
void remove_set(contents *from, const record_set *like);
void log_change(zone *in, const char *name);
const char *describe(const record_set *set);

/* markers.c */
typedef struct {
    const char *value;
    char type[8], set_id[8], owner[16], sum[SUM_LENGTH + 1];
} claim;
const char *marker_name(const zone *in, const char *name);
bool names_source(const claim *held, unsigned source);
size_t claims_at(const zone *in, const contents *state, const char *name, claim *out);
bool claim_covers(const claim *held, const record_set *set);
bool sum_matches(const claim *held, const record_set *set);

/* cloud.c */
clouddns_provider *open_cloud(actor *user);

/* person.c */
void edit_by_hand(void);

/* wishes.c */
void change_wish(int owner);
bool is_unusable(const wish *asked);
bool zone_holds(const zone *in, const char *name);
bool goes_to(const wish *asked, const char *name, const zone *in);
bool has_in_hand(const actor *user, const wish *asked);
const char *set_id_of(int owner, wish_role role, const wish *asked);
size_t sets_for(int owner, size_t name, wish_role role, const wish *asked, record_set **out);
clouddns_endpoints *endpoints_of(const actor *user);

/* checks.c, outcome.c */
void check_write(const actor *user, const zone *in, const contents *after);
void check_outcome(const actor *user);

/* guards.c */
void run_guarded_world(uint64_t seed);

/* sharing.c */
void run_sharing_world(uint64_t seed);

/* main.c */
void take_step(void);

#endif
