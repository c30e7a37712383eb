/** @file
 * Reading settings from a YAML or JSON file.
 */
#ifndef CLOUDDNS_CONFIG_FILE_H
#define CLOUDDNS_CONFIG_FILE_H

#include <clouddns/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The settings in a configuration file, each with its location. */
typedef struct clouddns_config_file clouddns_config_file;

/**
 * Reads a file that maps each key to one value or to a list of values. The caller checks the keys.
 * An empty file, a key without a value and a key that is given twice are CLOUDDNS_ERR_INPUT. No
 * error quotes a value, since it may be a secret.
 * @param path (borrowed)
 * @param out (out) (owned clouddns_config_file_free)
 * @param err (error) (nullable)
 * @since 1.1
 */
CLOUDDNS_API clouddns_status clouddns_config_file_open(const char *path, clouddns_config_file **out,
                                                       clouddns_error **err);

/**
 * The number of settings in the file. Each item of a list counts as one.
 * @param file (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_config_file_setting_count(const clouddns_config_file *file);

/**
 * One setting of the file, as "key=value".
 * @param file (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from file) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_config_file_setting(const clouddns_config_file *file,
                                                      size_t index);

/**
 * The number of locations, which is that of the settings.
 * @param file (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_config_file_location_count(const clouddns_config_file *file);

/**
 * The location of the key of the setting with the same index, as "PATH:LINE".
 * @param file (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from file) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_config_file_location(const clouddns_config_file *file,
                                                       size_t index);

/**
 * Frees the settings of a file, and overwrites their memory.
 * @param file (consumed) (nullable)
 * @since 1.1
 */
CLOUDDNS_API void clouddns_config_file_free(clouddns_config_file *file);

#ifdef __cplusplus
}
#endif

#endif
