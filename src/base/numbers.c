#include "base/numbers.h"

#include <stdio.h>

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
