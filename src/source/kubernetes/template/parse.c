/* Parses a template. After an error, the position is an empty text, which ends every loop. */
#include "base/text.h"
#include "source/kubernetes/template/syntax.h"

typedef struct {
    const char *at;
    const char *action; /* where the current one starts */
    cdns_arena *arena;
    const char *error;
    const char *variables[CDNS_GO_MAX_VARIABLES];
    size_t variable_count;
    size_t depth;
    size_t loops;
    size_t dot_changes;       /* the enclosing `range` and `with` bodies */
    cdns_go_expression spare; /* stands in after memory has run out */
} parser;

static void fail(parser *in, const char *error)
{
    in->error = in->error ? in->error : error ? error : "";
    in->at = "";
}

static void skip_spaces(parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
}

static bool skip(parser *in, const char *token)
{
    skip_spaces(in);
    const char *rest = cdns_after(in->at, token);
    in->at = rest ? rest : in->at;
    return rest;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (cdns_is_alnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool skip_word(parser *in, const char *word)
{
    skip_spaces(in);
    return word_length(in->at) == strlen(word) && skip(in, word);
}

static const char *take(parser *in, size_t length)
{
    const char *text = cdns_arena_strndup(in->arena, in->at, length);
    in->at += length;
    if (!text)
        fail(in, NULL);
    return text ? text : "";
}

static cdns_go_expression *new_expression(parser *in, cdns_go_expression value)
{
    cdns_go_expression *made = cdns_arena_copy(in->arena, &value, sizeof value);
    if (!made)
        fail(in, NULL);
    return made ? made : &in->spare;
}

static cdns_go_expression *new_literal(parser *in, cdns_go_value value)
{
    return new_expression(in, (cdns_go_expression){CDNS_GO_LITERAL, value});
}

static bool enter(parser *in)
{
    if (++in->depth > CDNS_GO_MAX_DEPTH)
        fail(in, "it is nested too deeply");
    return !in->error;
}

static const char *read_string(parser *in)
{
    static const char escapes[] = "nrt\\\"";
    char quote = *in->at++;
    size_t length = 0;
    for (; in->at[length] && in->at[length] != quote; length++)
        length += quote == '"' && in->at[length] == '\\' && in->at[length + 1];
    char *text = cdns_arena_strndup(in->arena, in->at, length);
    if (!text || !in->at[length]) {
        fail(in, "a quote is not closed");
        return "";
    }
    in->at += length + 1;
    char *end = text;
    for (const char *at = text; *at; at++) {
        const char *escape = quote == '"' && *at == '\\' ? strchr(escapes, *++at) : at;
        if (!escape)
            fail(in, "a string has an escape that is not supported");
        else
            *end++ = (char)(escape == at ? *at : "\n\r\t\\\""[escape - escapes]);
    }
    *end = '\0';
    return text;
}

static size_t find_variable(parser *in, const char *name)
{
    for (size_t i = in->variable_count; i-- > 0;)
        if (cdns_equal(in->variables[i], name))
            return i;
    fail(in, cdns_arena_printf(in->arena, "the variable %s is not defined", name));
    return 0;
}

static const char *read_variable_name(parser *in)
{
    return take(in, 1 + word_length(in->at + 1));
}

static cdns_go_expression *read_word(parser *in)
{
    const char *word = take(in, word_length(in->at));
    if (cdns_equal(word, "true") || cdns_equal(word, "false"))
        return new_literal(in, cdns_go_bool(*word == 't'));
    if (cdns_equal(word, "nil"))
        return new_literal(in, cdns_go_from_tree(NULL));
    const cdns_go_function *function = cdns_go_function_find(word);
    if (!function)
        fail(in, *word ? cdns_arena_printf(in->arena, "there is no function or action \"%s\"", word)
                       : "a value is missing");
    return new_expression(in, (cdns_go_expression){CDNS_GO_CALL, .function = function});
}

static cdns_go_expression *read_fields(parser *in, cdns_go_expression *value, bool is_object)
{
    for (; *in->at == '.' && word_length(in->at + 1); is_object = false) {
        in->at++;
        const char *name = take(in, word_length(in->at));
        if (is_object && !cdns_go_is_object_field(name))
            fail(in, cdns_arena_printf(in->arena,
                                       "objects have no field %s; start with .Name, .Namespace, "
                                       ".Kind, .Labels, .Annotations, .Spec or .Status",
                                       name));
        value = new_expression(
            in, (cdns_go_expression){CDNS_GO_FIELD, .field = name, .operands = value});
    }
    return value;
}

static bool at_end_of_command(parser *in)
{
    skip_spaces(in);
    return !*in->at || strchr("|)}", *in->at) || cdns_after(in->at, "-}}");
}

static void check_arguments(parser *in, const cdns_go_expression *call)
{
    if (in->error || call->type != CDNS_GO_CALL)
        return;
    size_t count = 0;
    for (const cdns_go_expression *each = call->operands; each; each = each->next)
        count++;
    if (count < call->function->min_args || count > call->function->max_args)
        fail(in, cdns_arena_printf(in->arena, "%s cannot take %zu arguments", call->function->name,
                                   count));
}

/* NOLINTBEGIN(misc-no-recursion): enter() limits the depth. */
static cdns_go_expression *read_pipeline(parser *in);

static cdns_go_expression *read_operand(parser *in)
{
    if (skip(in, "(")) {
        cdns_go_expression *inner = read_pipeline(in);
        if (!skip(in, ")"))
            fail(in, "a parenthesis is not closed");
        return read_fields(in, inner, false);
    }
    if (*in->at == '"' || *in->at == '`')
        return new_literal(in, cdns_go_string(read_string(in)));
    if (cdns_is_digit(in->at[*in->at == '-']))
        return new_literal(
            in, (cdns_go_value){CDNS_GO_NUMBER,
                                .text = take(in, 1 + strspn(in->at + 1, "0123456789."))});
    if (*in->at == '$') {
        size_t variable = find_variable(in, read_variable_name(in));
        return read_fields(
            in, new_expression(in, (cdns_go_expression){CDNS_GO_VARIABLE, .variable = variable}),
            variable == 0);
    }
    if (*in->at != '.')
        return read_word(in);
    in->at += !word_length(in->at + 1);
    return read_fields(in, new_expression(in, (cdns_go_expression){CDNS_GO_DOT}), !in->dot_changes);
}

/* `piped` is the result of the command before, or NULL. */
static cdns_go_expression *read_command(parser *in, cdns_go_expression *piped)
{
    skip_spaces(in);
    bool starts_with_word = word_length(in->at);
    cdns_go_expression *first = read_operand(in);
    if (!starts_with_word || first->type != CDNS_GO_CALL) {
        if (piped || !at_end_of_command(in))
            fail(in, "only a function takes arguments");
        return first;
    }
    cdns_go_expression **end = &first->operands;
    for (; !at_end_of_command(in); end = &(*end)->next) {
        *end = read_operand(in);
        check_arguments(in, *end);
    }
    *end = piped;
    check_arguments(in, first);
    return first;
}

static cdns_go_expression *read_pipeline(parser *in)
{
    cdns_go_expression *result = &in->spare;
    if (enter(in))
        for (result = read_command(in, NULL); skip(in, "|");)
            result = read_command(in, result);
    in->depth--;
    return result;
}

static size_t bind_variable(parser *in, const char *name, bool declares)
{
    if (!name)
        return 0;
    if (!name[0] || !name[1] || in->variable_count == CDNS_GO_MAX_VARIABLES)
        fail(in, name[0] && name[1] ? "it has too many variables" : "$ cannot be set");
    if (!declares || in->error)
        return find_variable(in, name);
    in->variables[in->variable_count] = name;
    return in->variable_count++;
}

static void close_action(parser *in)
{
    if (skip(in, "-}}"))
        skip_spaces(in);
    else if (!skip(in, "}}"))
        fail(in, "}} is missing");
}

/* Reads `$key, $value := pipeline }}`, where the variables are optional. */
static void read_head(parser *in, cdns_template *statement)
{
    skip_spaces(in);
    const char *start = in->at;
    const char *key = NULL;
    const char *name = *in->at == '$' ? read_variable_name(in) : NULL;
    if (name && statement->type == CDNS_GO_RANGE && skip(in, ",")) {
        skip_spaces(in);
        key = name;
        name = *in->at == '$' ? read_variable_name(in) : NULL;
    }
    bool declares = name && skip(in, ":=");
    if (!declares && !(name && skip(in, "=")) && !in->error) {
        in->at = start;
        key = name = NULL;
    }
    statement->expression = read_pipeline(in);
    statement->key_variable = bind_variable(in, key, declares);
    statement->variable = bind_variable(in, name, declares);
    close_action(in);
}

typedef enum {
    AT_END_OF_TEXT,
    AT_ELSE,
    AT_END,
} stop;

static stop read_statements(parser *in, const cdns_template **out);

static void read_block(parser *in, cdns_template *block)
{
    size_t variable_count = in->variable_count;
    const char *opening = in->action;
    read_head(in, block);
    in->loops += block->type == CDNS_GO_RANGE;
    in->dot_changes += block->type != CDNS_GO_IF;
    stop stopped = enter(in) ? read_statements(in, &block->body) : AT_END;
    in->loops -= block->type == CDNS_GO_RANGE;
    in->dot_changes -= block->type != CDNS_GO_IF;
    if (stopped == AT_ELSE && block->type != CDNS_GO_RANGE &&
        skip_word(in, block->type == CDNS_GO_IF ? "if" : "with")) {
        cdns_template chained = {block->type};
        read_block(in, &chained);
        block->otherwise = cdns_arena_copy(in->arena, &chained, sizeof chained);
    } else {
        if (stopped == AT_ELSE) {
            close_action(in);
            stopped = read_statements(in, &block->otherwise);
        }
        if (stopped != AT_END && !in->error) {
            in->action = opening;
            fail(in, "its {{end}} is missing");
        }
        close_action(in);
    }
    in->depth--;
    in->variable_count = variable_count;
}

static void read_action(parser *in, cdns_template *statement)
{
    static const char *const keywords[] = {[CDNS_GO_IF] = "if",
                                           [CDNS_GO_WITH] = "with",
                                           [CDNS_GO_RANGE] = "range",
                                           [CDNS_GO_BREAK] = "break",
                                           [CDNS_GO_CONTINUE] = "continue"};
    for (unsigned type = CDNS_GO_IF; type < CDNS_COUNT(keywords) && !statement->type; type++)
        statement->type = skip_word(in, keywords[type]) ? type : CDNS_GO_PRINT;
    if (statement->type == CDNS_GO_PRINT) {
        read_head(in, statement);
        statement->type = statement->variable ? CDNS_GO_ASSIGN : CDNS_GO_PRINT;
    } else if (statement->type == CDNS_GO_BREAK || statement->type == CDNS_GO_CONTINUE) {
        if (!in->loops)
            fail(in, "it stands outside a range");
        close_action(in);
    } else {
        read_block(in, statement);
    }
}

static bool trims_before(const char *action)
{
    return cdns_after(action, "{{-") && cdns_is_space(action[3]);
}

static void read_text(parser *in, cdns_template *statement)
{
    const char *action = strstr(in->at, "{{");
    size_t length = action ? (size_t)(action - in->at) : strlen(in->at);
    while (action && trims_before(action) && length && cdns_is_space(in->at[length - 1]))
        length--;
    statement->expression = new_literal(in, cdns_go_string(take(in, length)));
    if (!in->error && action)
        in->at = action;
}

static void skip_comment(parser *in)
{
    const char *end = strstr(in->at, "*/");
    in->at = end ? end + 2 : "";
    close_action(in);
}

static stop read_statements(parser *in, const cdns_template **out)
{
    while (*in->at) {
        cdns_template statement = {CDNS_GO_PRINT};
        if (cdns_after(in->at, "{{")) {
            in->action = in->at;
            in->at += trims_before(in->at) ? 3 : 2;
            if (skip_word(in, "end"))
                return AT_END;
            if (skip_word(in, "else"))
                return AT_ELSE;
            if (skip(in, "/*")) {
                skip_comment(in);
                continue;
            }
            read_action(in, &statement);
        } else {
            read_text(in, &statement);
        }
        cdns_template *kept = cdns_arena_copy(in->arena, &statement, sizeof statement);
        if (!kept) {
            fail(in, NULL);
            break;
        }
        *out = kept;
        out = &kept->next;
    }
    return AT_END_OF_TEXT;
}
/* NOLINTEND(misc-no-recursion) */

clouddns_status cdns_template_parse(const char *text, cdns_arena *arena, const cdns_template **out,
                                    clouddns_error **err)
{
    *out = NULL;
    parser in = {text, text, arena, .variables = {"$"}, .variable_count = 1};
    const cdns_template *template = NULL;
    if (read_statements(&in, &template) != AT_END_OF_TEXT)
        fail(&in, "no if, with or range is open");
    if (arena->failed)
        return cdns_no_memory(err);
    if (!in.error) {
        *out = template;
        return CLOUDDNS_OK;
    }
    const char *end = strstr(in.action, "}}");
    return cdns_fail(err, CLOUDDNS_ERR_INVALID, "the template cannot do %.*s: %s",
                     (int)(end ? (size_t)(end + 2 - in.action) : strlen(in.action)), in.action,
                     in.error);
}
