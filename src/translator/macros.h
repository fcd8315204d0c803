// C's preprocessor, without # and ## in macros. It opens no file: CUDA's and CuPy's usual headers
// are known by name, and any other is refused.
#ifndef ARRAYD_TRANSLATOR_MACROS_H
#define ARRAYD_TRANSLATOR_MACROS_H

#include "translator/lexemes.h"

typedef struct Macros {
    Context *context;
    // Tells whether the condition of an #if holds. It has only numbers and signs.
    bool (*holds)(void *owner, const Lexeme *condition);
    void *owner;
    struct Macro *latest; // they last from one part to the next
    size_t work;
    int depth;
} Macros;

// Takes the -D options, which are a line each, and refuses any other that would change a result.
bool macros_read_options(Macros *macros, const Part *options);

// The part's tokens, which end with a LEXEME_END. NULL on failure.
const Lexeme *macros_expand(Macros *macros, const Part *part);

#endif
