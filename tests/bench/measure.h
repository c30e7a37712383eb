/* What the benchmark's C programs share. */
#ifndef CDNS_BENCH_MEASURE_H
#define CDNS_BENCH_MEASURE_H

#include <clouddns/clouddns.h>

enum {
    TEXT_SIZE = 256
};

/* This process's CPU time, in seconds. */
double cpu_seconds(void);
double median(double *values, size_t count);

/* These end the program on a failure. */
size_t parse_count(const char *text);
void check(clouddns_status status, clouddns_error *const *err);
void *allocate(size_t count, size_t size);

/* The name and the address that every peer is given. */
void make_name(size_t index, const char *zone, char out[TEXT_SIZE]);
void make_address(size_t index, char out[TEXT_SIZE]);

/* The most that this process has had resident, in bytes. */
size_t peak_memory(void);

#endif
