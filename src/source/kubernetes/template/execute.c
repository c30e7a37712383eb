/* Runs a template. After an error, every step does nothing. */
#include <inttypes.h>

#include "base/list.h"
#include "base/text.h"
#include "source/kubernetes/template/syntax.h"

enum {
    BYTES_PER_STEP = 256 /* work on a long text counts as several steps */
};

typedef struct {
    const cdns_template_data *data;
    cdns_buf *out;
    cdns_arena arena;
    cdns_go_value variables[CDNS_GO_MAX_VARIABLES];
    size_t steps;
    size_t depth;
    const char *error;
    const char *missing; /* the first absent value that was printed */
} execution;

typedef enum {
    GO_ON,
    BREAK,
    CONTINUE,
} flow;

static cdns_go_value fail(execution *run, const char *error)
{
    run->error = run->error ? run->error : error ? error : "";
    return cdns_go_from_tree(NULL);
}

static bool count_steps(execution *run, size_t steps)
{
    run->steps += steps;
    if (run->steps > CDNS_TEMPLATE_MAX_STEPS)
        fail(run, "it passes the limit of 100,000 steps");
    else if (run->arena.failed || run->arena.used > CDNS_TEMPLATE_MAX_MEMORY)
        fail(run, "it passes the limit of 4 MiB of memory");
    return !run->error;
}

static size_t cost_of(const cdns_go_value *value)
{
    return value->text ? strlen(value->text) / BYTES_PER_STEP : value->tree->count / 16;
}

static cdns_go_value call_function(execution *run, const cdns_go_function *function,
                                   const cdns_go_value *args, size_t count)
{
    cdns_go_call call = {args, count, run->data, &run->arena};
    for (size_t i = 0; i < count; i++)
        if (!args[i].text && !function->takes_collections)
            call.error = "it takes no list or map";
    cdns_go_value result = call.error ? cdns_go_from_tree(NULL) : function->run(&call);
    run->arena.failed |= call.text.failed;
    cdns_buf_free(&call.text);
    return call.error ? fail(run, cdns_arena_printf(&run->arena, "%s fails: %s", function->name,
                                                    call.error))
                      : result;
}

/* NOLINTBEGIN(misc-no-recursion): the parser and evaluate() limit the depth. */
static cdns_go_value evaluate(execution *run, const cdns_go_expression *expression,
                              const cdns_go_value *dot);

static cdns_go_value evaluate_call(execution *run, const cdns_go_expression *call,
                                   const cdns_go_value *dot)
{
    const cdns_go_function *function = call->function;
    cdns_go_value args[CDNS_GO_MAX_ARGUMENTS];
    size_t count = 0;
    for (const cdns_go_expression *each = call->operands; each; each = each->next) {
        cdns_go_value value = args[count++] = evaluate(run, each, dot);
        if (!function->run &&
            (!each->next || cdns_go_is_true(&value) == cdns_equal(function->name, "or")))
            return value;
    }
    return run->error || !function->run ? fail(run, NULL)
                                        : call_function(run, function, args, count);
}

static cdns_go_value evaluate_field(execution *run, const cdns_go_expression *field,
                                    const cdns_go_value *dot)
{
    cdns_go_value owner = evaluate(run, field->operands, dot);
    if (owner.type != CDNS_GO_NIL && !cdns_value_is(owner.tree, CDNS_VALUE_MAP))
        return fail(run, cdns_arena_printf(&run->arena, "%s has no field %s",
                                           owner.tree ? "a list" : "a single value", field->field));
    return cdns_go_field(&owner, field->field, run->data);
}

static cdns_go_value evaluate(execution *run, const cdns_go_expression *expression,
                              const cdns_go_value *dot)
{
    cdns_go_value value = *dot;
    if (++run->depth > CDNS_GO_MAX_DEPTH || run->error)
        value = fail(run, "it is nested too deeply");
    else if (expression->type == CDNS_GO_LITERAL)
        value = expression->literal;
    else if (expression->type == CDNS_GO_VARIABLE)
        value = run->variables[expression->variable];
    else if (expression->type == CDNS_GO_FIELD)
        value = evaluate_field(run, expression, dot);
    else if (expression->type == CDNS_GO_CALL)
        value = evaluate_call(run, expression, dot);
    run->depth--;
    count_steps(run, 1 + cost_of(&value));
    return value;
}

static void print(execution *run, const cdns_go_value *value)
{
    if (!value->text)
        fail(run, "it prints a list or a map; use range or index");
    else if (run->out->length + strlen(value->text) > CDNS_TEMPLATE_MAX_OUTPUT)
        fail(run, "its result passes the limit of 64 KiB");
    else
        cdns_buf_add(run->out, value->text);
    run->missing = run->missing ? run->missing : value->missing;
}

static void assign(execution *run, size_t variable, cdns_go_value value)
{
    if (variable)
        run->variables[variable] = value;
}

static flow execute(execution *run, const cdns_template *statement, const cdns_go_value *dot);

static int compare_members(const void *a, const void *b)
{
    return strcmp((*(const cdns_member *const *)a)->key, (*(const cdns_member *const *)b)->key);
}

static cdns_go_value number(execution *run, int64_t value)
{
    cdns_go_value made = cdns_go_string(cdns_arena_printf(&run->arena, "%" PRId64, value));
    made.type = CDNS_GO_NUMBER;
    return made;
}

/* Runs over a list, a map in the order of its keys, or the numbers below a count. */
static flow execute_range(execution *run, const cdns_template *range, const cdns_go_value *over,
                          const cdns_go_value *dot)
{
    int64_t count = (int64_t)cdns_value_count(over->tree);
    if (!over->tree && !cdns_go_integer(over, &count))
        fail(run, "range takes a list, a map or a whole number");
    if (count <= 0)
        return execute(run, range->otherwise, dot);
    cdns_list members = {0};
    for (size_t i = 0; count_steps(run, 1) && i < cdns_value_count(over->tree); i++)
        run->arena.failed |= !cdns_list_push(&members, &over->tree->members[i]);
    if (cdns_value_is(over->tree, CDNS_VALUE_MAP))
        cdns_list_sort(&members, compare_members);
    for (int64_t i = 0; i < count && count_steps(run, 1); i++) {
        const cdns_member *member = cdns_list_at(&members, (size_t)i);
        cdns_go_value item = member ? cdns_go_from_tree(member->value) : number(run, i);
        if (range->key_variable)
            assign(run, range->key_variable,
                   member && member->key ? cdns_go_string(member->key) : number(run, i));
        assign(run, range->variable, item);
        if (execute(run, range->body, &item) == BREAK)
            break;
    }
    cdns_list_free(&members);
    return GO_ON;
}

static flow execute(execution *run, const cdns_template *statement, const cdns_go_value *dot)
{
    flow next = GO_ON;
    for (; statement && next == GO_ON && !run->error; statement = statement->next) {
        if (statement->type == CDNS_GO_BREAK || statement->type == CDNS_GO_CONTINUE)
            return statement->type == CDNS_GO_BREAK ? BREAK : CONTINUE;
        cdns_go_value value = evaluate(run, statement->expression, dot);
        assign(run, statement->variable, value);
        if (statement->type == CDNS_GO_PRINT)
            print(run, &value);
        else if (statement->type == CDNS_GO_RANGE)
            next = execute_range(run, statement, &value, dot);
        else if (statement->type != CDNS_GO_ASSIGN && !cdns_go_is_true(&value))
            next = execute(run, statement->otherwise, dot);
        else if (statement->type != CDNS_GO_ASSIGN)
            next = execute(run, statement->body, statement->type == CDNS_GO_WITH ? &value : dot);
    }
    return next;
}
/* NOLINTEND(misc-no-recursion) */

clouddns_status cdns_template_execute(const cdns_template *template, const cdns_template_data *data,
                                      cdns_buf *out, clouddns_error **err)
{
    const cdns_go_value object = {CDNS_GO_OBJECT, .tree = data->object};
    execution run = {data, out, .variables = {object}};
    for (size_t i = 1; i < CDNS_GO_MAX_VARIABLES; i++)
        run.variables[i] = cdns_go_from_tree(NULL);
    execute(&run, template, &object);
    clouddns_status status = CLOUDDNS_OK;
    if (run.arena.failed || out->failed)
        status = cdns_no_memory(err);
    else if (run.error)
        status =
            cdns_fail(err, CLOUDDNS_ERR_INPUT, "the template fails for this object: %s", run.error);
    else if (run.missing && cdns_buf_text(out)[strspn(cdns_buf_text(out), ", \t\r\n")])
        status = cdns_fail(
            err, CLOUDDNS_ERR_INPUT,
            "the template needs the label, annotation or field \"%.200s\"; add it, or a hostname",
            run.missing);
    cdns_arena_free(&run.arena);
    return status;
}
