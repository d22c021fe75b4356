// What nvcc accepts and Clang does not, where the difference lies in meaning, not in spelling.
#ifndef HEDDLE_COMPILER_DIALECT_H
#define HEDDLE_COMPILER_DIALECT_H

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

// Stands between the parser and `next`, which generates code with `generator`, or else writes a
// precompiled header.
std::unique_ptr<clang::ASTConsumer> dialect_consumer(std::unique_ptr<clang::ASTConsumer> next,
                                                     clang::CodeGenerator *generator);

#endif
