/* Making a source, and giving it inputs. */
#include "source/source.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"

clouddns_status clouddns_source_new(const char *const *settings, clouddns_source **out,
                                    clouddns_error **err)
{
    CDNS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return cdns_no_memory(err);
    clouddns_status status = cdns_source_options_read(&(*out)->options, settings, err);
    if (status != CLOUDDNS_OK) {
        clouddns_source_free(*out);
        *out = NULL;
    }
    return status;
}

static clouddns_status add_input(clouddns_source *source, const char *path, cdns_input input,
                                 clouddns_error **err)
{
    if (!CDNS_WITH_FILES)
        return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "this build cannot read files");
    source->changed = true;
    input.path = cdns_arena_strdup(&source->arena, path);
    return cdns_list_add(&source->inputs,
                         input.path ? cdns_arena_copy(&source->arena, &input, sizeof input) : NULL,
                         err);
}

clouddns_status clouddns_source_add_path(clouddns_source *source, const char *path,
                                         clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    CDNS_REQUIRE(path, err);
    CDNS_EACH (const cdns_input, input, &source->inputs)
        if (!input->in_memory && cdns_equal(input->path, path))
            return CLOUDDNS_OK;
    return add_input(source, path, (cdns_input){0}, err);
}

clouddns_status clouddns_source_add_text(clouddns_source *source, const char *name,
                                         const char *text, clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    CDNS_REQUIRE(name, err);
    CDNS_REQUIRE(text, err);
    cdns_input input = {.in_memory = true};
    cdns_buf_add(&input.text, text);
    clouddns_status status = cdns_buf_check(&input.text, err);
    if (status == CLOUDDNS_OK)
        status = cdns_text_decode(&input.text, name, err);
    if (status == CLOUDDNS_OK)
        status = add_input(source, name, input, err);
    if (status != CLOUDDNS_OK)
        cdns_buf_free(&input.text);
    return status;
}

clouddns_status clouddns_source_add_cluster(clouddns_source *source, const char *const *settings,
                                            clouddns_error **err)
{
    CDNS_REQUIRE(source, err);
    if (source->cluster)
        return cdns_fail(err, CLOUDDNS_ERR_INVALID, "this source has a cluster already");
#if CDNS_WITH_KUBERNETES
    source->changed = true;
    return cdns_cluster_new(&source->options, &source->dependencies, settings, &source->cluster,
                            err);
#else
    (void)settings;
    return cdns_fail(err, CLOUDDNS_ERR_UNSUPPORTED, "this build has no Kubernetes client");
#endif
}

void clouddns_source_free(clouddns_source *source)
{
    if (!source)
        return;
#if CDNS_WITH_KUBERNETES
    cdns_cluster_free(source->cluster);
#endif
    CDNS_EACH (cdns_input, input, &source->inputs)
        cdns_buf_free(&input->text);
    cdns_list_free(&source->inputs);
    cdns_dependencies_free(&source->dependencies);
    cdns_buf_free(&source->fingerprint);
    cdns_buf_free(&source->last_poll);
    cdns_arena_free(&source->arena);
    cdns_source_options_free(&source->options);
    free(source->nodes);
    free(source);
}
