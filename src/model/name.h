/* Domain names in canonical form: lower case, no final dot, A-labels, and every byte outside
 * `a-z0-9_*-` and `/` as a decimal escape. A dot therefore always separates labels. */
#ifndef CDNS_MODEL_NAME_H
#define CDNS_MODEL_NAME_H

#include <clouddns/base.h>

enum {
    CDNS_NAME_LONGEST = 253,
    CDNS_MAX_LABEL_LENGTH = 63,
    CDNS_NAME_SIZE = 1024
};

/* These two return NULL, or why the text is not a valid name. */

/* As people type it: Unicode is fine, escapes and special characters are not. */
const char *cdns_name_from_user(const char *text, char out[CDNS_NAME_SIZE]);

/* In zone-file syntax, absolute. The root becomes "". */
const char *cdns_name_from_zone(const char *text, char out[CDNS_NAME_SIZE]);

/* The length of a name that is canonical except for a final dot, which is not counted, and has only
 * letters, digits, "-" and "_". 0 for any other text. Nearly all names are such. */
size_t cdns_name_ordinary_length(const char *text);

/* The error that stands for memory having run out; compare by address. */
extern const char cdns_out_of_memory[];

/* Reads one zone-file character, `\X` or `\DDD` included, and moves on. -1 if invalid. */
int cdns_zone_char(const char **text);

/* Whether `name` is `ancestor` or lies below it. */
bool cdns_name_within(const char *name, const char *ancestor);

/* Whether it is under .k8s.local, where kOps spreads names by gossip and not by DNS. */
bool cdns_name_is_gossip(const char *name);

/* What is left of a mistyped name once the stray characters are taken out. `out` must be as large
 * as `typed`. */
void cdns_name_guess(const char *typed, char *out);

/* The name without its first label; NULL if it has only one. */
const char *cdns_name_parent(const char *name);

/* Compares by reversed labels, each ended by a dot: the order in which Route 53 lists. */
int cdns_name_order(const char *a, const char *b);

#endif
