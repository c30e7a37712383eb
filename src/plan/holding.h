/* One name in one zone while it is planned: what is there, whose it is, and what is wanted. */
#ifndef CDNS_PLAN_HOLDING_H
#define CDNS_PLAN_HOLDING_H

#include "plan/planning.h"

/* Who holds a set, by whichever tool's marker. */
typedef struct {
    cdns_tool tool;
    const char *owner;
    const char *source; /* its tag; NULL if the marker names none */
    bool merged;
    bool modified; /* it no longer matches its marker's sum */
    bool sealed;   /* the marker is encrypted */
} cdns_tenure;

/* What one endpoint asks for in one zone: one set, or an A and an AAAA set. */
typedef struct cdns_offer {
    struct cdns_offer *next;
    const clouddns_endpoint *from;
    clouddns_record *sets[2]; /* NULL after the last; none if the endpoint is in doubt */
    bool merged;
    int standing; /* how well it fits what is live; the highest keeps the name */
} cdns_offer;

typedef enum {
    CDNS_KEEP,
    CDNS_WRITE,
    CDNS_DELETE,
    CDNS_RELEASE
} cdns_fate;

/* One type and set id: a live set, a marker's claim, a wanted set, or several of these. */
typedef struct cdns_slot {
    struct cdns_slot *next;
    cdns_type type;
    const char *set_id;
    const clouddns_record *stored; /* as the provider has it; NULL if there is none */
    const clouddns_record *live;   /* the same, under its set id if sets are folded */
    cdns_tenure tenure;
    bool identified; /* every tool's markers were looked at */
    bool nameless;   /* a folded item that no claim gives an id */
    bool ours;
    bool adopted;
    cdns_fate fate;
    const clouddns_record *want;
    const cdns_offer *offer;
} cdns_slot;

typedef struct cdns_link {
    struct cdns_link *next;
    const clouddns_record *record;
} cdns_link;

/* Records in the order added. */
typedef struct {
    cdns_link *first;
    cdns_link *last;
    size_t count;
} cdns_chain;

/* All of it lives in the run's scratch memory. */
typedef struct {
    cdns_planning *run;
    cdns_site *site;
    const cdns_node *node; /* NULL if the zone has nothing at the name */
    cdns_slot *slots;
    cdns_offer *offers;
    bool frozen;  /* what exists may not change */
    bool removes; /* it loses a set that nothing replaces */
    cdns_chain deletes;
    cdns_chain creates;
} cdns_holding;

/* Makes the slots of what is live and claimed. */
void cdns_holding_survey(cdns_holding *holding);

cdns_slot *cdns_holding_slot(const cdns_holding *holding, cdns_type type, const char *set_id);

/* Finds or adds a slot. NULL if memory ran out. */
cdns_slot *cdns_holding_obtain(cdns_holding *holding, cdns_type type, const char *set_id);

/* Looks at the other tools' markers too. That may cost reads, so it is done on demand. */
void cdns_slot_identify(cdns_holding *holding, cdns_slot *slot);

/* Whether an explicit adoption lets us take a set that is not ours. */
bool cdns_slot_is_adoptable(cdns_holding *holding, cdns_slot *slot);

/* Whether two sets have one key, with A, AAAA, CNAME and aliases counted as one type. */
bool cdns_sets_compete(const clouddns_record *a, const clouddns_record *b);

/* Whether DNS, or routing, does not let them stand side by side. */
bool cdns_sets_clash(const clouddns_record *a, const clouddns_record *b);

/* Skips NULL, which stands for memory having run out. */
void cdns_chain_add(cdns_holding *holding, cdns_chain *chain, const clouddns_record *record);
bool cdns_chain_has_key(const cdns_chain *chain, const clouddns_record *record);

/* The steps, in order; each has a file of its own. */
void cdns_add_offer(cdns_holding *holding, const clouddns_endpoint *endpoint);
void cdns_settle_rivals(cdns_holding *holding);
void cdns_decide(cdns_holding *holding);
void cdns_write_unit(cdns_holding *holding);

#endif
