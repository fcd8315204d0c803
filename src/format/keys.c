#include "format/keys.h"

#include <stdio.h>

bool keys_offer(KeyChoice *choice, Span key) {
    const Span wanted = choice->nearest.wanted;
    char item[160];
    const size_t used = strlen(choice->list);
    const int length = snprintf(item, sizeof item, "%s'%.*s'", used ? ", " : "", SPAN_PRINT(key));
    if (choice->listed == choice->count++ && used + (size_t)length < sizeof choice->list) {
        memcpy(choice->list + used, item, (size_t)length + 1);
        choice->listed++;
    }
    if (!wanted.data || span_equal(key, wanted))
        return ++choice->matches == 1;
    suggestion_offer(&choice->nearest, key);
    return false;
}

bool keys_finish(const KeyChoice *choice, Error *error) {
    const Span wanted = choice->nearest.wanted;
    const char *more = choice->listed < choice->count ? " and more" : "";
    if (choice->count == 0)
        return FAIL(error, ERROR_VALUE,
                    "the file holds no array; if it is a spreadsheet, save it as CSV");
    if (choice->matches == 0)
        return FAIL(error, ERROR_KEY, "the file has no array '%.*s', only %s%s%s",
                    SPAN_PRINT(wanted), choice->list, more, choice->nearest.text);
    if (choice->matches > 1 && wanted.data)
        return FAIL(error, ERROR_VALUE, "the file has %zu arrays named '%.*s'", choice->matches,
                    SPAN_PRINT(wanted));
    return choice->matches == 1 ||
           FAIL(error, ERROR_VALUE,
                "the file holds %zu arrays: %s%s; choose one with ?key=", choice->count,
                choice->list, more);
}
