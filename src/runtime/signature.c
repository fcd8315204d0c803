#include "runtime/signature.h"

static Meaning find_meaning(const Op *op, Span name) {
    if (op->flags & OP_PYTHON)
        return MEANING_OWN;
    // copyto's `where` is its own, and so are the `casting` and `order` of astype.
    if (strstr(op->parameters, "out=") && span_among(name, "where casting order"))
        return span_is(name, "where")   ? MEANING_WHERE
               : span_is(name, "order") ? MEANING_ORDER
                                        : MEANING_CASTING;
    return span_is(name, "out")       ? MEANING_OUT
           : span_is(name, "initial") ? MEANING_INITIAL
           : span_is(name, "device")  ? MEANING_DEVICE
           : span_is(name, "subok")   ? MEANING_SUBOK
                                      : MEANING_OWN;
}

Signature signature_read(const Op *op) {
    Signature signature = {0};
    bool by_keyword = false;
    for (Span rest = span_of(op->parameters); rest.length > 0;) {
        Span fallback = span_split(&rest, ',');
        Span name = span_split(&fallback, '=');
        if (span_starts_with(name, "**")) {
            by_keyword = signature.gathers_keywords = true;
        } else if (name.data[0] == '*') {
            name = span_after(name, 1);
            by_keyword = true;
            signature.gathers = name.length > 0;
        }
        if (name.length == 0 || name.data[0] == '/')
            continue;
        signature.positional += !by_keyword;
        signature.required += !by_keyword && fallback.length == 0;
        signature.meanings[signature.count] = find_meaning(op, name);
        signature.names[signature.count++] = name;
    }
    return signature;
}
