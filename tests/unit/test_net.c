#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "net/call.h"
#include "net/process.h"
#include "net/timestamp.h"
#include "net/url.h"
#include "net/xml.h"
#include "support.h"

START_TEST(urls_are_http_with_a_plain_host)
{
    cdns_url url;
    ASSERT_OK(cdns_url_parse("https://[::1]:8443/a?b", &url, &error));
    ck_assert(url.secure && url.port == 8443 && cdns_url_is_loopback(&url));
    ck_assert_str_eq(url.path, "/a?b");
    for (const char *const *bad = STRINGS("file:///etc", "http://", "http://a:b@c", "http://a:0",
                                          "http://a:65536", "http://a#b", "http://[::1");
         *bad; bad++)
        ASSERT_FAILS(cdns_url_parse(*bad, &url, &error), CLOUDDNS_ERR_INVALID, "URL");
    cdns_buf text = {0};
    cdns_url_add_query(&text, "a", "é *~/");
    cdns_url_add_query(&text, "b", NULL);
    cdns_url_add_query(&text, "c", "");
    ck_assert_str_eq(text.data, "?a=%C3%A9%20%2A~%2F&c=");
    cdns_buf_free(&text);
}
END_TEST

START_TEST(timestamps)
{
    int64_t seconds;
    ck_assert(cdns_timestamp_parse("2026-01-31T23:30:00.123-01:30", &seconds));
    ck_assert_int_eq(seconds, 1769907600); /* 2026-02-01T01:00:00Z */
    for (const char *const *bad = STRINGS("", "2026-01-31", "2026-13-01T00:00:00Z",
                                          "2026-01-31T00:00:00", "2026-01-31T00:00:00Zx");
         *bad; bad++)
        ck_assert_msg(!cdns_timestamp_parse(*bad, &seconds), "took \"%s\"", *bad);
}
END_TEST

START_TEST(the_rate_limit_keeps_its_cap_and_recovers_from_throttling)
{
    cdns_rate_limit rate_limit = {0};
    ASSERT_OK(cdns_rate_limit_configure(&rate_limit, STRINGS("rate=2.5"), &error));
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 1000), 0);
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 1100), 300);
    cdns_rate_limit_slow_down(&rate_limit, 1000, 1200);
    cdns_rate_limit_slow_down(&rate_limit, 1100, 1300);
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 2000), 0);
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 2000), 600);
    for (int i = 0; i < 10; i++)
        cdns_rate_limit_speed_up(&rate_limit);
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 3000), 0);
    ck_assert_uint_eq(cdns_rate_limit_take(&rate_limit, 3000), 400);
}
END_TEST

START_TEST(xml_has_no_entities_and_a_bounded_depth)
{
    const char *entities = "<!DOCTYPE a [<!ENTITY b \"c\">]><a>&b;</a>";
    ASSERT_FAILS(cdns_xml_parse(entities, strlen(entities), "a", NULL, NULL, &error),
                 CLOUDDNS_ERR_PROTOCOL, "document type");
    cdns_buf deep = {0};
    for (int i = 0; i <= CDNS_XML_MAX_DEPTH; i++)
        cdns_buf_add(&deep, "<a>");
    ASSERT_FAILS(cdns_xml_parse(deep.data, deep.length, "a", NULL, NULL, &error),
                 CLOUDDNS_ERR_PROTOCOL, "nests");
    cdns_buf_free(&deep);
}
END_TEST

START_TEST(a_process_gets_its_variables_and_is_bounded)
{
    cdns_buf out = {0};
    ASSERT_OK(cdns_process_run(NULL, STRINGS("printenv", "HOME"), STRINGS("HOME=a", "HOME=b"), &out,
                               &error));
    ck_assert_str_eq(out.data, "b\n");
    ASSERT_FAILS(cdns_process_run(NULL, STRINGS("yes"), NULL, &out, &error),
                 CLOUDDNS_ERR_CREDENTIALS, "1 MiB");
    cdns_buf_free(&out);
}
END_TEST

/* A server on loopback that answers each request with the next reply; "" hangs up. */
static struct {
    int listener;
    const char *const *replies;
    size_t request_count;
    pthread_t thread;
    char url[64];
} server;

static void *serve(void *unused)
{
    char request[4096];
    for (int client; (client = accept(server.listener, NULL, NULL)) >= 0; close(client)) {
        while (read(client, request, sizeof request) > 0) {
            const char *reply = server.replies[server.request_count];
            server.request_count += reply != NULL;
            if (!reply || !*reply || write(client, reply, strlen(reply)) < 0)
                break;
        }
    }
    return unused;
}

static cdns_service start_server(const char *const *replies)
{
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    server.listener = socket(AF_INET, SOCK_STREAM, 0);
    server.replies = replies;
    server.request_count = 0;
    ck_assert(!bind(server.listener, (struct sockaddr *)&address, length) &&
              !getsockname(server.listener, (struct sockaddr *)&address, &length) &&
              !listen(server.listener, 8) && !pthread_create(&server.thread, NULL, serve, NULL));
    snprintf(server.url, sizeof server.url, "http://127.0.0.1:%u/", ntohs(address.sin_port));
    cdns_service service = {0};
    ASSERT_OK(cdns_http_new(NULL, &service.http, &error));
    return service;
}

/* Returns how many requests it received. */
static size_t stop_server(cdns_service *service, cdns_call *call)
{
    cdns_call_clear(call);
    cdns_http_free(service->http);
    shutdown(server.listener, SHUT_RDWR);
    pthread_join(server.thread, NULL);
    close(server.listener);
    return server.request_count;
}

#define RESPONSE_OK "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

START_TEST(a_write_is_not_resent_when_a_reused_connection_dies)
{
    cdns_service service = start_server(STRINGS(RESPONSE_OK, "", RESPONSE_OK));
    cdns_call call = {.request = {.method = "POST", .url = server.url, .at_most_once = true}};
    ASSERT_OK(cdns_call_run(&service, NULL, &call, &error));
    ASSERT_FAILS(cdns_call_run(&service, NULL, &call, &error), CLOUDDNS_ERR_UNKNOWN, "127.0.0.1");
    ck_assert_uint_eq(stop_server(&service, &call), 2);
}
END_TEST

START_TEST(a_read_is_retried)
{
    cdns_service service =
        start_server(STRINGS("", "HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n", RESPONSE_OK));
    cdns_call call = {.request.url = server.url};
    ASSERT_OK(cdns_call_run(&service, NULL, &call, &error));
    ck_assert_str_eq(call.request.response.data, "ok");
    ck_assert_uint_eq(stop_server(&service, &call), 3);
}
END_TEST

enum {
    RETRY_AFTER_MS = 60 /* longer than the first backoff */
};

/* The header has only whole seconds, which would make the test slow. */
static clouddns_status ask_for_a_delay(void *refused_at, cdns_call *call, clouddns_error **err)
{
    (void)err;
    call->request.retry_after_ms = RETRY_AFTER_MS;
    *(uint64_t *)refused_at = wait_for_end_of_millisecond();
    return cdns_call_classify_code(call);
}

static clouddns_status check_the_delay(void *refused_at, clouddns_context *context, cdns_call *call,
                                       clouddns_error **err)
{
    (void)context, (void)call, (void)err;
    ck_assert_uint_ge(now_ns() - *(uint64_t *)refused_at, RETRY_AFTER_MS * UINT64_C(1000000));
    return CLOUDDNS_OK;
}

START_TEST(a_retry_never_comes_before_retry_after)
{
    cdns_service service =
        start_server(STRINGS("HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n", RESPONSE_OK));
    uint64_t refused_at = 0;
    service.self = &refused_at;
    service.classify = ask_for_a_delay;
    service.prepare = check_the_delay;
    cdns_call call = {.request.url = server.url};
    ASSERT_OK(cdns_call_run(&service, NULL, &call, &error));
    ck_assert_uint_eq(stop_server(&service, &call), 2);
}
END_TEST

static clouddns_status collect(void *self, const char *bytes, size_t length, clouddns_error **err)
{
    cdns_buf_add_bytes(self, bytes, length);
    return cdns_buf_check(self, err);
}

START_TEST(a_stream_is_delivered_in_chunks_and_survives_a_cancelled_poll)
{
    cdns_service service =
        start_server(STRINGS("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n"));
    cdns_buf received = {0};
    cdns_call call = {.request = {.url = server.url, .sink = collect, .sink_self = &received}};
    ASSERT_OK(cdns_http_start(service.http, &call.request, &error));
    ASSERT_OK(cdns_http_poll(service.http, NULL, 30000, &error));
    ck_assert_pstr_eq(received.data, "ab");
    clouddns_context cancelled = {.cancelled = true};
    ASSERT_FAILS(cdns_http_poll(service.http, &cancelled, UINT64_MAX, &error),
                 CLOUDDNS_ERR_CANCELLED, "cancelled");
    ck_assert(!call.request.done);
    cdns_buf_free(&received);
    ck_assert_uint_eq(stop_server(&service, &call), 1);
}
END_TEST

/* As a TLS library may, in the middle of a transfer. */
static clouddns_status write_to_closed_pipe(void *self, const char *bytes, size_t length,
                                            clouddns_error **err)
{
    (void)err;
    int ends[2];
    ck_assert(!pipe(ends) && !close(ends[0]));
    *(bool *)self = write(ends[1], bytes, length) < 0;
    close(ends[1]);
    return CLOUDDNS_OK;
}

START_TEST(sigpipe_never_reaches_the_host_and_its_own_is_kept)
{
    cdns_service service = start_server(STRINGS(RESPONSE_OK, RESPONSE_OK));
    bool broke = false;
    cdns_call call = {
        .request = {.url = server.url, .sink = write_to_closed_pipe, .sink_self = &broke}};
    signal(SIGPIPE, SIG_DFL);
    ASSERT_OK(cdns_call_run(&service, NULL, &call, &error));
    ck_assert(broke);

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    raise(SIGPIPE);
    ASSERT_OK(cdns_call_run(&service, NULL, &call, &error));
    ck_assert_int_eq(sigtimedwait(&signals, NULL, &(struct timespec){0}), SIGPIPE);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    stop_server(&service, &call);
}
END_TEST

START_TEST(a_header_with_a_line_break_is_refused)
{
    cdns_service service = start_server(STRINGS(RESPONSE_OK));
    cdns_call call = {.request = {.url = server.url, .headers = STRINGS("Token: a\r\nOther: b")}};
    ASSERT_FAILS(cdns_call_run(&service, NULL, &call, &error), CLOUDDNS_ERR_INVALID, "line break");
    ck_assert_uint_eq(stop_server(&service, &call), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, urls_are_http_with_a_plain_host);
    tcase_add_test(tests, timestamps);
    tcase_add_test(tests, the_rate_limit_keeps_its_cap_and_recovers_from_throttling);
    tcase_add_test(tests, xml_has_no_entities_and_a_bounded_depth);
    tcase_add_test(tests, a_process_gets_its_variables_and_is_bounded);
    tcase_add_test(tests, a_write_is_not_resent_when_a_reused_connection_dies);
    tcase_add_test(tests, a_read_is_retried);
    tcase_add_loop_test(tests, a_retry_never_comes_before_retry_after, 0, 5);
    tcase_add_test(tests, a_stream_is_delivered_in_chunks_and_survives_a_cancelled_poll);
    tcase_add_test(tests, sigpipe_never_reaches_the_host_and_its_own_is_kept);
    tcase_add_test(tests, a_header_with_a_line_break_is_refused);
}
