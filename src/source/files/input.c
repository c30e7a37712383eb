#include "source/files/input.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"
#include "base/text.h"

typedef struct {
    int descriptor;
    const char *name;
    const clouddns_context *context;
    cdns_buf *text;
    bool ended;
} stream;

static clouddns_status cannot_read(const char *name, clouddns_error **err)
{
    char reason[CDNS_ERRNO_SIZE];
    if (errno == ENOMEM)
        return cdns_no_memory(err);
    return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: %s", name, cdns_errno_text(errno, reason));
}

static clouddns_status too_large(const char *name, clouddns_error **err)
{
    return cdns_fail(err, CLOUDDNS_ERR_INPUT,
                     "%s: larger than the limit of %d MiB; split it, or use JSON Lines", name,
                     CDNS_MAX_FILE_BYTES >> 20);
}

static clouddns_status read_more(stream *in, clouddns_error **err)
{
    return cdns_file_read_more(in->context, in->descriptor, in->name, in->text, &in->ended, err);
}

static clouddns_status read_rest(stream *in, clouddns_error **err)
{
    while (!in->ended) {
        CDNS_TRY(read_more(in, err));
        if (in->text->length > CDNS_MAX_FILE_BYTES)
            return too_large(in->name, err);
    }
    return cdns_text_decode(in->text, in->name, err);
}

static clouddns_status read_lines(stream *in, cdns_contents *contents, clouddns_error **err)
{
    cdns_buf *text = in->text;
    CDNS_TRY(cdns_contents_begin(contents, in->name, err));
    size_t start = cdns_after(text->data, "\xef\xbb\xbf") ? 3 : 0;
    for (size_t line = 1;; start = 0) {
        const char *end;
        for (; (end = memchr(text->data + start, '\n', text->length - start)); line++) {
            size_t length = (size_t)(end - text->data) - start;
            CDNS_TRY(cdns_contents_read_line(contents, text->data + start, length, line, err));
            start += length + 1;
        }
        size_t left = text->length - start;
        if (in->ended) {
            CDNS_TRY(cdns_contents_read_line(contents, text->data + start, left, line, err));
            return cdns_contents_end(contents, err);
        }
        if (left > CDNS_MAX_LINE_BYTES)
            return cdns_bad_input(err, in->name, line,
                                  "the line is longer than the limit of %d MiB",
                                  CDNS_MAX_LINE_BYTES >> 20);
        if (start)
            memmove(text->data, text->data + start, left);
        cdns_buf_truncate(text, left);
        CDNS_TRY(read_more(in, err));
    }
}

static clouddns_status read_regular(stream *in, const struct stat *info, cdns_contents *contents,
                                    clouddns_error **err)
{
    CDNS_TRY(read_more(in, err));
    bool utf16 = strlen(cdns_buf_text(in->text)) < in->text->length;
    if (cdns_is_json_lines(in->name) && !utf16)
        return read_lines(in, contents, err);
    if (info->st_size > CDNS_MAX_FILE_BYTES)
        return too_large(in->name, err);
    CDNS_TRY(read_rest(in, err));
    return cdns_contents_read(contents, in->name, cdns_buf_text(in->text), in->text->length, err);
}

static int open_input(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static clouddns_status read_file(const char *path, cdns_contents *contents, clouddns_error **err)
{
    cdns_buf text = {0};
    stream in = {open_input(path), path, contents->context, &text};
    if (in.descriptor < 0)
        return cannot_read(path, err);
    struct stat info;
    clouddns_status status = fstat(in.descriptor, &info) == 0
                                 ? read_regular(&in, &info, contents, err)
                                 : cannot_read(path, err);
    close(in.descriptor);
    cdns_buf_free(&text);
    return status;
}

/* Hidden names are left out: editors' copies, and the `..data` of a mounted ConfigMap, whose files
 * have links at the top. */
static bool is_input_name(const char *name)
{
    return *name != '.' && (cdns_has_extension(name, ".yaml") || cdns_has_extension(name, ".yml") ||
                            cdns_has_extension(name, ".json") || cdns_is_json_lines(name));
}

static clouddns_status list_folder(const char *path, cdns_arena *arena, cdns_list *files,
                                   clouddns_error **err)
{
    DIR *folder = opendir(path);
    if (!folder)
        return cannot_read(path, err);
    const char *slash = cdns_ends_with(path, "/") ? "" : "/";
    const struct dirent *entry;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): this stream is ours alone. */
    while (errno = 0, (entry = readdir(folder)))
        if (is_input_name(entry->d_name))
            cdns_list_push(files, cdns_arena_printf(arena, "%s%s%s", path, slash, entry->d_name));
    clouddns_status status = errno ? cannot_read(path, err) : CLOUDDNS_OK;
    closedir(folder);
    cdns_list_sort_unique(files);
    return files->failed ? cdns_no_memory(err) : status;
}

static clouddns_status read_folder(const char *path, cdns_contents *contents, clouddns_error **err)
{
    cdns_arena arena = {0};
    cdns_list files = {0};
    clouddns_status status = list_folder(path, &arena, &files, err);
    if (status == CLOUDDNS_OK && !files.count)
        status = cdns_fail(err, CLOUDDNS_ERR_INPUT,
                           "%s: the folder holds no .yaml, .yml, .json or .jsonl file", path);
    for (size_t i = 0; status == CLOUDDNS_OK && i < files.count; i++)
        status = read_file(files.items[i], contents, err);
    cdns_list_free(&files);
    cdns_arena_free(&arena);
    return status;
}

static bool is_standard_input(const cdns_input *input)
{
    return strcmp(input->path, "-") == 0;
}

static const char *name_of(const cdns_input *input)
{
    return is_standard_input(input) ? "stdin" : input->path;
}

/* A second read would find the pipe empty or, worse, find the rest of it. */
static clouddns_status remember_pipe(cdns_input *input, const clouddns_context *context,
                                     clouddns_error **err)
{
    if (input->pipe_failed)
        return cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: an earlier read of this pipe failed",
                         name_of(input));
    stream in = {is_standard_input(input) ? STDIN_FILENO : open_input(input->path), name_of(input),
                 context, &input->text};
    if (in.descriptor < 0)
        return cannot_read(input->path, err);
    clouddns_status status = read_rest(&in, err);
    if (!is_standard_input(input))
        close(in.descriptor);
    input->in_memory = status == CLOUDDNS_OK;
    input->pipe_failed = !input->in_memory;
    return status;
}

static void add_file_fingerprint(const char *path, cdns_buf *out)
{
    struct stat info = {0};
    (void)stat(path, &info);
    cdns_buf_printf(out, "%s %ju %jd %jd\n", path, (uintmax_t)info.st_ino, (intmax_t)info.st_size,
                    (intmax_t)cdns_file_change_time(&info));
}

void cdns_input_add_fingerprint(const cdns_input *input, cdns_buf *out)
{
    struct stat info;
    if (input->in_memory || is_standard_input(input) || stat(input->path, &info) != 0)
        return;
    if (S_ISREG(info.st_mode))
        add_file_fingerprint(input->path, out);
    if (!S_ISDIR(info.st_mode))
        return;
    cdns_arena arena = {0};
    cdns_list files = {0};
    out->failed |= list_folder(input->path, &arena, &files, NULL) == CLOUDDNS_ERR_NO_MEMORY;
    CDNS_EACH (const char, file, &files)
        add_file_fingerprint(file, out);
    cdns_list_free(&files);
    cdns_arena_free(&arena);
}

/* Half of a file that is being written, or a folder's old and new files mixed, could lack names. */
static clouddns_status read_unchanged(const cdns_input *input, bool folder, cdns_contents *contents,
                                      clouddns_error **err)
{
    cdns_buf before = {0};
    cdns_buf after = {0};
    cdns_input_add_fingerprint(input, &before);
    clouddns_status status = (folder ? read_folder : read_file)(input->path, contents, err);
    cdns_input_add_fingerprint(input, &after);
    if (status == CLOUDDNS_OK && (before.failed || after.failed))
        status = cdns_no_memory(err);
    if (status == CLOUDDNS_OK && strcmp(cdns_buf_text(&before), cdns_buf_text(&after)) != 0)
        status =
            cdns_fail(err, CLOUDDNS_ERR_INPUT, "%s: it changed while it was read", input->path);
    cdns_buf_free(&before);
    cdns_buf_free(&after);
    return status;
}

clouddns_status cdns_input_read(cdns_input *input, cdns_contents *contents, clouddns_error **err)
{
    if (!input->in_memory && !is_standard_input(input)) {
        struct stat info;
        if (stat(input->path, &info) != 0)
            return cannot_read(input->path, err);
        if (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
            return read_unchanged(input, S_ISDIR(info.st_mode), contents, err);
    }
    if (!input->in_memory)
        CDNS_TRY(remember_pipe(input, contents->context, err));
    return cdns_contents_read(contents, name_of(input), cdns_buf_text(&input->text),
                              input->text.length, err);
}
