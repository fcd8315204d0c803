#include "server/http/json_split.h"

#include "base/table.h"

#include <jansson.h>

static bool refuse(Context *context, const char *wanted, Span rest) {
    if (rest.length == 0)
        return FAIL(&context->error, ERROR_VALUE, "invalid JSON: expected %s before its end",
                    wanted);
    return FAIL(&context->error, ERROR_VALUE,
                "invalid JSON: expected %s at '%.*s'; in a shell, put the body in single quotes",
                wanted, (int)(rest.length < 24 ? rest.length : 24), rest.data);
}

// Whether it is a string of printable ASCII whose only escapes are ends of lines, as nearly all
// are. jansson takes twenty times as long over a program.
static bool is_plain_string(Span text) {
    size_t end = 1;
    for (; end < text.length; end++) {
        const char c = text.data[end];
        if (c < ' ' || c > '~' || c == '"')
            break;
        if (c == '\\' && (++end == text.length || text.data[end] != 'n'))
            return false;
    }
    return end + 1 == text.length && text.data[0] == '"' && text.data[end] == '"';
}

static Span decode_plain(Context *context, Span inner) {
    char *decoded = context_reserve(context, inner.length + 1, 1), *end = decoded;
    if (!decoded)
        return (Span){0};
    for (const char *escape; (escape = memchr(inner.data, '\\', inner.length));) {
        const size_t length = (size_t)(escape - inner.data);
        end = mempcpy(end, inner.data, length);
        *end++ = '\n';
        inner = span_after(inner, length + 2);
    }
    end = mempcpy(end, inner.data, inner.length);
    *end = '\0';
    return (Span){decoded, (size_t)(end - decoded)};
}

bool json_decode_string(Context *context, Span text, Span *string) {
    if (is_plain_string(text)) {
        *string = decode_plain(context, (Span){text.data + 1, text.length - 2});
        return !context_failed(context);
    }
    if (!span_starts_with(text, "\""))
        return refuse(context, "a string in double quotes", text);
    // jansson gathers the text in a buffer that doubles, and then decodes it into another.
    const size_t working_bytes = 3 * text.length;
    if (!context_charge(context, working_bytes))
        return false;
    json_error_t problem;
    json_t *decoded = json_loadb(text.data, text.length, JSON_DECODE_ANY, &problem);
    if (json_is_string(decoded))
        *string =
            context_copy(context, (Span){json_string_value(decoded), json_string_length(decoded)});
    else if (json_error_code(&problem) == json_error_null_character)
        error_set(&context->error, ERROR_VALUE, "a string must not have a NUL (\\u0000)");
    else
        error_set(&context->error, ERROR_VALUE, "invalid JSON: %s", problem.text);
    json_decref(decoded);
    context_refund(context, working_bytes);
    return !context_failed(context);
}

// Takes the text up to the next comma, colon or closing bracket that is not inside something.
static Span take_value(Span *rest) {
    size_t length = 0, depth = 0;
    for (bool quoted = false; length < rest->length; length++) {
        const char c = rest->data[length];
        if (quoted && c == '\\' && length + 1 < rest->length)
            length++;
        else if (c == '"')
            quoted = !quoted;
        else if (!quoted && depth == 0 && (c == ',' || c == ':' || c == ']' || c == '}'))
            break;
        else if (!quoted)
            depth += (size_t)((c == '[' || c == '{') - (c == ']' || c == '}'));
    }
    const Span value = span_trim((Span){rest->data, length});
    *rest = span_after(*rest, length);
    return value;
}

static bool take_key(Context *context, Span *rest, const Table *seen, Span *key) {
    if (!json_decode_string(context, take_value(rest), key))
        return false;
    if (!span_starts_with(*rest, ":"))
        return refuse(context, "':'", *rest);
    *rest = span_after(*rest, 1);
    if (table_find(seen, *key))
        return FAIL(&context->error, ERROR_VALUE, "the JSON has the key \"%.*s\" twice",
                    SPAN_PRINT(*key));
    return true;
}

static bool take_members(Context *context, Span *rest, Table *seen, JsonMembers *members) {
    for (;; *rest = span_after(*rest, 1)) {
        JsonMember member = {0};
        if (seen && !take_key(context, rest, seen, &member.key))
            return false;
        if ((member.value = take_value(rest)).length == 0)
            return refuse(context, "a value", *rest);
        if (!(members->items =
                  context_grow(context, members->items, members->count, sizeof member)))
            return false;
        members->items[members->count++] = member;
        if (!span_starts_with(*rest, ","))
            return true;
        // Only now, so that an object of one member makes no table.
        if (seen && !context_charge(context, TABLE_ENTRY_BYTES + member.key.length))
            return false;
        if (seen && !table_add(seen, member.key, NULL))
            return FAIL_HOST_MEMORY(&context->error);
    }
}

bool json_split(Context *context, Span text, JsonMembers *members) {
    const bool is_object = text.data[0] == '{';
    const char *close = is_object ? "}" : "]";
    Span rest = span_trim(span_after(text, 1));
    if (memchr(text.data, '\0', text.length))
        return FAIL(&context->error, ERROR_VALUE,
                    "invalid JSON: it has a NUL byte; save it as UTF-8");
    Table seen = {0};
    const size_t charged_bytes = context->charged_bytes;
    *members = (JsonMembers){0};
    const bool ok = span_starts_with(rest, close) ||
                    take_members(context, &rest, is_object ? &seen : NULL, members);
    table_clear(&seen, NULL);
    context_refund(context, context->charged_bytes - charged_bytes);
    if (!ok || span_is(rest, close))
        return ok;
    return span_starts_with(rest, close)
               ? refuse(context, "nothing more", span_after(rest, 1))
               : refuse(context, is_object ? "',' or '}'" : "',' or ']'", rest);
}
