#include "primitives/families.h"

// Each ends with a row whose `names` is NULL.
extern const Op ops_creation[], ops_ranges[], ops_random[], ops_integers[], ops_draws[],
    ops_arithmetic[], ops_maths[], ops_special[], ops_comparison[], ops_selection[],
    ops_reduction[], ops_running[], ops_sorting[], ops_shaping[], ops_axes[], ops_joining[],
    ops_indexing[], ops_slices[], ops_writing[], ops_products[], ops_solvers[],
    ops_decompositions[], ops_fourier[], ops_inspection[], ops_memory[], ops_kinds[], ops_host[],
    ops_outline[], ops_support[];

extern const Op ops_numbers[], ops_types[], ops_sequences[], ops_lists[], ops_dicts[],
    ops_strings[], ops_printing[], ops_math[], ops_core[];

static const OpFamily families[] = {
    {"Creation", ops_creation},
    {"Ranges", ops_ranges},
    {"Random numbers", ops_random},
    {"Integers, choices and permutations", ops_integers},
    {"Arithmetic and bits", ops_arithmetic},
    {"Mathematics", ops_maths},
    {"Special functions", ops_special},
    {"Comparison and logic", ops_comparison},
    {"Selection and conversion", ops_selection},
    {"Reductions", ops_reduction},
    {"Running totals", ops_running},
    {"Sorting and searching", ops_sorting},
    {"Shapes", ops_shaping},
    {"Axes", ops_axes},
    {"Joining and splitting", ops_joining},
    {"Indexing", ops_indexing},
    {"Slices as values", ops_slices},
    {"Writing into arrays", ops_writing},
    {"Products", ops_products},
    {"Linear systems", ops_solvers},
    {"Decompositions", ops_decompositions},
    {"Fourier transforms", ops_fourier},
    {"Properties", ops_inspection},
    {"Memory", ops_memory},
    {"Kinds of dtypes and values", ops_kinds},
    {"For scripts written for CuPy", ops_host},
    {"Python's numbers", ops_numbers},
    {"Python's types and attributes", ops_types},
    {"Python's sequences and iterators", ops_sequences},
    {"Lists", ops_lists},
    {"Dicts and sets", ops_dicts},
    {"Strings", ops_strings},
    {"Printing", ops_printing},
    {"Python's math", ops_math},
    {"For clients that write programs", ops_outline},
    {"For the library", ops_core},
    {"For the library", ops_support},
    {"For the library", ops_draws},
};

const OpFamily *op_family(size_t number) {
    if (number < COUNT_OF(families))
        return &families[number];
    number -= COUNT_OF(families);
    return number < library_file_count ? &library_files[number].family : NULL;
}
