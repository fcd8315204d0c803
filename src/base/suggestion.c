#include "base/suggestion.h"

#include "base/numbers.h"

#include <ctype.h>
#include <stdio.h>

// Edits (insert, delete, replace, swap neighbours) count 2; a change of case counts 1.
static size_t edit_distance(Span a, Span b) {
    size_t rows[3][SUGGESTION_MAX_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = 2 * j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = 2 * i;
        for (size_t j = 1; j <= b.length; j++) {
            const unsigned char x = (unsigned char)a.data[i - 1], y = (unsigned char)b.data[j - 1];
            const size_t change = x == y ? 0 : tolower(x) == tolower(y) ? 1 : 2;
            row[j] = MIN(above[j - 1] + change, MIN(above[j], row[j - 1]) + 2);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 2);
        }
    }
    return rows[a.length % 3][b.length];
}

void suggestion_offer(Suggestion *suggestion, Span candidate) {
    const Span wanted = suggestion->wanted;
    const size_t longer = MAX(wanted.length, candidate.length);
    const size_t allowed = MIN(2 * ((longer + 1) / 3) + 1, 6);
    if (longer > SUGGESTION_MAX_NAME ||
        2 * (longer - MIN(wanted.length, candidate.length)) > allowed)
        return;
    const size_t distance = edit_distance(wanted, candidate);
    if (distance == 0 || distance > allowed ||
        (suggestion->text[0] && distance >= suggestion->distance))
        return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%.*s'?",
             (int)candidate.length, candidate.data);
}
