/* Writing HCL as `tofu fmt` lays it out. A zeroed writer is empty. */
#ifndef CDNS_OUTPUT_TERRAFORM_HCL_H
#define CDNS_OUTPUT_TERRAFORM_HCL_H

#include "model/packed.h"

typedef struct {
    cdns_buf text;
    cdns_buf pending; /* keys and values, packed, of the attributes that are aligned together */
    unsigned depth;
    bool opened; /* the last line opened a block */
} cdns_hcl;

/* Starts a block; `format` gives what comes before the brace. */
void cdns_hcl_open(cdns_hcl *hcl, const char *format, ...) CDNS_PRINTF(2, 3);
void cdns_hcl_close(cdns_hcl *hcl);

/* An attribute whose value is code. Never pass it a user's text. */
void cdns_hcl_code(cdns_hcl *hcl, const char *key, const char *format, ...) CDNS_PRINTF(3, 4);

/* An attribute whose value is a string, or nothing for NULL. */
void cdns_hcl_text(cdns_hcl *hcl, const char *key, const char *text);

/* Adds a quoted string in which nothing is interpolated. */
void cdns_hcl_quote(cdns_buf *out, const char *text);

/* Hands the text over, to free(), and empties the writer. */
clouddns_status cdns_hcl_finish(cdns_hcl *hcl, char **out, clouddns_error **err);

#endif
