/** @file
 * A desired state as Terraform configuration, for its AWS and Google providers.
 */
#ifndef CLOUDDNS_TERRAFORM_H
#define CLOUDDNS_TERRAFORM_H

#include <clouddns/sync.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A generated Terraform configuration, and the problems found while generating it. It never changes
 * once it is returned.
 */
typedef struct clouddns_terraform clouddns_terraform;

/**
 * Generates HCL for the whole desired state. It reads the zones, and changes nothing. Blocks. A
 * target or a network may be "terraform://" and an attribute reference, such as
 * "terraform://aws_vpc.main.id". If a problem leaves out something that Terraform may own, the HCL
 * makes Terraform's plan fail, so that nothing is destroyed.
 * @param sync (borrowed) Its zones are those of "route53", "google", or one of each.
 * @param context (borrowed) (nullable)
 * @param endpoints (borrowed)
 * @param settings (settings) (nullable)
 * @key state (string) What `tofu state list` prints, to tell Terraform's records from other ones.
 * @param out (out) (owned clouddns_terraform_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_sync_terraform(clouddns_sync *sync, clouddns_context *context,
                                                     const clouddns_endpoints *endpoints,
                                                     const char *const *settings,
                                                     clouddns_terraform **out,
                                                     clouddns_error **err);

/**
 * The generated configuration, as the text of a `.tf` file.
 * @param terraform (borrowed)
 * @return (borrowed-from terraform)
 * @since 1.0
 */
CLOUDDNS_API const char *clouddns_terraform_hcl(const clouddns_terraform *terraform);

/**
 * The number of problems found while generating the configuration.
 * @param terraform (borrowed)
 * @since 1.0
 */
CLOUDDNS_API size_t clouddns_terraform_problem_count(const clouddns_terraform *terraform);

/**
 * One problem found while generating the configuration, sorted by DNS name.
 * @param terraform (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from terraform) (nullable) NULL past the end.
 * @since 1.0
 */
CLOUDDNS_API const clouddns_problem *clouddns_terraform_problem(const clouddns_terraform *terraform,
                                                                size_t index);

/**
 * Whether any problem of the configuration has the severity error.
 * @param terraform (borrowed)
 * @since 1.0
 */
CLOUDDNS_API bool clouddns_terraform_has_errors(const clouddns_terraform *terraform);

/**
 * Formats the generated configuration as HCL or JSON.
 * @param terraform (borrowed)
 * @param format Text is the HCL alone; JSON holds the HCL and the problems.
 * @param out (out) (owned clouddns_string_free)
 * @param err (error) (nullable)
 * @since 1.0
 */
CLOUDDNS_API clouddns_status clouddns_terraform_render(const clouddns_terraform *terraform,
                                                       clouddns_format format, char **out,
                                                       clouddns_error **err);

/**
 * Frees a generated Terraform configuration.
 * @param terraform (consumed) (nullable)
 * @since 1.0
 */
CLOUDDNS_API void clouddns_terraform_free(clouddns_terraform *terraform);

#ifdef __cplusplus
}
#endif

#endif
