// Tells from the tokens alone how deep the syntax tree will be. Clang limits only brackets, and
// recurses over all other nesting until its stack runs out.
#ifndef HEDDLE_COMPILER_NESTING_H
#define HEDDLE_COMPILER_NESTING_H

#include <array>
#include <clang/Basic/OperatorPrecedence.h>
#include <vector>

class Nesting {
public:
    // main.c gives Clang a stack that holds both at once.
    static constexpr unsigned DEEPEST_EXPRESSION = 65536, DEEPEST_STATEMENT = 8192;

    enum class Excess { NONE, EXPRESSION, STATEMENT };

    // Takes each token in turn, after macros are expanded.
    Excess follow(clang::tok::TokenKind kind);

private:
    // Unary and postfix operators bind tighter than any that Clang's table has.
    static constexpr unsigned TIGHTEST = clang::prec::PointerToMember + 1;

    // What is open within one pair of brackets.
    struct Level {
        bool is_braced = false;
        unsigned outer_expression = 0, outer_statement = 0;
        // For each precedence, its operators since the last that bound more loosely.
        std::array<unsigned, TIGHTEST + 1> chains = {};
        // Each `<` without a `>` may have opened a template's arguments.
        unsigned angles = 0;
        unsigned statements = 0;

        unsigned expression_depth(bool counts_commas) const;
    };

    void add_operator(clang::tok::TokenKind kind);

    std::vector<Level> levels = {Level{}};
    clang::tok::TokenKind previous = clang::tok::semi;
};

#endif
