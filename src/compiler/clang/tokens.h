// The part of nvcc's dialect that is mended on the tokens' way to the parser, and the limits
// of nesting.h.
#ifndef HEDDLE_COMPILER_TOKENS_H
#define HEDDLE_COMPILER_TOKENS_H

namespace clang {
class Sema;
} // namespace clang

// Becomes the preprocessor's token watcher, until another is set.
void watch_tokens(clang::Sema &sema);

#endif
