#include "net/dns.h"
#include "support.h"

START_TEST(servers_are_addresses_with_an_optional_port)
{
    static const char *const cases[][2] = {
        {"192.0.2.1", "192.0.2.1:53"},
        {"192.0.2.1:5353", "192.0.2.1:5353"},
        {"::1", "[::1]:53"},
        {"[::1]", "[::1]:53"},
        {"[::1]:54", "[::1]:54"},
        {"", NULL},
        {"example.com", NULL},
        {"192.0.2.1:", NULL},
        {"192.0.2.1:0", NULL},
        {"[::1]54", NULL},
        {"[::1", NULL},
    };
    for (size_t i = 0; i < CDNS_COUNT(cases); i++) {
        cdns_dns_server server;
        bool parsed = cdns_dns_server_parse(cases[i][0], 53, &server);
        ck_assert_pstr_eq(parsed ? server.text : NULL, cases[i][1]);
    }
}
END_TEST

START_TEST(resolv_conf_gives_its_name_servers)
{
    cdns_arena arena = {0};
    cdns_list servers = {0};
    cdns_dns_parse_resolv_conf(
        "# nameserver 192.0.2.9\nsearch example\r\nnameserver\t192.0.2.1 # a\n"
        "nameserver odd\n nameserver 2001:db8::1",
        &arena, &servers);
    ck_assert_uint_eq(servers.count, 2);
    ck_assert_str_eq(((cdns_dns_server *)servers.items[0])->text, "192.0.2.1:53");
    ck_assert_str_eq(((cdns_dns_server *)servers.items[1])->text, "[2001:db8::1]:53");
    cdns_list_free(&servers);
    cdns_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, servers_are_addresses_with_an_optional_port);
    tcase_add_test(tests, resolv_conf_gives_its_name_servers);
}
