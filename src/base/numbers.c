#include "base/numbers.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

NumberText integer_text(Integer value) {
    char reversed[40];
    size_t count = 0;
    UnsignedInteger rest = value < 0 ? -(UnsignedInteger)value : (UnsignedInteger)value;
    do {
        reversed[count++] = (char)('0' + (int)(rest % 10));
        rest /= 10;
    } while (rest);
    NumberText result = {"-"};
    for (size_t at = value<0; count> 0; at++)
        result.text[at] = reversed[--count];
    return result;
}

NumberText bytes_text(size_t bytes) {
    static const char units[] = "KMGTPE";
    NumberText result;
    const int length = snprintf(result.text, sizeof result.text, "%zu bytes", bytes);
    double scaled = (double)bytes;
    int unit = -1;
    for (; scaled >= 1024; unit++)
        scaled /= 1024;
    if (unit >= 0)
        snprintf(result.text + length, sizeof result.text - (size_t)length, " (%.1f %ciB)", scaled,
                 units[unit]);
    return result;
}

bool integer_parse(Span text, Integer *value) {
    const bool negative = span_starts_with(text, "-");
    if (negative || span_starts_with(text, "+"))
        text = span_after(text, 1);
    if (text.length == 0 || text.length > 38)
        return false;
    Integer total = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < '0' || text.data[i] > '9')
            return false;
        total = total * 10 + (text.data[i] - '0');
    }
    *value = negative ? -total : total;
    return true;
}

bool bytes_parse(const char *text, size_t *bytes) {
    static const char prefixes[] = "KMGT";
    char *unit;
    double size = strtod(text, &unit);
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(prefixes, toupper(*unit)) : NULL;
    const bool decimal = prefix && strcasecmp(unit + 1, "B") == 0;
    if (prefix ? !decimal && unit[1] && strcasecmp(unit + 1, "iB") != 0 &&
                     strcasecmp(unit + 1, "i") != 0
               : *unit && strcasecmp(unit, "B") != 0)
        return false;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        size *= decimal ? 1000 : 1024;
    if (!isdigit(text[0]) || !((size == 0 || size >= 1) && size < 0x1p62))
        return false;
    *bytes = (size_t)size;
    return true;
}
