/* The simulation of providers without atomic batches. It has one zone, and two owners who want one
 * name. Where the other simulation rolls dice, this one tries every point for each fault. */
#ifndef CDNS_SIMULATION_STEPWISE_H
#define CDNS_SIMULATION_STEPWISE_H

#include "world.h"

#define ZONE_NAME "example.com"
#define THE_NAME "www.example.com"
#define PERSONS_ADDRESS "192.0.2.66"
#define NEIGHBOURS_ADDRESS "192.0.2.99"

/* What a create does to a set that exists. Only the first kind also has exact deletes. */
typedef enum {
    REFUSES,
    OVERWRITES,
    APPENDS,
    CREATE_STYLES
} create_style;

typedef struct {
    create_style style;
    bool has_replace;
    bool reads_names;
} provider_kind;

typedef enum {
    NO_FAULT,
    CRASH,         /* the call takes effect, and the program dies */
    LOSE_RESPONSE, /* the call takes effect, and its response is lost */
    LOSE_REQUEST,
    IGNORE, /* a write reports success, and does nothing */
    REFUSE,
    OUTAGE,
    FAULTS
} fault;

/* One run of a program. */
typedef struct program {
    int owner;
    clouddns_sync *sync;
    unsigned calls;
    unsigned writes;
    unsigned fault_at; /* the call that is hit, counting from 1 */
    fault fault;
    void (*interrupt)(void); /* if set, it runs just before that call */
    bool dead;
    bool last_call_wrote;
} program;

extern provider_kind kind;
extern bool has_neighbours;  /* a person and the second owner each have a value in the A set */
extern bool has_unread_edit; /* by a person, since the name was last read */

typedef enum {
    SUCCEEDED,
    FAILED,
    NEEDS_REPLACE
} outcome;

/* Returns whether the run got as far as call number `at`. */
typedef bool scenario(size_t from, size_t to, unsigned at, size_t variant);

/* stepwise_main.c */
void start(program *user);
outcome apply_and_free(program *user, clouddns_endpoints *endpoints);
void at_every_call(const char *what, scenario *play, size_t from, size_t to, size_t variant);

/* stepwise_sharing.c */
void run_sharing_races(void);

/* stepwise_provider.c */
clouddns_provider *open_stepwise_provider(program *user);

/* stepwise_checks.c. `before` is what the write replaced or deleted, or NULL. */
void check_step(const program *user, const record_set *before, const record_set *after);
bool is_marked(const record_set *set, int owner);
const char *describe_records(void);
void check_markers_are_final(void);

static inline contents *stored(void)
{
    return &the.zones[0].now;
}

#endif
