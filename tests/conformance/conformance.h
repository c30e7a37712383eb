/* Checks that a DNS provider keeps the rules that the library relies on. See doc/providers.md. */
#ifndef CLOUDDNS_CONFORMANCE_H
#define CLOUDDNS_CONFORMANCE_H

#include <clouddns/clouddns.h>
#include <stdio.h>

/* Runs every check in the zone with this name or id, and writes a TAP report. It works below one
 * random name, and removes what it made. True if no check failed. */
bool conformance_run(clouddns_provider *provider, const char *zone, FILE *report);

#endif
