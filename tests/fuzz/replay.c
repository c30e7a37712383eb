/* Runs a target without libFuzzer. Given a file, it prints what comes of it, in the
 * locale of the environment. Given a folder of
 * seeds, it runs each one, and again with each allocation failing in turn: that must either be
 * reported or make no difference. A seed is all good, or is named mixed-* and has a bad part. */
#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "../guest/allocations.h"
#include "base/file.h"
#include "fuzz.h"

static fuzz_outcome run(const cdns_buf *seed)
{
    LLVMFuzzerTestOneInput((const uint8_t *)cdns_buf_text(seed), seed->length);
    return fuzz_seen;
}

static bool replay(const char *path, const cdns_buf *seed)
{
    fuzz_outcome usual = run(seed);
    bool mixed = strstr(path, "/mixed-") != NULL;
    if (!usual.successes || usual.ran_out || mixed != (usual.failures > 0)) {
        printf("%s: %u calls succeeded and %u failed\n", path, usual.successes, usual.failures);
        return false;
    }
    for (size_t number = 1;; number++) {
        allocations_fail_at(number, false);
        fuzz_outcome starved = run(seed);
        if (!allocations_restore()) {
            printf("%s: %zu allocations\n", path, number - 1);
            return number > 1;
        }
        if (!starved.ran_out && starved.digest != usual.digest) {
            printf("%s: allocation %zu failed in silence, with this result:\n", path, number);
            fuzz_seen.verbose = true;
            allocations_fail_at(number, false);
            run(seed);
            allocations_restore();
            fuzz_seen.verbose = false;
            return false;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return fputs("usage: fuzz_TARGET FILE|FOLDER\n", stderr), 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    cdns_buf text = {0};
    glob_t seeds = {0};
    cdns_buf_printf(&text, "%s/*", argv[1]);
    bool passed = true;
    if (glob(cdns_buf_text(&text), 0, NULL, &seeds) == 0) {
        for (char **path = seeds.gl_pathv; *path; path++)
            passed &= !cdns_file_read(*path, SIZE_MAX, &text, NULL) && replay(*path, &text);
    } else {
        fuzz_seen.verbose = true;
        passed = setlocale(LC_ALL, "") && !cdns_file_read(argv[1], SIZE_MAX, &text, NULL) &&
                 run(&text).successes;
    }
    globfree(&seeds);
    cdns_buf_free(&text);
    return !passed;
}
