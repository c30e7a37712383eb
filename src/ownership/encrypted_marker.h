/* Private to this folder. Reads external-dns's encrypted markers. */
#ifndef CDNS_OWNERSHIP_ENCRYPTED_MARKER_H
#define CDNS_OWNERSHIP_ENCRYPTED_MARKER_H

#include "model/sync_config.h"

/* Returns the plain text, or NULL if the key does not decrypt it. */
const char *cdns_decrypt_marker(const cdns_config *config, const char *text, cdns_arena *arena);
bool cdns_looks_encrypted(const char *text);

#endif
