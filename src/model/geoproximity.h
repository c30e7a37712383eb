/* Private to this folder. The coordinates and the bias of geoproximity routing. They keep their
 * text, because a delete must match what is stored, and are compared by value. */
#ifndef CDNS_MODEL_GEOPROXIMITY_H
#define CDNS_MODEL_GEOPROXIMITY_H

#include "model/attributes.h"

/* Each takes NULL for a value that is not set. */
bool cdns_same_coordinates(const char *a, const char *b);
bool cdns_same_bias(const char *a, const char *b);

/* Checks an endpoint's values, and removes spaces from them. Returns NULL, or what is wrong. */
const char *cdns_geoproximity_from_user(cdns_attributes *attributes, cdns_arena *arena);

#endif
