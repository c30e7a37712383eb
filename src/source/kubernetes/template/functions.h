/* Private to this folder. The functions that a template can call. */
#ifndef CDNS_SOURCE_KUBERNETES_TEMPLATE_FUNCTIONS_H
#define CDNS_SOURCE_KUBERNETES_TEMPLATE_FUNCTIONS_H

#include "source/kubernetes/template/value.h"

enum {
    CDNS_GO_MAX_ARGUMENTS = 16
};

typedef struct {
    const cdns_go_value *args;
    size_t count;
    const cdns_template_data *data;
    cdns_arena *arena;
    cdns_buf text;     /* for building the result */
    const char *error; /* set by a function that fails */
} cdns_go_call;

typedef struct {
    const char *name;
    size_t min_args;
    size_t max_args;
    cdns_go_value (*run)(cdns_go_call *call); /* NULL for `and` and `or`, which stop early */
    bool takes_collections;                   /* otherwise each argument has a text */
} cdns_go_function;

/* NULL for an unknown name. */
const cdns_go_function *cdns_go_function_find(const char *name);

#endif
