/* Private to this folder. A parsed template. */
#ifndef CDNS_SOURCE_KUBERNETES_TEMPLATE_SYNTAX_H
#define CDNS_SOURCE_KUBERNETES_TEMPLATE_SYNTAX_H

#include "source/kubernetes/template/functions.h"

enum {
    CDNS_GO_MAX_DEPTH = 40,
    CDNS_GO_MAX_VARIABLES = 64, /* in scope at once; the first is `$` */
};

/* A pipeline `a | f b` is stored as the call `f b a`. */
typedef struct cdns_go_expression {
    enum {
        CDNS_GO_LITERAL,
        CDNS_GO_DOT,
        CDNS_GO_VARIABLE,
        CDNS_GO_FIELD,
        CDNS_GO_CALL,
    } type;
    cdns_go_value literal;
    size_t variable;
    const char *field;
    const cdns_go_function *function;
    struct cdns_go_expression *operands; /* a call's arguments, or what a field belongs to */
    struct cdns_go_expression *next;
} cdns_go_expression;

/* A list of statements. */
struct cdns_template {
    enum {
        CDNS_GO_PRINT, /* plain text is a literal that is printed */
        CDNS_GO_ASSIGN,
        CDNS_GO_IF,
        CDNS_GO_WITH,
        CDNS_GO_RANGE,
        CDNS_GO_BREAK,
        CDNS_GO_CONTINUE,
    } type;
    const cdns_go_expression *expression;
    size_t variable;     /* that gets the value; 0 for none */
    size_t key_variable; /* that gets a range's index or key; 0 for none */
    const cdns_template *body;
    const cdns_template *otherwise;
    const cdns_template *next;
};

#endif
