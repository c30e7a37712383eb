/* Private to this folder. Chooses how the values of a desired TXT set are split into strings. */
#ifndef CDNS_PLAN_TXT_SPLIT_H
#define CDNS_PLAN_TXT_SPLIT_H

#include "model/endpoint.h"
#include "ownership/name_state.h"

/* Each target gets the split that an endpoint asks for, else the live split, else the default one.
 * `all` lists the endpoints of the name, and may be NULL; those that may merge with `endpoint`
 * count. Returns `set` itself if it is not TXT, or if memory ran out. */
clouddns_record *cdns_with_txt_split(const cdns_name_state *state,
                                     const clouddns_endpoint *endpoint,
                                     const clouddns_endpoint *all, clouddns_record *set);

#endif
