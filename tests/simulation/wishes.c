/* What the owners want, as endpoints for the library and as record sets for the checks. */
#include <string.h>

#include "world.h"

const char *const names[NAMES] = {"example.com",        "api.example.com", "*.apps.example.com",
                                  "b.apps.example.com", "db.example.com",  "www.example.com",
                                  "zz.example.com",     "sub.example.com", "a.sub.example.com",
                                  "b.a.sub.example.com"};
const char *const owners[OWNERS] = {"ash", "birch", "cedar"};
/* The first two share a namespace, so their addresses merge. */
const char *const sources[SOURCES] = {"service/shop/a", "ingress/shop/b", "service/blog/c",
                                      "ingress/wiki/d"};

bool is_unusable(const wish *asked)
{
    return asked->shape >= PENDING;
}

static wish any_wish(wish_role role)
{
    wish drawn = {.shape = chance(15) ? PENDING + roll(SHAPES - PENDING) : IPV4 + roll(REFERENCE)};
    drawn.weighted = role == SECOND_SET || (role == MAIN_ADDRESS && chance(35));
    drawn.visibility = chance(60) ? CLOUDDNS_VISIBILITY_ANY : 1 + roll(2);
    drawn.source = roll(SOURCES);
    drawn.version = 1 + roll(4);
    /* Routed sets share one TTL, whoever owns them. */
    drawn.ttl = drawn.weighted || chance(70) ? 300 : 60;
    if (role == TEXT && drawn.shape != PENDING)
        drawn.shape = IPV4;
    if (drawn.shape == ALIAS && the.flavour != LIKE_ROUTE53)
        drawn.shape = HOST;
    return drawn;
}

void change_wish(int owner)
{
    static const wish_role roles[] = {MAIN_ADDRESS, MAIN_ADDRESS, MAIN_ADDRESS, MAIN_ADDRESS,
                                      MAIN_ADDRESS, SECOND_SET,   TEXT,         RIVAL};
    size_t name = roll(NAMES);
    wish_role role = roles[roll(8)];
    wish *changed = &the.wanted[owner].of[name][role];
    if (chance(role == MAIN_ADDRESS ? 35 : 60))
        changed->shape = UNWANTED;
    else if (changed->shape && chance(40))
        changed->version = 1 + roll(4);
    else
        *changed = any_wish(role);
    wish *first = &the.wanted[owner].of[name][MAIN_ADDRESS];
    /* Left to chance, two wishes would seldom merge. */
    if (role == RIVAL && changed->shape && chance(50)) {
        *first = (wish){IPV4, .source = roll(2), .version = 1 + roll(4), .ttl = 300};
        *changed = (wish){IPV4, .source = !first->source, .version = 1 + roll(4), .ttl = 300};
    }
    trace("%s wants %s, role %d: shape %d, weighted %d, visibility %d, %s, version %u",
          owners[owner], names[name], role, changed->shape, changed->weighted, changed->visibility,
          sources[changed->source], changed->version);
}

bool zone_holds(const zone *in, const char *name)
{
    const char *tail = strstr(name, in->name);
    return tail && (tail == name || tail[-1] == '.');
}

bool goes_to(const wish *asked, const char *name, const zone *in)
{
    if (!asked->shape || !zone_holds(in, name) ||
        asked->visibility ==
            (in->is_private ? CLOUDDNS_VISIBILITY_PUBLIC : CLOUDDNS_VISIBILITY_PRIVATE))
        return false;
    for (const zone *other = the.zones; !in->is_private && other < the.zones + ZONES; other++)
        if (!other->is_private && zone_holds(other, name) && strlen(other->name) > strlen(in->name))
            return false;
    return true;
}

bool has_in_hand(const actor *user, const wish *asked)
{
    return asked->shape && (int)asked->source != user->failed_source &&
           (user->source < 0 || (int)asked->source == user->source);
}

/* No two wishes of a name have a target in common. */
static const char *target_of(int owner, wish_role role, const wish *asked, const char *type)
{
    unsigned author = 1 + (unsigned)owner * WISHES + role;
    if (strcmp(type, "A") == 0)
        return text("198.18.%u.%u", author, asked->version);
    if (strcmp(type, "AAAA") == 0)
        return text("2001:db8:%x::%u", author, asked->version);
    return text("v%u.a%u.example.net", asked->version, author);
}

const char *set_id_of(int owner, wish_role role, const wish *asked)
{
    return asked->weighted ? text("%c%d", *owners[owner], role) : "";
}

size_t sets_for(int owner, size_t name, wish_role role, const wish *asked, record_set **out)
{
    const char *type = role == TEXT ? "TXT" : asked->shape == HOST ? "CNAME" : "A";
    const char *value = target_of(owner, role, asked, asked->shape == ALIAS ? "CNAME" : type);
    if (role == TEXT || asked->shape == HOST || asked->shape == ALIAS)
        value = text(role == TEXT ? "\"%s\"" : "%s.", value);
    size_t count = 1 + (asked->shape == DUAL_STACK);
    out[0] = new_set(names[name], type, asked->shape == ALIAS ? 0 : asked->ttl, value);
    out[0]->alias = asked->shape == ALIAS;
    out[1] = new_set(names[name], "AAAA", asked->ttl, target_of(owner, role, asked, "AAAA"));
    for (size_t i = 0; i < count; i++) {
        out[i]->set_id = set_id_of(owner, role, asked);
        out[i]->weight = asked->weighted ? text("%u", 1 + asked->version % 2) : "";
    }
    return count;
}

static void add_endpoint(clouddns_endpoints *endpoints, int owner, size_t name, wish_role role,
                         const wish *asked)
{
    const char *targets[3] = {NULL};
    const char *settings[8] = {text("source=%s", sources[asked->source]),
                               text("ttl=%u", asked->ttl)};
    size_t count = 2;
    bool by_host = role == TEXT || asked->shape == HOST || asked->shape == ALIAS;
    if (!is_unusable(asked))
        targets[0] = target_of(owner, role, asked, by_host ? "CNAME" : "A");
    if (asked->shape == DUAL_STACK)
        targets[1] = target_of(owner, role, asked, "AAAA");
    if (asked->shape == REFERENCE || asked->shape == LOST_REFERENCE)
        targets[0] = text("sim://%s", targets[0] ? targets[0] : "lost");
    if (asked->shape == MISTYPED)
        targets[0] = "198.18.0.256";
    if (role == TEXT || asked->shape == ALIAS)
        settings[count++] = role == TEXT ? "type=TXT" : "alias_zone=ZBALANCER";
    if (asked->visibility)
        settings[count++] = asked->visibility == CLOUDDNS_VISIBILITY_PUBLIC ? "visibility=public"
                                                                            : "visibility=private";
    if (asked->weighted) {
        settings[count++] = text("set_id=%s", set_id_of(owner, role, asked));
        settings[count] = text("weight=%u", 1 + asked->version % 2);
    }
    must(clouddns_endpoints_add(endpoints, names[name], targets, settings, NULL));
}

clouddns_endpoints *endpoints_of(const actor *user)
{
    clouddns_endpoints *endpoints;
    must(clouddns_endpoints_new(&endpoints, NULL));
    /* The order of the input must not matter, so it differs from call to call. */
    unsigned start = roll(NAMES * WISHES);
    for (unsigned i = 0; i < NAMES * WISHES; i++) {
        unsigned at = (start + i) % (NAMES * WISHES);
        const wish *asked = &user->seen.of[at / WISHES][at % WISHES];
        if (has_in_hand(user, asked))
            add_endpoint(endpoints, user->owner, at / WISHES, at % WISHES, asked);
    }
    if (user->failed_source >= 0)
        must(clouddns_endpoints_fail_source(endpoints, sources[user->failed_source], "forbidden",
                                            NULL));
    return endpoints;
}
