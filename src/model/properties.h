/* Provider-specific properties of a record set. They are kept as one text: a JSON object of
 * strings, with sorted keys and no spaces, so that equal properties are equal texts. */
#ifndef CDNS_MODEL_PROPERTIES_H
#define CDNS_MODEL_PROPERTIES_H

#include <jansson.h>

#include "base/arena.h"

/* Puts *text, which may be NULL, in that form, and adds each `property=NAME=VALUE` of `settings`.
 * With no properties it becomes NULL. Returns NULL, or what is wrong. */
const char *cdns_properties_normalize(const char **text, const char *const *settings,
                                      cdns_arena *arena);

/* The text of an object of strings. NULL if it is empty, and when memory runs out, which marks the
 * arena. */
const char *cdns_properties_format(const json_t *object, cdns_arena *arena);

/* The object of a text in that form. NULL if memory ran out. */
json_t *cdns_properties_parse(const char *text);

bool cdns_properties_are_valid(const json_t *object);

#endif
