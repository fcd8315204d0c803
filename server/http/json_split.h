// Cuts a JSON object or list into the texts of its members, without reading them. Array data can
// then go to the streaming reader, and the rest to Jansson.
#ifndef ARRAYD_SERVER_HTTP_JSON_SPLIT_H
#define ARRAYD_SERVER_HTTP_JSON_SPLIT_H

#include "base/context.h"

typedef struct {
    Span key; // decoded; of an object's member
    Span value;
} JsonMember;

typedef struct {
    JsonMember *items; // in the arena
    size_t count;
} JsonMembers;

// `text` is trimmed, and opens with { or [. A repeated key is an error.
bool json_split(Context *context, Span text, JsonMembers *members);

// Decodes a string with its quotes. The result may borrow the text.
bool json_decode_string(Context *context, Span text, Span *string);

#endif
