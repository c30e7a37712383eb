/** @file
 * All of libclouddns. `doc/api-conventions.md` explains the notes in brackets.
 */
#ifndef CLOUDDNS_H
#define CLOUDDNS_H

#include <clouddns/backends.h>
#include <clouddns/balancer.h>
#include <clouddns/base.h>
#include <clouddns/config_file.h>
#include <clouddns/context.h>
#include <clouddns/controller.h>
#include <clouddns/coverage.h>
#include <clouddns/credentials.h>
#include <clouddns/dns_ops.h>
#include <clouddns/endpoint.h>
#include <clouddns/groups.h>
#include <clouddns/lookup.h>
#include <clouddns/object_result.h>
#include <clouddns/plan.h>
#include <clouddns/planner.h>
#include <clouddns/problem.h>
#include <clouddns/provider.h>
#include <clouddns/record.h>
#include <clouddns/saved.h>
#include <clouddns/source.h>
#include <clouddns/sync.h>
#include <clouddns/terraform.h>
#include <clouddns/testing.h>
#include <clouddns/version.h>
#include <clouddns/waiter.h>

#endif
