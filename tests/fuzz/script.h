/* A stand-in for src/net/http.c that opens no socket, and a clock that moves only when waited on.
 *
 * A script is a series of answers, each a line `@@ CODE WORDS` and then a body. A request gets the
 * answer with the longest words that are all in its method, URL or body, or else a 404. Answers
 * with the same words come in turn, and the last repeats. Code 0 is a broken connection, and
 * code 1 a silent watch. */
#ifndef CDNS_TESTS_SCRIPT_H
#define CDNS_TESTS_SCRIPT_H

/* Splits `text` in place; it must outlive the requests. NULL is an empty script. */
void script_load(char *text);

#endif
