// Constant expressions: C's operators on 64-bit integers, and arithmetic on binary64.
#include "abi/kernel.h"
#include "ptx/parser.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

typedef struct Constant {
    PtxOperandKind kind;
    bool is_unsigned;
    union {
        uint64_t bits;
        double number;
    };
} Constant;

typedef enum Operator {
    TIMES,
    OVER,
    MODULO,
    PLUS,
    MINUS,
    LEFT,
    RIGHT,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    EQUAL,
    UNEQUAL,
    BIT_AND,
    BIT_XOR,
    BIT_OR,
    BOTH,
    EITHER,
    NO_OPERATOR
} Operator;

static const struct {
    const char *mark;
    int precedence;
} operators[] = {
    [TIMES] = {"*", 10},   [OVER] = {"/", 10},   [MODULO] = {"%", 10},   [PLUS] = {"+", 9},
    [MINUS] = {"-", 9},    [LEFT] = {"<<", 8},   [RIGHT] = {">>", 8},    [LESS] = {"<", 7},
    [AT_MOST] = {"<=", 7}, [GREATER] = {">", 7}, [AT_LEAST] = {">=", 7}, [EQUAL] = {"==", 6},
    [UNEQUAL] = {"!=", 6}, [BIT_AND] = {"&", 5}, [BIT_XOR] = {"^", 4},   [BIT_OR] = {"|", 3},
    [BOTH] = {"&&", 2},    [EITHER] = {"||", 1},
};

static Constant integer(uint64_t bits, bool is_unsigned) {
    return (Constant){PTX_OPERAND_INTEGER, is_unsigned, {bits}};
}

static Constant real(double number) {
    return (Constant){.kind = PTX_OPERAND_DOUBLE, .number = number};
}

static double as_real(Constant x) {
    if (x.kind == PTX_OPERAND_INTEGER)
        return x.is_unsigned ? (double)x.bits : (double)(int64_t)x.bits;
    x.bits = ptx_constant_bits(&(PtxOperand){.kind = x.kind, .value = x.bits}, PTX_F64);
    return x.number;
}

static uint64_t as_integer(Parser *p, Constant x) {
    if (x.kind != PTX_OPERAND_INTEGER)
        parser_fail(p, p->token.line, "expected an integer, but found a floating-point number");
    return x.bits;
}

// The host program may have chosen a locale with a decimal comma.
static double read_decimal(const char *text, char **end) {
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain) return strtod(text, end);
    double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

static Constant parse_literal(Parser *p) {
    Token token = parser_take(p, TOKEN_NUMBER, "a number");
    const char *text = token.text;
    int prefix = text[0] == '0' && token.length > 2 ? text[1] | ' ' : 0;
    char *end;
    Constant result;
    errno = 0;
    if ((prefix == 'f' && token.length == 10) || (prefix == 'd' && token.length == 18)) {
        result = integer(strtoull(text + 2, &end, 16), false);
        result.kind = prefix == 'f' ? PTX_OPERAND_SINGLE : PTX_OPERAND_DOUBLE;
    } else {
        uint64_t bits = prefix == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        result = integer(bits, *end == 'U' || bits > INT64_MAX);
        end += *end == 'U';
        if (prefix != 'x' && end < text + token.length) {
            result = real(read_decimal(text, &end));
            errno = 0;
        }
    }
    if (errno || end != text + token.length)
        parser_fail(p, token.line, "'%.*s' is not a number", TOKEN_TEXT(token));
    return result;
}

static Constant parse_conditional(Parser *p);

static Constant parse_unary(Parser *p) {
    if (p->token.kind == TOKEN_NUMBER) return parse_literal(p);
    if (parser_accept(p, "WARP_SZ")) return integer(WARP_SIZE, false);
    parser_descend(p);
    Constant x;
    if (parser_accept(p, "+")) {
        x = parse_unary(p);
    } else if (parser_accept(p, "-")) {
        x = parse_unary(p);
        if (x.kind == PTX_OPERAND_INTEGER)
            x.bits = -x.bits;
        else
            x.bits ^= (uint64_t)1 << (x.kind == PTX_OPERAND_SINGLE ? 31 : 63);
    } else if (parser_accept(p, "!")) {
        x = integer(!as_integer(p, parse_unary(p)), false);
    } else if (parser_accept(p, "~")) {
        x = integer(~as_integer(p, parse_unary(p)), true);
    } else if (!parser_accept(p, "(")) {
        parser_expected(p, "a value");
    } else if (parser_at(p, ".u64") || parser_at(p, ".s64")) {
        bool is_unsigned = parser_at(p, ".u64");
        parser_advance(p);
        parser_expect(p, ")");
        x = integer(as_integer(p, parse_unary(p)), is_unsigned);
    } else {
        x = parse_conditional(p);
        parser_expect(p, ")");
    }
    parser_ascend(p);
    return x;
}

static Constant truth(bool holds) { return integer(holds ? 1 : 0, false); }

static Constant compare(Operator op, bool is_less, bool is_equal, bool is_greater) {
    switch (op) {
    case LESS: return truth(is_less);
    case AT_MOST: return truth(is_less || is_equal);
    case GREATER: return truth(is_greater);
    case AT_LEAST: return truth(is_greater || is_equal);
    default: return truth(is_equal == (op == EQUAL));
    }
}

static Constant apply_to_reals(Parser *p, Operator op, double x, double y) {
    switch (op) {
    case TIMES: return real(x * y);
    case OVER: return real(x / y);
    case PLUS: return real(x + y);
    case MINUS: return real(x - y);
    default:
        if (op < LESS || op > UNEQUAL)
            parser_fail(p, p->token.line, "'%s' needs integers", operators[op].mark);
        return compare(op, (x < y), (x == y), (x > y));
    }
}

static Constant apply(Parser *p, Operator op, Constant left, Constant right) {
    if (left.kind != PTX_OPERAND_INTEGER || right.kind != PTX_OPERAND_INTEGER)
        return apply_to_reals(p, op, as_real(left), as_real(right));
    uint64_t x = left.bits, y = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    if ((op == OVER || op == MODULO) && !y) parser_fail(p, p->token.line, "division by zero");
    switch (op) {
    case TIMES: return integer(x * y, is_unsigned);
    case OVER:
        if (is_unsigned) return integer(x / y, true);
        return integer(y == UINT64_MAX ? -x : (uint64_t)((int64_t)x / (int64_t)y), false);
    case MODULO: return integer(x % y, false);
    case PLUS: return integer(x + y, is_unsigned);
    case MINUS: return integer(x - y, is_unsigned);
    case LEFT: return integer(x << (y & 63), left.is_unsigned);
    case RIGHT:
        if (left.is_unsigned) return integer(x >> (y & 63), true);
        return integer((uint64_t)((int64_t)x >> (y & 63)), false);
    case BIT_AND: return integer(x & y, is_unsigned);
    case BIT_XOR: return integer(x ^ y, is_unsigned);
    case BIT_OR: return integer(x | y, is_unsigned);
    case BOTH: return truth(x && y);
    case EITHER: return truth(x || y);
    default: {
        bool is_less = is_unsigned ? x < y : (int64_t)x < (int64_t)y;
        return compare(op, is_less, x == y, !is_less && x != y);
    }
    }
}

static Operator operator_here(const Parser *p) {
    if (p->token.kind != TOKEN_MARK) return NO_OPERATOR;
    Operator op = 0;
    while (op < NO_OPERATOR &&
           !(*operators[op].mark == *p->token.text && parser_at(p, operators[op].mark)))
        op++;
    return op;
}

static Constant parse_binary(Parser *p, int above) {
    Constant x = parse_unary(p);
    for (Operator op; (op = operator_here(p)) != NO_OPERATOR && operators[op].precedence > above;) {
        parser_advance(p);
        x = apply(p, op, x, parse_binary(p, operators[op].precedence));
    }
    return x;
}

static Constant parse_conditional(Parser *p) {
    Constant condition = parse_binary(p, 0);
    if (!parser_accept(p, "?")) return condition;
    parser_descend(p);
    Constant if_true = parse_conditional(p);
    parser_expect(p, ":");
    Constant if_false = parse_conditional(p);
    parser_ascend(p);
    return as_integer(p, condition) ? if_true : if_false;
}

PtxOperand parse_constant(Parser *p) {
    Constant constant = parse_conditional(p);
    return (PtxOperand){.kind = constant.kind, .value = constant.bits};
}

uint64_t parse_integer(Parser *p) { return as_integer(p, parse_conditional(p)); }

uint64_t parse_count(Parser *p, uint64_t limit) {
    uint32_t line = p->token.line;
    uint64_t count = as_integer(p, parse_unary(p));
    if (count > limit)
        parser_fail(p, line, "%lld is out of range; the most is %llu", (long long)count,
                    (unsigned long long)limit);
    return count;
}
