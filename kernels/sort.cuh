// What the sorts share. Each sorts rows of contiguous keys of the type T stably, and with them
// their positions if POSITIONS.

struct Arguments {
    Launch launch; // a row has inner_end keys
    i64 bases[SORT_ARRAYS];
};

FN i64 least(i64 a, i64 b) {
    return a < b ? a : b;
}
