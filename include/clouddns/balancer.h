/** @file
 * The load balancers in a description of backends, as typed values.
 */
#ifndef CLOUDDNS_BALANCER_H
#define CLOUDDNS_BALANCER_H

#include <clouddns/backends.h>
#include <clouddns/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One load balancer. A text that is not known is "". (value) */
typedef struct clouddns_balancer clouddns_balancer;

/** One instance or target behind a load balancer. A text that is not known is "". (value) */
typedef struct clouddns_member clouddns_member;

/** The type of an AWS load balancer. */
typedef enum clouddns_load_balancer_type {
    CLOUDDNS_LOAD_BALANCER_TYPE_UNKNOWN = 0,     /**< It is not known. */
    CLOUDDNS_LOAD_BALANCER_TYPE_CLASSIC = 1,     /**< A Classic Load Balancer. */
    CLOUDDNS_LOAD_BALANCER_TYPE_APPLICATION = 2, /**< An Application Load Balancer. */
    CLOUDDNS_LOAD_BALANCER_TYPE_NETWORK = 3,     /**< A Network Load Balancer. */
    CLOUDDNS_LOAD_BALANCER_TYPE_GATEWAY = 4,     /**< A Gateway Load Balancer. */
} clouddns_load_balancer_type;

/**
 * The number of load balancers in the description.
 * @param backends (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_backends_balancer_count(const clouddns_backends *backends);

/**
 * One load balancer of the description.
 * @param backends (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_balancer *clouddns_backends_balancer(const clouddns_backends *backends,
                                                                 size_t index);

/**
 * The number of members of those load balancers.
 * @param backends (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_backends_member_count(const clouddns_backends *backends);

/**
 * One member of those load balancers.
 * @param backends (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from backends) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const clouddns_member *clouddns_backends_member(const clouddns_backends *backends,
                                                             size_t index);

/**
 * The load balancer's reference, `elb://REGION/NAME`.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_reference(const clouddns_balancer *balancer);

/**
 * The name of the load balancer.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_name(const clouddns_balancer *balancer);

/**
 * The region of the load balancer.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_region(const clouddns_balancer *balancer);

/**
 * The type of the load balancer: classic, application, network or gateway.
 * @param balancer (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_load_balancer_type clouddns_balancer_type(const clouddns_balancer *balancer);

/**
 * The ARN of the load balancer. A classic one has none.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_arn(const clouddns_balancer *balancer);

/**
 * The host name of the load balancer.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_host(const clouddns_balancer *balancer);

/**
 * The zone id for an alias to the load balancer.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_alias_zone(const clouddns_balancer *balancer);

/**
 * Whether the load balancer is internal or faces the internet.
 * @param balancer (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_scheme clouddns_balancer_scheme(const clouddns_balancer *balancer);

/**
 * The IP versions on which the load balancer can be reached.
 * @param balancer (borrowed)
 * @since 1.1
 */
CLOUDDNS_API clouddns_address_type
clouddns_balancer_address_type(const clouddns_balancer *balancer);

/**
 * The id of the load balancer's VPC.
 * @param balancer (borrowed)
 * @return (borrowed-from balancer)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_vpc(const clouddns_balancer *balancer);

/**
 * The number of availability zones that the load balancer is in.
 * @param balancer (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_balancer_availability_zone_count(const clouddns_balancer *balancer);

/**
 * One availability zone of the load balancer.
 * @param balancer (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from balancer) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_availability_zone(const clouddns_balancer *balancer,
                                                             size_t index);

/**
 * The number of subnets that the load balancer is attached to.
 * @param balancer (borrowed)
 * @since 1.1
 */
CLOUDDNS_API size_t clouddns_balancer_subnet_count(const clouddns_balancer *balancer);

/**
 * One subnet id of the load balancer.
 * @param balancer (borrowed)
 * @param index Counts from zero.
 * @return (borrowed-from balancer) (nullable) NULL past the end.
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_balancer_subnet(const clouddns_balancer *balancer, size_t index);

/**
 * The member's instance id or address.
 * @param member (borrowed)
 * @return (borrowed-from member)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_member_id(const clouddns_member *member);

/**
 * The reference of the member's load balancer.
 * @param member (borrowed)
 * @return (borrowed-from member)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_member_balancer(const clouddns_member *member);

/**
 * The availability zone of the member.
 * @param member (borrowed)
 * @return (borrowed-from member)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_member_availability_zone(const clouddns_member *member);

/**
 * The state of the member in the provider's words, such as "draining".
 * @param member (borrowed)
 * @return (borrowed-from member)
 * @since 1.1
 */
CLOUDDNS_API const char *clouddns_member_state(const clouddns_member *member);

/**
 * Whether the member passes its health checks.
 * @param member (borrowed)
 * @since 1.1
 */
CLOUDDNS_API bool clouddns_member_is_healthy(const clouddns_member *member);

#ifdef __cplusplus
}
#endif

#endif
