// Clang picks among functions by their execution space. nvcc does not: a function has one set of
// spaces, the sum over its declarations, and a call to the wrong side matters only if it is
// compiled for that side. Clang's semantic analysis is bent to those rules by
//
//  - a watcher of the tokens on their way to the parser (tokens.cpp);
//  - attributes that act on each declaration as it is made (attributes.cpp);
//  - the consumer here, which sees each finished declaration before code is generated for it.
//
// Clang leaves some of its CUDA state out of precompiled headers. That state travels as annotations
// on the declarations, and is restored as they are read back.
#include "compiler/clang/dialect.h"

#include "compiler/clang/attributes.h"
#include "compiler/clang/casts.h"
#include "compiler/clang/descriptions.h"
#include "compiler/clang/frontend.h"
#include "compiler/clang/tokens.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace {

constexpr StringRef MANAGED = "managed";
constexpr StringRef USED_BY_HOST = "heddle.used_by_host";
constexpr StringRef DEFERRED_ERROR = "heddle.error:";

// The parser lets device variables have constructors, for the sake of shared ones. Nothing else may
// see that setting, or it would generate code to run them.
class StrictInitializers {
public:
    explicit StrictInitializers(const ASTContext &context)
        : language(const_cast<LangOptions &>(context.getLangOpts())),
          previous(language.GPUAllowDeviceInit) {
        language.GPUAllowDeviceInit = false;
    }
    ~StrictInitializers() { language.GPUAllowDeviceInit = previous; }

private:
    LangOptions &language;
    bool previous;
};

// CUDA 11 had templates named `texture` and `surface`, and later programs use those names for
// things of their own. So ours are found only where nothing else is.
struct ReferenceTemplates : ExternalSemaSource {
    explicit ReferenceTemplates(Sema &owner) : sema(owner) {}

    bool LookupUnqualified(LookupResult &result, Scope *) override {
        const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
        if (!name || !(name->isStr("texture") || name->isStr("surface")) ||
            result.getLookupKind() != Sema::LookupOrdinaryName || result.isForRedeclaration())
            return false;
        DeclContext *place = sema.Context.getTranslationUnitDecl();
        for (const char *part : {"__heddle", "references"})
            if (!(place =
                      place->lookup(sema.PP.getIdentifierInfo(part)).find_first<NamespaceDecl>()))
                return false;
        return sema.LookupQualifiedName(result, place);
    }

    Sema &sema;
};

class Dialect : public MultiplexConsumer {
public:
    Dialect(std::unique_ptr<ASTConsumer> next, CodeGenerator *code_generator)
        : MultiplexConsumer(as_list(std::move(next))), generator(code_generator),
          reader(*this, MultiplexConsumer::GetASTDeserializationListener()) {}

    void InitializeSema(Sema &new_sema) override {
        sema = &new_sema;
        const_cast<LangOptions &>(sema->getLangOpts()).GPUAllowDeviceInit = true;
        MultiplexConsumer::InitializeSema(new_sema);
        sema->addExternalSource(llvm::makeIntrusiveRefCnt<ReferenceTemplates>(new_sema));
        // As `#pragma clang attribute push` would, which cannot span a precompiled header.
        ParsedAttr *attribute = pool.create(sema->PP.getIdentifierInfo("heddle_function"), {}, {},
                                            nullptr, 0, ParsedAttr::Form::GNU());
        attribute->setIsPragmaClangAttribute();
        sema->PragmaAttributeStack.push_back(
            {{},
             sema->PP.getIdentifierInfo("heddle"),
             {{{}, attribute, {attr::SubjectMatchRule_function}, true}}});
        watch_tokens(new_sema);
        for (Decl *declaration : read_early) restore(declaration);
    }

    ASTDeserializationListener *GetASTDeserializationListener() override { return &reader; }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        if (group.isNull()) return true;
        StrictInitializers strict((*group.begin())->getASTContext());
        for (Decl *declaration : group) finish(declaration);
        return MultiplexConsumer::HandleTopLevelDecl(group);
    }

    void HandleInterestingDecl(DeclGroupRef group) override {
        StrictInitializers strict((*group.begin())->getASTContext());
        MultiplexConsumer::HandleInterestingDecl(group);
    }

    void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
        StrictInitializers strict(variable->getASTContext());
        finish(variable);
        MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(variable);
    }

    void HandleTranslationUnit(ASTContext &context) override {
        StrictInitializers strict(context);
        sema->PP.setTokenWatcher(nullptr);
        // Launching another file's kernel must not make this file's device code need that file.
        context.CUDAExternalDeviceDeclODRUsedByHost.clear();
        export_valid_functions();
        if (!generator) preserve_state();
        MultiplexConsumer::HandleTranslationUnit(context);
        if (!generator || !generator->GetModule()) return;
        mark_managed(*generator->GetModule());
        if (!sema->getLangOpts().CUDAIsDevice) return;
        describe_dynamic_shared_memory(*generator);
        casts_align_variables(*generator);
        mark_returning_kernels(*generator->GetModule());
    }

private:
    struct Reader : DelegatingDeserializationListener {
        Reader(Dialect &owner, ASTDeserializationListener *next)
            : DelegatingDeserializationListener(next, false), dialect(owner) {}

        void DeclRead(GlobalDeclID id, const Decl *declaration) override {
            DelegatingDeserializationListener::DeclRead(id, declaration);
            if (declaration->hasAttr<AnnotateAttr>())
                dialect.restore(const_cast<Decl *>(declaration));
        }

        Dialect &dialect;
    };

    static std::vector<std::unique_ptr<ASTConsumer>> as_list(std::unique_ptr<ASTConsumer> one) {
        std::vector<std::unique_ptr<ASTConsumer>> list;
        list.push_back(std::move(one));
        return list;
    }

    void finish(Decl *declaration) {
        if (auto *variable = dyn_cast<VarDecl>(declaration)) finish_variable(variable);
        auto *function = dyn_cast<FunctionDecl>(declaration);
        if (!sema->getLangOpts().CUDAIsDevice) {
            if (function) rescue_kernel(function);
            if (sema->PP.isMacroDefined("__CUDACC_DEBUG__")) hide_stand_in(declaration);
        } else if (function) {
            if (function->hasAttr<CUDAHostAttr>() && function->doesThisDeclarationHaveABody() &&
                !function->isTemplated())
                drop_dead_branches(function, function->getBody());
            casts_trust(function);
        }
        auto *context = dyn_cast<DeclContext>(declaration);
        if (context && !context->isDependentContext())
            for (Decl *inner : context->noload_decls()) finish(inner);
    }

    // The host needs a kernel's stub and not its body, which may have failed to instantiate because
    // it calls what only the device pass sees as device code.
    void rescue_kernel(FunctionDecl *function) {
        if (!function->isInvalidDecl() || !function->hasAttr<CUDAGlobalAttr>() ||
            sema->Diags.hasErrorOccurred())
            return;
        function->setInvalidDecl(false);
        function->setBody(CompoundStmt::Create(sema->Context, {}, {}, function->getLocation(),
                                               function->getLocation()));
    }

    static bool has_label(const Stmt *statement) {
        return statement && (isa<LabelStmt, SwitchCase>(statement) ||
                             llvm::any_of(statement->children(), has_label));
    }

    // Thrust puts host code under `if (false)`, only so that the device pass instantiates its
    // kernels. That has happened by now, and what the branch calls need not suit the device.
    void drop_dead_branches(const FunctionDecl *function, Stmt *statement) {
        if (!statement || isa<Expr>(statement)) return;
        auto *choice = dyn_cast<IfStmt>(statement);
        const auto *literal =
            choice ? dyn_cast_or_null<CXXBoolLiteralExpr>(choice->getCond()) : nullptr;
        if (literal && !literal->getValue() && !has_label(choice->getThen())) {
            SourceRange dead = choice->getThen()->getSourceRange();
            choice->setThen(new (sema->Context) NullStmt(dead.getEnd()));
            auto found = sema->DeviceDeferredDiags.find(function);
            bool is_dead = false;
            // A note goes with the diagnostic before it.
            if (found != sema->DeviceDeferredDiags.end())
                llvm::erase_if(found->second, [&](const PartialDiagnosticAt &deferred) {
                    unsigned id = deferred.second.getDiagID();
                    if (!sema->Diags.getDiagnosticIDs()->isNote(id))
                        is_dead = id == diag::err_ref_bad_target &&
                                  sema->SourceMgr.isPointWithin(deferred.first, dead.getBegin(),
                                                                dead.getEnd());
                    return is_dead;
                });
        }
        for (Stmt *child : statement->children()) drop_dead_branches(function, child);
    }

    void finish_variable(VarDecl *variable) {
        if (!variable->hasAttrs() || variable->isTemplated()) return;
        if (const AnnotateAttr *marker = find_annotation(variable, TO_BE_SHARED)) {
            if (variable->hasInit() && variable->getInitStyle() == VarDecl::CInit)
                sema->Diag(variable->getLocation(), diag::err_shared_var_init);
            variable->addAttr(CUDASharedAttr::Create(sema->Context, marker->getRange()));
            variable->addAttr(NoDestroyAttr::CreateImplicit(sema->Context));
            variable->dropAttr<CUDADeviceAttr>();
            variable->setInit(nullptr);
            remove_attribute(variable, marker);
            return;
        }
        if (variable->hasAttr<CUDASharedAttr>() ||
            !(is_written<CUDADeviceAttr>(variable) || is_written<CUDAConstantAttr>(variable)))
            return;
        if (!variable->isStaticLocal()) {
            sema->CUDA().checkAllowedInitializer(variable);
            // The host's use may be hidden from the device pass by #ifndef __CUDA_ARCH__.
            if (!variable->getType().isConstant(sema->Context) && variable->hasDefinition())
                sema->Context.CUDADeviceVarODRUsedByHost.insert(variable);
        }
    }

    const PartialDiagnosticAt *deferred_error(const FunctionDecl *function) const {
        auto found = sema->DeviceDeferredDiags.find(function);
        if (found == sema->DeviceDeferredDiags.end()) return nullptr;
        for (const PartialDiagnosticAt &deferred : found->second)
            if (sema->Diags.getDiagnosticLevel(deferred.second.getDiagID(), deferred.first) >=
                DiagnosticsEngine::Error)
                return &deferred;
        return nullptr;
    }

    using Visited = llvm::DenseSet<const FunctionDecl *>;

    bool reaches_error(const FunctionDecl *function, Visited &visited) const {
        if (!function || !visited.insert(function->getCanonicalDecl()).second) return false;
        if (deferred_error(function)) return true;
        if (const auto *constructor =
                dyn_cast_or_null<CXXConstructorDecl>(function->getDefinition()))
            for (const CXXCtorInitializer *member : constructor->inits())
                if (reaches_error(member->getInit(), visited)) return true;
        return reaches_error(function->getBody(), visited);
    }

    bool reaches_error(const Stmt *statement, Visited &visited) const {
        if (!statement) return false;
        const Decl *used = nullptr;
        if (const auto *name = dyn_cast<DeclRefExpr>(statement)) used = name->getDecl();
        if (const auto *member = dyn_cast<MemberExpr>(statement)) used = member->getMemberDecl();
        if (const auto *made = dyn_cast<CXXConstructExpr>(statement)) used = made->getConstructor();
        return reaches_error(dyn_cast_or_null<FunctionDecl>(used), visited) ||
               llvm::any_of(statement->children(),
                            [&](const Stmt *child) { return reaches_error(child, visited); });
    }

    // Other files may call the functions that turned out to be fit for the device.
    void export_valid_functions() {
        // A precompiled header would put these off, but they decide what is fit.
        if (llvm::any_of(provisionally_inline(),
                         std::mem_fn(&FunctionDecl::doesThisDeclarationHaveABody)))
            sema->PerformPendingInstantiations();
        for (FunctionDecl *function : std::exchange(provisionally_inline(), {})) {
            Visited visited;
            bool is_inline = llvm::any_of(function->redecls(), [](const FunctionDecl *each) {
                return each->isInlineSpecified() || each->isConstexpr() ||
                       (each->getFriendObjectKind() && each->doesThisDeclarationHaveABody());
            });
            if (is_inline || function->isTemplated() || reaches_error(function, visited)) continue;
            for (FunctionDecl *each : function->redecls()) each->setImplicitlyInline(false);
            if (function->doesThisDeclarationHaveABody())
                MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(function));
        }
    }

    void preserve_state() {
        // Every compile would read all of these back, which took longer than the rest of a small
        // one. The search for deferred errors finds the others from their callers. LLVM's code
        // names some C functions without a declaration, so those must be read.
        sema->DeclsToCheckForDeferredDiags.remove_if([this](const Decl *declaration) {
            const auto *function = dyn_cast<FunctionDecl>(declaration);
            return function && !function->isExternC() && !function->hasAttr<CUDAGlobalAttr>() &&
                   !sema->Context.DeclMustBeEmitted(function);
        });
        for (const VarDecl *variable : sema->Context.CUDADeviceVarODRUsedByHost)
            if (!variable->isFromASTFile())
                annotate(const_cast<VarDecl *>(variable), USED_BY_HOST, variable->getLocation());
        for (const auto &entry : sema->DeviceDeferredDiags) {
            const FunctionDecl *function = entry.first;
            const PartialDiagnosticAt *error = function ? deferred_error(function) : nullptr;
            if (!error || !function->getDefinition()) continue;
            SmallString<256> text(DEFERRED_ERROR);
            error->second.EmitToString(sema->Diags, text);
            annotate(const_cast<FunctionDecl *>(function->getDefinition()), text, error->first);
        }
    }

    void restore(Decl *declaration) {
        if (!sema) return read_early.push_back(declaration);
        if (find_annotation(declaration, USED_BY_HOST))
            sema->Context.CUDADeviceVarODRUsedByHost.insert(cast<VarDecl>(declaration));
        if (const AnnotateAttr *error = find_annotation(declaration, DEFERRED_ERROR)) {
            PartialDiagnostic text =
                sema->PDiag(sema->Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"));
            text << error->getAnnotation().drop_front(DEFERRED_ERROR.size());
            sema->DeviceDeferredDiags[cast<FunctionDecl>(declaration)].emplace_back(
                error->getLocation(), text);
        }
    }

    void mark_managed(llvm::Module &module) {
        for (llvm::GlobalVariable &global : module.globals()) {
            const Decl *declaration = generator->GetDeclForMangledName(global.getName());
            if (declaration && find_annotation(declaration, MANAGED))
                global.setMetadata(MANAGED_METADATA, llvm::MDNode::get(module.getContext(), {}));
        }
    }

    static bool has_return(const Stmt *statement) {
        return statement && !isa<LambdaExpr>(statement) &&
               (isa<ReturnStmt>(statement) || llvm::any_of(statement->children(), has_return));
    }

    void mark_returning_kernels(llvm::Module &module) {
        for (llvm::Function &function : module) {
            if (function.getCallingConv() != llvm::CallingConv::PTX_Kernel) continue;
            const Decl *declaration = generator->GetDeclForMangledName(function.getName());
            if (!declaration || has_return(declaration->getBody()))
                function.addFnAttr(RETURNS_ATTRIBUTE);
        }
    }

    CodeGenerator *generator;
    Reader reader;
    Sema *sema = nullptr;
    std::vector<Decl *> read_early;
    AttributeFactory factory;
    AttributePool pool{factory};
};

} // namespace

std::unique_ptr<ASTConsumer> dialect_consumer(std::unique_ptr<ASTConsumer> next,
                                              CodeGenerator *generator) {
    return next ? std::make_unique<Dialect>(std::move(next), generator) : nullptr;
}
