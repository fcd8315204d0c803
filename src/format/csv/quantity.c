#include "format/csv/quantity.h"

#include <ctype.h>

// Cells are not transcoded, so both lists end with the spellings of Windows-1252.
static const char currencies[] =
    "$ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ₫ ₱ ₴ ₦ ฿ ¢ US$ A$ C$ R$ HK$ NZ$ kr kr. "
    "zł Kč Ft Fr. Rs Rs. 円 元 "
    "USD EUR GBP JPY CHF CAD AUD CNY INR SEK NOK DKK PLN CZK BRL \x80 \xA3 \xA5 \xA2";

static const char units[] =
    "% ‰ ° °C °F ℃ deg rad ppm ppb dB dBm px kg g mg µg μg lb lbs oz km m cm mm µm μm um nm ft "
    "in mi m² km² m³ h min s sec ms µs μs us ns km/h m/s mph rpm Hz kHz MHz GHz V mV kV mA µA W "
    "mW kW MW Wh kWh MWh kJ kcal Pa hPa kPa MPa bar mbar psi Ω kΩ ml mL kB KB MB GB TB KiB MiB GiB "
    "\x89 \xB0 \260C \260F \xB5g \xB5m \xB5s m\xB2 m\xB3";

// These also end labels such as the seat 12A, so they need a space or a fraction before them.
static const char letters[] = "A C F J L N d l t";

static bool is_number(Span text) {
    return csv_is_number(csv_value_read_either(text, &(Numeral){0}));
}

// Spreadsheets put a no-break space, or a narrow one, between a number and its unit.
static Span trim(Span text) {
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xA0"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        const size_t length = strlen(spaces[i]);
        if (span_starts_with(text, spaces[i]))
            text = span_after(text, length);
        if (text.length >= length && span_is(span_after(text, text.length - length), spaces[i]))
            text.length -= length;
    }
    return span_trim(text);
}

static bool remove_parentheses(Span *text) {
    if (text->length < 3 || text->data[0] != '(' || text->data[text->length - 1] != ')')
        return false;
    *text = span_trim((Span){text->data + 1, text->length - 2});
    return true;
}

static bool remove_minus(Span *text) {
    const size_t length = csv_minus_length(*text);
    *text = span_after(*text, length);
    return length > 0;
}

bool csv_is_among(Span text, const char *words) {
    char lower[12];
    for (size_t i = 0; i < MIN(text.length, sizeof lower); i++)
        lower[i] = (char)tolower((unsigned char)text.data[i]);
    return text.length <= sizeof lower && span_among((Span){lower, text.length}, words);
}

// Removes the currency that opens the text, and returns it.
static Span remove_currency(Span *text) {
    for (size_t length = MIN(text->length, 4); length > 0; length--) {
        const Span currency = {text->data, length};
        if (!isdigit((unsigned char)text->data[0]) && span_among(currency, currencies)) {
            *text = trim(span_after(*text, length));
            return currency;
        }
    }
    return (Span){0};
}

// Accountants write a negative amount in parentheses.
static CsvQuantity split_unit(Span text) {
    const bool is_enclosed = remove_parentheses(&text);
    int negations = is_enclosed + remove_minus(&text);
    Span unit = remove_currency(&text), number = text;
    bool is_set_off = true;
    if (unit.data) {
        negations += remove_parentheses(&number);
    } else {
        while (number.length > 0 && !isdigit((unsigned char)number.data[number.length - 1]))
            number.length--;
        unit = trim(span_after(text, number.length));
        is_set_off = unit.data > text.data + number.length;
    }
    negations += remove_minus(&number);
    if (unit.length == 0 || unit.length > CSV_MAX_UNIT || negations > 1 || !is_number(number))
        return (CsvQuantity){0};
    if (span_among(unit, currencies))
        return (CsvQuantity){QUANTITY_MONEY, number, unit, .is_negated = negations};
    // Without a space, K and B are as likely thousands and billions as kelvins and bytes.
    const bool is_unit = span_among(unit, units) || (is_set_off && span_among(unit, "K B")) ||
                         ((is_set_off || csv_has_mark(number)) && span_among(unit, letters));
    return (CsvQuantity){is_unit && !is_enclosed ? QUANTITY_UNIT : QUANTITY_NONE, number, unit,
                         .is_negated = negations};
}

static bool is_real(Span text) {
    return csv_value_read_either(text, &(Numeral){0}) == CSV_NON_FINITE || is_number(text);
}

// As Python, NumPy, MATLAB and R write them.
static CsvQuantity split_complex(Span text) {
    remove_parentheses(&text);
    if (text.length < 2 || !memchr("ij", text.data[--text.length], 2))
        return (CsvQuantity){0};
    size_t sign = text.length - 1;
    while (sign > 0 && !(memchr("+-", text.data[sign], 2) && (text.data[sign - 1] | ' ') != 'e'))
        sign--;
    const CsvQuantity quantity = {QUANTITY_COMPLEX,
                                  sign ? span_trim((Span){text.data, sign}) : span_of("0"),
                                  .imaginary = span_trim(span_after(text, sign ? sign + 1 : 0)),
                                  .is_negated = sign && text.data[sign] == '-'};
    return is_real(quantity.number) && is_real(quantity.imaginary) ? quantity : (CsvQuantity){0};
}

static bool remove_comparison(Span *text) {
    static const char *const signs[] = {"<=", ">=", "<", ">", "~", "≤", "≥", "≈"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_starts_with(*text, signs[i])) {
            *text = span_trim(span_after(*text, strlen(signs[i])));
            return true;
        }
    return false;
}

// Versions, dates and numbered headings such as "1.2 Methods" also open with a decimal.
static bool is_unreadable(Span text) {
    const bool is_enclosed = remove_parentheses(&text), is_bound = remove_comparison(&text);
    remove_minus(&text);
    const bool is_money = remove_currency(&text).data != NULL;
    Span number = {text.data, 0};
    while (number.length < text.length && memchr("0123456789.,", text.data[number.length], 12))
        number.length++;
    const Span rest = trim(span_after(text, number.length));
    if (!is_number(number) || !isdigit((unsigned char)number.data[number.length - 1]))
        return false;
    if (span_starts_with(rest, "±") || span_starts_with(rest, "+/-") ||
        span_among(rest, "k K M bn"))
        return true;
    for (size_t i = 0; i < rest.length; i++)
        if (memchr("0123456789 ,;|\t])", rest.data[i], 17))
            return false;
    if (is_bound || (is_money && rest.length > 0))
        return true;
    return csv_has_mark(number) &&
           (rest.length == 0 ? is_enclosed
                             : rest.length <= 2 || !isupper((unsigned char)rest.data[0]));
}

CsvQuantity csv_quantity_split(Span text) {
    if (csv_is_among(text, "true wahr vrai verdadero"))
        return (CsvQuantity){QUANTITY_BOOL, span_of("1")};
    if (csv_is_among(text, "false falsch faux falso"))
        return (CsvQuantity){QUANTITY_BOOL, span_of("0")};
    CsvQuantity quantity = split_complex(text);
    if (!quantity.kind)
        quantity = split_unit(text);
    return quantity.kind ? quantity
                         : (CsvQuantity){is_unreadable(text) ? QUANTITY_UNREADABLE : QUANTITY_NONE};
}

bool csv_is_unit(Span text) {
    static const char joints[] = "/*^-. 0123456789()";
    if (text.length > 1 && memchr("[(", text.data[0], 2) &&
        memchr("])", text.data[text.length - 1], 2))
        return true;
    bool has_unit = false;
    while (text.length > 0) {
        Span part = {text.data, 0};
        while (part.length < text.length && !memchr(joints, text.data[part.length], strlen(joints)))
            part.length++;
        text = span_after(text, MAX(part.length, 1));
        if (part.length > 0 && !span_among(part, units) && !span_among(part, letters) &&
            !span_among(part, currencies) &&
            !span_among(part, "K T S kN Nm mol mmol GPa uV uA nA s² cm² mm² cm³") &&
            !csv_is_among(part, "degc degf deg degrees degree volt volts amps ohm ohms seconds "
                                "secs minutes hours days years meters metres counts percent "
                                "celsius kelvin hz"))
            return false;
        has_unit |= part.length > 0;
    }
    return has_unit;
}

bool csv_is_total(Span text) {
    return csv_is_among(text, "total totals subtotal sum summe gesamt totale totaal 合計 合计");
}

// In lower case, `error` and `err` are usual names of columns.
bool csv_is_placeholder(Span text) {
    return span_starts_with(text, "1.#") || span_starts_with(text, "-1.#") ||
           span_among(text, "ERR ERROR OVER FAIL ND NR BDL TBD \\N") ||
           csv_is_among(text,
                        "- -- --- – — ? ?? . .. ... * n.d. n/d k.a. #div/0! #value! #ref! #num! "
                        "#name? #null!") ||
           csv_quantity_split(text).kind == QUANTITY_UNREADABLE;
}
