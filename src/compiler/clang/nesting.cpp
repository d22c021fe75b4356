// Operators of one precedence nest in each other, whichever way they associate, and a looser one
// ends their chain. So a sum of products is as deep as it has terms, and not as it has operators.
#include "compiler/clang/nesting.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <numeric>
#include <utility>

using namespace clang;

namespace {

bool is_any(tok::TokenKind kind, std::initializer_list<tok::TokenKind> kinds) {
    return llvm::is_contained(kinds, kind);
}

bool is_punctuator(tok::TokenKind kind) { return tok::getPunctuatorSpelling(kind) != nullptr; }

bool may_end_operand(tok::TokenKind kind) {
    return !is_punctuator(kind) || is_any(kind, {tok::r_paren, tok::r_square, tok::r_brace,
                                                 tok::plusplus, tok::minusminus});
}

} // namespace

unsigned Nesting::Level::expression_depth(bool counts_commas) const {
    return std::accumulate(chains.begin() + prec::Comma + !counts_commas, chains.end(),
                           outer_expression + angles);
}

void Nesting::add_operator(tok::TokenKind kind) {
    Level &level = levels.back();
    unsigned precedence = getBinOpPrecedence(kind, /*GreaterThanIsOperator=*/true, true);
    bool is_prefix = !may_end_operand(previous) &&
                     is_any(kind, {tok::plus, tok::minus, tok::star, tok::amp, tok::ampamp});
    if (is_prefix || is_any(kind, {tok::tilde, tok::exclaim, tok::plusplus, tok::minusminus,
                                   tok::period, tok::arrow, tok::l_paren, tok::l_square,
                                   tok::kw_sizeof, tok::kw_throw, tok::kw_delete}))
        precedence = TIGHTEST;
    unsigned closed = kind == tok::greater                 ? 1
                      : kind == tok::greatergreater        ? 2
                      : kind == tok::greatergreatergreater ? 3
                                                           : 0;
    level.angles -= std::min(level.angles, closed);
    if (precedence == prec::Unknown) return;
    std::fill(level.chains.begin() + precedence + 1, level.chains.end(), 0);
    (kind == tok::less ? level.angles : level.chains[precedence])++;
}

Nesting::Excess Nesting::follow(tok::TokenKind kind) {
    Level &level = levels.back();
    // A brace may close an initialiser or a lambda, and then an operator follows.
    if (previous == tok::semi || (previous == tok::r_brace && !is_punctuator(kind))) {
        level.chains = {};
        level.angles = 0;
        if (kind != tok::kw_else) level.statements = 0;
    }
    level.statements +=
        is_any(kind, {tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch});
    add_operator(kind);
    previous = kind;
    // An initialiser's items lie side by side. Only a semicolon shows that braces hold statements.
    unsigned expression = level.expression_depth(!level.is_braced || kind == tok::semi);
    unsigned statement = level.outer_statement + level.statements;
    if (is_any(kind, {tok::l_paren, tok::l_square, tok::l_brace}))
        levels.push_back({kind == tok::l_brace, expression, statement});
    else if (is_any(kind, {tok::r_paren, tok::r_square, tok::r_brace}) && levels.size() > 1)
        levels.pop_back();
    return expression > DEEPEST_EXPRESSION ? Excess::EXPRESSION
           : statement > DEEPEST_STATEMENT ? Excess::STATEMENT
                                           : Excess::NONE;
}
