#include "provider/aws/profiles.h"

#include <openssl/crypto.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"

enum {
    FILE_LIMIT = 16 << 20
};

typedef struct {
    const char *profile;
    const char *key; /* NULL for the section's own line */
    char *value;
} entry;

typedef struct {
    cdns_profiles *profiles;
    bool is_config;
    bool in_section;
    const char *profile; /* NULL in a section that is no profile */
    bool in_block;       /* below a key with no value, such as `s3 =` */
    size_t block_indent;
} parser;

static void add_entry(parser *ini, const char *key, char *value)
{
    entry made = {ini->profile, key, value};
    if (ini->profile)
        cdns_list_push(&ini->profiles->entries,
                       cdns_arena_copy(&ini->profiles->arena, &made, sizeof made));
}

static bool read_section(parser *ini, const char *line, size_t length)
{
    const char *end = memchr(line, ']', length);
    if (!end)
        return false;
    const char *name = line + 1;
    length = cdns_trim(&name, (size_t)(end - name));
    bool is_profile = !ini->is_config || (length == 7 && cdns_after(name, "default"));
    if (ini->is_config && length > 8 && cdns_after(name, "profile") && cdns_is_space(name[7])) {
        is_profile = true;
        name += 8;
        length = cdns_trim(&name, length - 8);
        if (length > 2 && (*name == '"' || *name == '\'') && name[length - 1] == *name)
            name++, length -= 2;
    }
    ini->in_section = true;
    ini->in_block = false;
    ini->profile = is_profile ? cdns_arena_strndup(&ini->profiles->arena, name, length) : NULL;
    add_entry(ini, NULL, NULL);
    return true;
}

/* A comment starts at `#` or `;` after a space, outside quotes. */
static size_t length_before_comment(const char *value, size_t length)
{
    char quote = 0;
    for (size_t i = 0; i < length; i++) {
        if (value[i] == '"' || value[i] == '\'') {
            if (!quote || quote == value[i])
                quote = (char)(quote ? 0 : value[i]);
        } else if (!quote && i && cdns_is_space(value[i - 1]) && strchr("#;", value[i])) {
            return i;
        }
    }
    return length;
}

static bool read_setting(parser *ini, const char *line, size_t length, size_t indent)
{
    if (ini->in_block && indent > ini->block_indent)
        return true;
    size_t split = strcspn(line, "=:\n");
    if (split >= length || !split || !ini->in_section)
        return false;
    const char *value = line + split + 1;
    size_t value_length = cdns_trim(&value, length_before_comment(value, length - split - 1));
    size_t key_length = cdns_trim(&line, split);
    ini->in_block = value_length == 0;
    ini->block_indent = indent;
    cdns_arena *arena = &ini->profiles->arena;
    add_entry(ini, cdns_arena_strndup(arena, line, key_length),
              cdns_arena_strndup(arena, value, value_length));
    return true;
}

clouddns_status cdns_profiles_parse(cdns_profiles *profiles, cdns_buf *text, const char *file,
                                    bool is_config, clouddns_error **err)
{
    CDNS_TRY(cdns_text_decode(text, file, err));
    parser ini = {profiles, is_config};
    size_t number = 1;
    for (const char *rest = cdns_buf_text(text); *rest; number++) {
        size_t full = strcspn(rest, "\n");
        const char *line = rest;
        size_t length = cdns_trim(&line, full);
        bool ok = !length || *line == '#' || *line == ';' ||
                  (*line == '[' ? read_section(&ini, line, length)
                                : read_setting(&ini, line, length, (size_t)(line - rest)));
        if (!ok)
            return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s:%zu: expected %s", file, number,
                             ini.in_section ? "[NAME] or KEY = VALUE" : "[NAME] first");
        rest += full + (rest[full] == '\n');
    }
    return profiles->arena.failed || profiles->entries.failed ? cdns_no_memory(err) : CLOUDDNS_OK;
}

clouddns_status cdns_profiles_read(cdns_profiles *profiles, const char *path, bool is_config,
                                   clouddns_error **err)
{
    /* A container's user often may not enter $HOME, which is no fault. */
    struct stat about;
    if (!path || stat(path, &about) != 0)
        return CLOUDDNS_OK;
    cdns_buf text = {0};
    clouddns_status status = cdns_file_read(path, FILE_LIMIT, &text, err);
    if (!status)
        status = cdns_profiles_parse(profiles, &text, path, is_config, err);
    cdns_buf_wipe(&text);
    return status;
}

bool cdns_profiles_have(const cdns_profiles *profiles, const char *name)
{
    CDNS_EACH (const entry, each, &profiles->entries)
        if (cdns_equal(each->profile, name))
            return true;
    return false;
}

const char *cdns_profiles_get(const cdns_profiles *profiles, const char *name, const char *key)
{
    const char *value = NULL;
    CDNS_EACH (const entry, each, &profiles->entries)
        if (each->key && cdns_equal(each->profile, name) && cdns_equal_nocase(each->key, key))
            value = each->value;
    return value && *value ? value : NULL;
}

void cdns_profiles_free(cdns_profiles *profiles)
{
    CDNS_EACH (entry, each, &profiles->entries)
        if (each->value)
            OPENSSL_cleanse(each->value, strlen(each->value));
    cdns_list_free(&profiles->entries);
    cdns_arena_free(&profiles->arena);
    *profiles = (cdns_profiles){0};
}

clouddns_status cdns_split_command(const char *command, cdns_arena *arena, cdns_list *words,
                                   clouddns_error **err)
{
    char *out = cdns_arena_alloc(arena, strlen(command) + 1);
    if (!out)
        return cdns_no_memory(err);
    for (const char *at = command; *(at += strspn(at, " \t")); *out++ = '\0') {
        CDNS_TRY(cdns_list_add(words, out, err));
        char quote = 0;
        for (; *at && (quote || (*at != ' ' && *at != '\t')); at++) {
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1]))))
                *out++ = *++at;
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                *out++ = *at;
        }
        if (quote)
            return cdns_fail(err, CLOUDDNS_ERR_CREDENTIALS, "a quote is not closed");
    }
    return CLOUDDNS_OK;
}
