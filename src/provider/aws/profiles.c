#include "provider/aws/profiles.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"

enum {
    FILE_LIMIT = 16 << 20
};

typedef enum {
    SECTION_OTHER,
    SECTION_PROFILE,
    SECTION_SERVICES,
} section_kind;

typedef struct {
    section_kind kind;
    const char *name;
    bool has_prefix; /* [profile default], as opposed to [default] */
    bool in_config;
    const char *file;
} section;

/* One line of a setting. The lines that continue a value follow its first line in the list. */
typedef struct {
    const section *section;
    const char *key;
    const char *value;
    bool continues;
    size_t line;
} entry;

typedef struct {
    cdns_profiles *profiles;
    const char *file;
    bool is_config;
    size_t line;
    const section *section;
    const char *key; /* of the last setting in this section */
    size_t key_indent;
} parser;

/* Moves *name past `word` and the space after it, and removes quotes. False if it is not there. */
static bool strip_prefix(const char **name, size_t *length, const char *word)
{
    size_t size = strlen(word);
    if (*length <= size || !cdns_after(*name, word) || !cdns_is_space((*name)[size]))
        return false;
    *name += size;
    *length = cdns_trim(name, *length - size);
    char quote = **name;
    if (*length > 2 && (quote == '"' || quote == '\'') && (*name)[*length - 1] == quote)
        ++*name, *length -= 2;
    return true;
}

static bool read_section(parser *ini, const char *line, size_t length)
{
    const char *end = memchr(line, ']', length);
    if (!end)
        return false;
    const char *name = line + 1;
    length = cdns_trim(&name, (size_t)(end - name));
    section parsed = {.in_config = ini->is_config, .file = ini->file};
    parsed.has_prefix = ini->is_config && strip_prefix(&name, &length, "profile");
    if (ini->is_config && !parsed.has_prefix && strip_prefix(&name, &length, "services"))
        parsed.kind = SECTION_SERVICES;
    parsed.name = cdns_arena_strndup(&ini->profiles->arena, name, length);
    if (!parsed.kind &&
        (!ini->is_config || parsed.has_prefix || cdns_equal(parsed.name, "default")))
        parsed.kind = SECTION_PROFILE;
    ini->section = cdns_arena_copy(&ini->profiles->arena, &parsed, sizeof parsed);
    ini->key = NULL;
    cdns_list_push(&ini->profiles->sections, ini->section);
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

static void add_entry(parser *ini, const char *value, size_t length, bool continues)
{
    cdns_arena *arena = &ini->profiles->arena;
    length = cdns_trim(&value, length_before_comment(value, length));
    entry parsed = {ini->section, ini->key, cdns_arena_strndup(arena, value, length), continues,
                    ini->line};
    cdns_list_push(&ini->profiles->entries, cdns_arena_copy(arena, &parsed, sizeof parsed));
}

/* False for a syntax error. */
static bool read_line(parser *ini, const char *line, size_t length, size_t indent)
{
    if (!length || *line == '#' || *line == ';')
        return true;
    if (ini->key && indent > ini->key_indent) {
        add_entry(ini, line, length, true);
        return true;
    }
    if (*line == '[')
        return read_section(ini, line, length);
    size_t split = strcspn(line, "=:\n");
    if (split >= length || !split || !ini->section)
        return false;
    const char *key = line;
    size_t key_length = cdns_trim(&key, split);
    ini->key = cdns_arena_strndup(&ini->profiles->arena, key, key_length);
    ini->key_indent = indent;
    add_entry(ini, line + split + 1, length - split - 1, false);
    return true;
}

clouddns_status cdns_profiles_parse(cdns_profiles *profiles, cdns_buf *text, const char *file,
                                    bool is_config, clouddns_error **err)
{
    CDNS_TRY(cdns_text_decode(text, file, err));
    parser ini = {profiles, file, is_config, .line = 1};
    for (const char *rest = cdns_buf_text(text); *rest; ini.line++) {
        size_t whole = strcspn(rest, "\n");
        const char *line = rest;
        size_t length = cdns_trim(&line, whole);
        bool ok = read_line(&ini, line, length, (size_t)(line - rest));
        if (profiles->arena.failed || profiles->sections.failed || profiles->entries.failed)
            return cdns_no_memory(err);
        if (!ok)
            return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s:%zu: expected %s", file, ini.line,
                             ini.section ? "[NAME] or KEY = VALUE" : "[NAME] first");
        rest += whole + (rest[whole] == '\n');
    }
    return CLOUDDNS_OK;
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

static const section *last_section(const cdns_profiles *profiles, section_kind kind,
                                   const char *name, bool in_config)
{
    const section *found = NULL;
    CDNS_EACH (const section, each, &profiles->sections)
        if (each->kind == kind && each->in_config == in_config && cdns_equal(each->name, name))
            found = each;
    return found;
}

/* The index of a setting's first line, or SIZE_MAX. As in configparser, [DEFAULT] gives values to
 * all sections of its file. Of [default] and [profile default], only the later one counts. */
static size_t find_entry(const cdns_profiles *profiles, const section *wanted, const char *key)
{
    size_t own = SIZE_MAX;
    size_t inherited = SIZE_MAX;
    for (size_t i = 0; wanted && i < profiles->entries.count; i++) {
        const entry *each = profiles->entries.items[i];
        const section *in = each->section;
        if (each->continues || in->in_config != wanted->in_config ||
            !cdns_equal_nocase(each->key, key))
            continue;
        if (in->kind == wanted->kind && in->has_prefix == wanted->has_prefix &&
            cdns_equal(in->name, wanted->name))
            own = i;
        else if (!in->has_prefix && cdns_equal(in->name, "DEFAULT"))
            inherited = i;
    }
    return own != SIZE_MAX ? own : inherited;
}

static size_t find_in_profile(const cdns_profiles *profiles, cdns_profile_file file,
                              const char *name, const char *key)
{
    size_t index = SIZE_MAX;
    if (file != CDNS_CONFIG_FILE)
        index = find_entry(profiles, last_section(profiles, SECTION_PROFILE, name, false), key);
    if (file != CDNS_CREDENTIALS_FILE && index == SIZE_MAX)
        index = find_entry(profiles, last_section(profiles, SECTION_PROFILE, name, true), key);
    return index;
}

/* The line that continues the value of the line at `index`, or NULL. */
static const entry *continuation(const cdns_profiles *profiles, size_t index)
{
    const entry *next = index == SIZE_MAX ? NULL : cdns_list_at(&profiles->entries, index + 1);
    return next && next->continues ? next : NULL;
}

bool cdns_profiles_have(const cdns_profiles *profiles, const char *name)
{
    return last_section(profiles, SECTION_PROFILE, name, true) ||
           last_section(profiles, SECTION_PROFILE, name, false);
}

const char *cdns_profiles_find(const cdns_profiles *profiles, cdns_profile_file file,
                               const char *name, const char *key)
{
    const entry *found =
        cdns_list_at(&profiles->entries, find_in_profile(profiles, file, name, key));
    return found ? found->value : NULL;
}

const char *cdns_profiles_get(const cdns_profiles *profiles, const char *name, const char *key)
{
    const char *value = cdns_profiles_find(profiles, CDNS_EITHER_FILE, name, key);
    return value && *value ? value : NULL;
}

void cdns_profiles_add_lines(const cdns_profiles *profiles, const char *name, const char *key,
                             cdns_buf *out)
{
    size_t index = find_in_profile(profiles, CDNS_EITHER_FILE, name, key);
    for (const entry *line = cdns_list_at(&profiles->entries, index); line;
         line = continuation(profiles, index++))
        cdns_buf_printf(out, "%s%s", line->continues ? " " : "", line->value);
}

clouddns_status cdns_profiles_check_single_lines(const cdns_profiles *profiles, const char *name,
                                                 const char *const *keys, clouddns_error **err)
{
    for (; *keys; keys++) {
        const entry *next =
            continuation(profiles, find_in_profile(profiles, CDNS_EITHER_FILE, name, *keys));
        if (next)
            return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                             "%s:%zu: this line is indented, so it continues the value of %s, "
                             "which must be on one line",
                             next->section->file, next->line, *keys);
    }
    return CLOUDDNS_OK;
}

bool cdns_profiles_have_services(const cdns_profiles *profiles, const char *name)
{
    return last_section(profiles, SECTION_SERVICES, name, true) != NULL;
}

const char *cdns_profiles_service_endpoint(const cdns_profiles *profiles, const char *name,
                                           const char *service)
{
    const char *url = NULL;
    size_t index =
        find_entry(profiles, last_section(profiles, SECTION_SERVICES, name, true), service);
    for (const entry *line; (line = continuation(profiles, index)); index++) {
        const char *rest = cdns_after(line->value, "endpoint_url");
        rest = rest ? cdns_after(rest + strspn(rest, " \t"), "=") : NULL;
        url = rest ? rest + strspn(rest, " \t") : url;
    }
    return url && *url ? url : NULL;
}

void cdns_profiles_free(cdns_profiles *profiles)
{
    cdns_list_free(&profiles->sections);
    cdns_list_free(&profiles->entries);
    cdns_arena_wipe(&profiles->arena);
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
