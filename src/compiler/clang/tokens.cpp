#include "compiler/clang/tokens.h"

#include "compiler/clang/attributes.h"
#include "compiler/clang/nesting.h"
extern "C" {
#include "compiler/shared/mend.h"
}

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace {

// Sees each token after macros are expanded and before the parser does. Clang means it for reading
// only, but the token is the parser's own, so a change takes effect.
class TokenWatcher {
public:
    explicit TokenWatcher(Sema &watched)
        : sema(watched), has_microsoft_extensions(watched.getLangOpts().MicrosoftExt) {}
    TokenWatcher(const TokenWatcher &) = delete;
    ~TokenWatcher() {
        // A fatal error may end the parse at any token, and the parser's destructor reads this.
        const_cast<LangOptions &>(sema.getLangOpts()).MicrosoftExt = has_microsoft_extensions;
        arena_free(&arena);
    }

    void watch(Token &token) {
        limit_nesting(token);
        if (token.isOneOf(tok::kw_case, tok::kw_default, tok::l_paren, tok::kw_reinterpret_cast,
                          tok::r_brace, tok::eof))
            relax(token);
        // The attribute that dialect.cpp has pushed has no place, and no pragma pops it.
        if (token.is(tok::eof))
            llvm::erase_if(sema.PragmaAttributeStack,
                           [](const auto &group) { return group.Loc.isInvalid(); });
        follow_assembly(token);
        follow_launch(token);
        bool opens_attribute =
            recent == std::array{tok::kw___attribute, tok::l_paren, tok::l_paren};
        recent = {recent[1], recent[2], token.getKind()};
        // A look ahead must not start another.
        if (opens_attribute && is_named(token, "device") &&
            !std::exchange(is_looking_ahead, true)) {
            drop_before_shared(token);
            is_looking_ahead = false;
        }
    }

private:
    static bool is_named(const Token &token, StringRef name) {
        return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == name;
    }

    // The parser would go on after a fatal error, so the file ends there, as it does at Clang's own
    // limit on brackets.
    void limit_nesting(Token &token) {
        if (token.isAnnotation() && !is_cut_off) return;
        Nesting::Excess excess =
            is_cut_off ? Nesting::Excess::NONE : nesting.follow(token.getKind());
        if (excess != Nesting::Excess::NONE) {
            bool is_statement = excess == Nesting::Excess::STATEMENT;
            sema.Diags.Report(token.getLocation(),
                              sema.Diags.getCustomDiagID(
                                  DiagnosticsEngine::Fatal,
                                  "%select{operators|statements}0 nest more than %1 deep here; "
                                  "split this %select{expression|statement}0 into several"))
                << is_statement
                << (is_statement ? Nesting::DEEPEST_STATEMENT : Nesting::DEEPEST_EXPRESSION);
            is_cut_off = true;
        }
        if (is_cut_off) token.setKind(tok::eof);
    }

    // __device__ adds nothing to __shared__, and Clang refuses it on a local variable.
    void drop_before_shared(Token &device) {
        Preprocessor &ahead = sema.PP;
        if (ahead.isBacktrackEnabled() || sema.SourceMgr.isInSystemHeader(device.getLocation()) ||
            ahead.LookAhead(0).isNot(tok::r_paren))
            return;
        unsigned next = 2;
        while (ahead.LookAhead(next).isOneOf(tok::kw_volatile, tok::kw_static, tok::kw_extern))
            next++;
        if (ahead.LookAhead(next).is(tok::kw___attribute) &&
            is_named(ahead.LookAhead(next + 3), "heddle_shared"))
            device.setIdentifierInfo(ahead.getIdentifierInfo("unused"));
    }

    void follow_assembly(Token &token) {
        if (token.is(tok::kw_asm)) {
            assembly.emplace();
        } else if (assembly && token.is(tok::string_literal)) {
            std::string written = sema.PP.getSpelling(token);
            const char *mended = mend_assembly(&arena, &*assembly, written.c_str());
            if (written != mended)
                sema.PP.CreateString(mended, token, token.getLocation(), token.getLocation());
        } else if (!token.isOneOf(tok::kw_volatile, tok::kw_inline, tok::l_paren)) {
            assembly.reset();
        }
    }

    // Clang takes no braces for a launch's shapes, so `dim3` goes before them.
    void follow_launch(Token &token) {
        if (token.is(tok::lesslessless)) {
            launch = Launch{};
            return;
        }
        if (!launch) return;
        bool is_braced_shape =
            std::exchange(launch->starts_argument, false) && token.is(tok::l_brace);
        launch->depth += token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
        launch->depth -= token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
        if (!launch->depth && token.is(tok::comma) && !std::exchange(launch->is_past_grid, true))
            launch->starts_argument = true;
        if (launch->depth < 0 || token.isOneOf(tok::greatergreatergreater, tok::semi))
            launch.reset();
        if (!is_braced_shape || sema.PP.isBacktrackEnabled()) return;
        sema.PP.EnterToken(token, /*IsReinject=*/true);
        token.setKind(tok::identifier);
        token.setIdentifierInfo(sema.PP.getIdentifierInfo("dim3"));
    }

    // In device code, nvcc only warns of a case label that passes an initialisation, and of a cast
    // from a pointer to a narrower integer. Clang has the second as one of Microsoft's extensions.
    void relax(const Token &token) {
        const FunctionDecl *function = sema.getCurFunctionDecl();
        bool is_relaxed =
            function && !token.isOneOf(tok::r_brace, tok::eof) &&
            (is_written<CUDADeviceAttr>(function) || function->hasAttr<CUDAGlobalAttr>()) &&
            !sema.SourceMgr.isInSystemHeader(function->getLocation());
        const_cast<LangOptions &>(sema.getLangOpts()).MicrosoftExt =
            is_relaxed || has_microsoft_extensions;
        if (is_relaxed && token.isOneOf(tok::kw_case, tok::kw_default) && sema.getCurFunction())
            sema.getCurFunction()->setHasDroppedStmt();
    }

    struct Launch {
        int depth = 0;
        bool starts_argument = true, is_past_grid = false;
    };

    Sema &sema;
    bool has_microsoft_extensions;
    Arena arena = {};
    std::optional<AssemblyTemplate> assembly;
    std::optional<Launch> launch;
    std::array<tok::TokenKind, 3> recent = {};
    Nesting nesting;
    bool is_looking_ahead = false, is_cut_off = false;
};

} // namespace

void watch_tokens(Sema &sema) {
    sema.PP.setTokenWatcher([watcher = std::make_shared<TokenWatcher>(sema)](const Token &token) {
        watcher->watch(const_cast<Token &>(token));
    });
}
