// Runs Clang inside this process, on the files of sources.h and with the rules of dialect.h.
//
// Clang's driver turns the command into one invocation, which each action copies: up to two that
// precompile a Part, and one that compiles. The macros and files of those Parts are taken out of
// it, and come as text behind Clang's predefined macros, in whichever action first needs them.
#include "compiler/clang/frontend.h"

#include "compiler/clang/dialect.h"
#include "compiler/shared/messages.h"

#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Options/Options.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace {

class MemoryFile : public vfs::File {
public:
    MemoryFile(vfs::Status status, Bytes contents) : known(std::move(status)), bytes(contents) {}

    llvm::ErrorOr<vfs::Status> status() override { return known; }
    std::error_code close() override { return {}; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                                 bool) override {
        return llvm::MemoryBuffer::getMemBuffer({bytes.start, bytes.size}, name.str());
    }

private:
    vfs::Status known;
    Bytes bytes;
};

class SourceFiles : public vfs::ProxyFileSystem {
public:
    explicit SourceFiles(Sources *files)
        : ProxyFileSystem(vfs::getRealFileSystem()), sources(files) {}

    llvm::ErrorOr<vfs::Status> status(const Twine &path) override {
        const Bytes *contents = nullptr;
        return look(path.str(), contents);
    }

    bool exists(const Twine &path) override { return bool(status(path)); }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
        const Bytes *contents = nullptr;
        llvm::ErrorOr<vfs::Status> found = look(path.str(), contents);
        if (!found) return found.getError();
        if (!contents) return ProxyFileSystem::openFileForRead(path);
        return std::make_unique<MemoryFile>(*found, *contents);
    }

private:
    llvm::ErrorOr<vfs::Status> look(const std::string &path, const Bytes *&contents) {
        if ((contents = sources_invented(sources, path.c_str())))
            return vfs::Status(path, {~0ULL, reinterpret_cast<uintptr_t>(contents)}, {}, 0, 0,
                               contents->size, llvm::sys::fs::file_type::regular_file,
                               llvm::sys::fs::all_read);
        llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
        if (found && sources_is_foreign(sources, path.c_str()))
            return std::make_error_code(std::errc::no_such_file_or_directory);
        if (!found)
            sources_note_absent(sources, path.c_str());
        else if (found->isDirectory())
            sources_note_folder(sources, path.c_str());
        else if (found->isRegularFile() && (contents = sources_note_file(sources, path.c_str())))
            return vfs::Status::copyWithNewSize(*found, contents->size);
        return found;
    }

    Sources *sources;
};

class MessageStream : public llvm::raw_ostream {
public:
    MessageStream() : raw_ostream(/*unbuffered=*/true) { enable_colors(true); }
    Text *messages = nullptr;

private:
    void write_impl(const char *bytes, size_t size) override {
        text_add_bytes(messages, bytes, size);
    }
    uint64_t current_pos() const override { return messages->length; }
};

class Printer : public TextDiagnosticPrinter {
public:
    Printer(MessageStream &messages, DiagnosticOptions &options)
        : TextDiagnosticPrinter(messages, options), stream(messages) {}

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
        if (level != DiagnosticsEngine::Note) stream << DIAGNOSTIC_SEPARATOR;
        TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    }

private:
    MessageStream &stream;
};

struct PrecompileAction : GeneratePCHAction {
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &instance,
                                                   StringRef file) override {
        return dialect_consumer(GeneratePCHAction::CreateASTConsumer(instance, file), nullptr);
    }
};

struct CompileAction : EmitLLVMOnlyAction {
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &instance,
                                                   StringRef file) override {
        std::unique_ptr<ASTConsumer> next = EmitLLVMOnlyAction::CreateASTConsumer(instance, file);
        return next ? dialect_consumer(std::move(next), getCodeGenerator()) : nullptr;
    }
};

// Reads `text` before the source.
template <typename Action> struct WithPreface : Action {
    using Action::Action;
    std::string text;

    void ExecuteAction() override {
        Preprocessor &preprocessor = this->getCompilerInstance().getPreprocessor();
        preprocessor.setPredefines(preprocessor.getPredefines() + text);
        Action::ExecuteAction();
    }
};

// Those that may configure the C library or the runtime's headers.
bool is_early_macro(StringRef definition) {
    return definition.starts_with("_") || definition.starts_with("NDEBUG") ||
           definition.starts_with("CUDA_") || definition.starts_with("CUDART") ||
           definition.starts_with("HEDDLE_");
}

// These change only the code that is generated, so commands that differ in them share a header.
bool is_debug_setting(StringRef setting) {
    return setting.starts_with("-debug-info-kind=") || setting.starts_with("-dwarf-version=");
}

// Clang's code for these would call libraries of its own, and GCC does the link.
bool needs_clang_library(StringRef option) {
    return llvm::is_contained({"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage",
                               "-fsanitize=thread"},
                              option) ||
           option.starts_with("-fprofile-generate") || option.starts_with("-fprofile-use");
}

// Options meant for GCC reach us through -Xcompiler, and Clang lacks some of them.
std::vector<const char *> known_arguments(const StringList *arguments, llvm::raw_ostream &stream) {
    std::vector<const char *> known(arguments->items, arguments->items + arguments->count);
    unsigned missing_index = 0, missing_count = 0;
    llvm::opt::InputArgList parsed =
        getDriverOptTable().ParseArgs(ArrayRef(known).drop_front(), missing_index, missing_count,
                                      llvm::opt::Visibility(options::ClangOption));
    for (const llvm::opt::Arg *argument : parsed) {
        const char *&text = known[argument->getIndex() + 1];
        if (!text ||
            (!argument->getOption().matches(options::OPT_UNKNOWN) &&
             !argument->getOption().hasFlag(options::Unsupported) && !needs_clang_library(text)))
            continue;
        if (!parsed.hasArg(options::OPT_w))
            stream << DIAGNOSTIC_SEPARATOR "heddle: warning: the host option '" << text
                   << "' has no effect on .cu files\n";
        text = nullptr;
    }
    llvm::erase(known, nullptr);
    return known;
}

} // namespace

// Lives until the process ends, as does all that Clang allocates.
struct Frontend {
    Sources *sources = nullptr;
    MessageStream stream;
    std::vector<std::string> settings;
    std::unique_ptr<CompilerInvocation> invocation;
    CompilerInstance *instance = nullptr;
    llvm::LLVMContext context;
    std::string prefaces[PART_OPENING + 1];

    // Takes the macros and files of Part out of the invocation.
    void write_prefaces() {
        PreprocessorOptions &options = invocation->getPreprocessorOpts();
        for (const auto &[definition, is_removed] : options.Macros) {
            if (is_early_macro(definition)) continue;
            // As with Clang's own -D, the body ends with its first line, and joins no other.
            auto [head, body] = StringRef(definition).split('=');
            body = head == definition ? "1" : body.substr(0, body.find_first_of("\r\n"));
            prefaces[PART_OPENING] += ("#undef " + head.split('(').first + "\n").str();
            if (!is_removed)
                prefaces[PART_OPENING] += ("#define " + head + " " + body + "\\\n\n").str();
        }
        llvm::erase_if(options.Macros,
                       [](const auto &macro) { return !is_early_macro(macro.first); });
        for (const std::string &file : options.Includes)
            prefaces[&file == options.Includes.data() && invocation->getLangOpts().CUDA
                         ? PART_RUNTIME
                         : PART_OPENING] += "#include \"" + file + "\"\n";
        options.Includes.clear();
    }

    std::string preface(Part done, Part last) const {
        std::string text;
        for (int part = done + 1; part <= last; part++) text += prefaces[part];
        return text;
    }

    CompilerInstance &start(Precompiled base, const char *output, Text *messages) {
        stream.messages = messages;
        instance = new CompilerInstance(std::make_shared<CompilerInvocation>(*invocation));
        instance->setVirtualFileSystem(llvm::makeIntrusiveRefCnt<SourceFiles>(sources));
        instance->createDiagnostics(new Printer(stream, instance->getDiagnosticOpts()));
        instance->setVerboseOutputStream(llvm::nulls());
        instance->getFrontendOpts().OutputFile = output;
        instance->getFrontendOpts().UseTemporary = false;
        if (base.path) {
            PreprocessorOptions &preprocessor = instance->getPreprocessorOpts();
            preprocessor.ImplicitPCHInclude = base.path;
            preprocessor.PrecompiledPreambleBytes = {base.source_bytes, true};
            // Its trace has been checked, which is stricter, and it holds the command's macros.
            preprocessor.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
            preprocessor.Macros.clear();
        }
        return *instance;
    }
};

Frontend *frontend_create(const StringList *arguments, Sources *sources, Text *messages) {
    auto *frontend = new Frontend;
    frontend->sources = sources;
    frontend->stream.messages = messages;
    DiagnosticOptions diagnostic_options;
    diagnostic_options.Warnings = {"no-unused-command-line-argument", "no-unknown-cuda-version",
                                   "no-ignored-optimization-argument"};
    Printer printer(frontend->stream, diagnostic_options);
    printer.setPrefix("heddle");
    CreateInvocationOptions options;
    options.Diags = CompilerInstance::createDiagnostics(*vfs::getRealFileSystem(),
                                                        diagnostic_options, &printer, false);
    options.CC1Args = &frontend->settings;
    frontend->invocation = createInvocation(known_arguments(arguments, frontend->stream), options);
    if (!frontend->invocation || options.Diags->hasErrorOccurred()) return nullptr;
    frontend->invocation->getFrontendOpts().DisableFree = true;
    frontend->invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
    frontend->write_prefaces();
    return frontend;
}

Digest frontend_digest(const Frontend *frontend, Part part) {
    Digest digest = {};
    digest_add_string(&digest, frontend->preface(PART_NONE, part).c_str());
    // The driver puts the source last.
    ArrayRef<std::string> settings = ArrayRef(frontend->settings).drop_back();
    for (size_t i = 0; i < settings.size(); i++) {
        StringRef setting = settings[i];
        bool is_macro = setting == "-D" || setting == "-U";
        if (setting == "-main-file-name" || setting == "-o" || setting == "-dumpdir" ||
            setting == "-include" || (is_macro && !is_early_macro(settings[i + 1])))
            i++;
        else if (!setting.starts_with("-cuid=") && !setting.contains("-compilation-dir=") &&
                 !is_debug_setting(setting))
            digest_add(&digest, setting.data(), setting.size());
    }
    return digest;
}

bool frontend_uses_relative_paths(const Frontend *frontend) {
    return llvm::any_of(frontend->invocation->getHeaderSearchOpts().UserEntries,
                        [](const auto &entry) { return llvm::sys::path::is_relative(entry.Path); });
}

bool frontend_includes_files(const Frontend *frontend) {
    return llvm::count(frontend->settings, "-include") > 1;
}

bool frontend_precompile(Frontend *frontend, const char *header, Precompiled base, bool instantiate,
                         const char *output, Text *messages) {
    CompilerInstance &instance = frontend->start(base, output, messages);
    FrontendOptions &options = instance.getFrontendOpts();
    options.Inputs = {FrontendInputFile(header, options.Inputs[0].getKind().getHeader())};
    options.ProgramAction = frontend::GeneratePCH;
    options.IncludeTimestamps = false;
    instance.getLangOpts().PCHInstantiateTemplates = instantiate;
    llvm::sys::RemoveFileOnSignal(output);
    WithPreface<PrecompileAction> action;
    action.text = frontend->preface(base.part, Part(base.part + 1));
    return instance.ExecuteAction(action);
}

bool frontend_preprocess(Frontend *frontend, const char *output, Text *messages) {
    CompilerInstance &instance = frontend->start({}, output, messages);
    instance.getPreprocessorOutputOpts().ShowCPP |=
        !instance.getPreprocessorOutputOpts().ShowMacros;
    WithPreface<PrintPreprocessedAction> action;
    action.text = frontend->preface(PART_NONE, PART_OPENING);
    return instance.ExecuteAction(action);
}

LLVMModuleRef frontend_compile(Frontend *frontend, Precompiled base, Text *messages) {
    CompilerInstance &instance = frontend->start(base, "", messages);
    instance.getCodeGenOpts().DisableLLVMPasses = true;
    WithPreface<CompileAction> action(&frontend->context);
    action.text = frontend->preface(base.part, PART_OPENING);
    return instance.ExecuteAction(action) ? llvm::wrap(action.takeModule().release()) : nullptr;
}

bool frontend_write_object(Frontend *frontend, LLVMModuleRef module, const char *output,
                           Text *messages) {
    frontend->stream.messages = messages;
    CompilerInstance &instance = *frontend->instance;
    instance.getCodeGenOpts().DisableLLVMPasses = false;
    frontend->context.setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *diagnostic, void *owner) {
            if (diagnostic->getSeverity() != llvm::DS_Error) return;
            std::string text;
            llvm::raw_string_ostream stream(text);
            llvm::DiagnosticPrinterRawOStream printer(stream);
            diagnostic->print(printer);
            DiagnosticsEngine &engine = *static_cast<DiagnosticsEngine *>(owner);
            engine.Report(engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << text;
        },
        &instance.getDiagnostics());
    std::error_code error;
    auto file = std::make_unique<llvm::raw_fd_ostream>(output, error);
    if (error) {
        text_format(messages, "heddle: cannot write '%s': %s\n", output, error.message().c_str());
        return false;
    }
    emitBackendOutput(instance, instance.getCodeGenOpts(), llvm::unwrap(module)->getDataLayoutStr(),
                      llvm::unwrap(module), Backend_EmitObj, vfs::getRealFileSystem(),
                      std::move(file));
    return !instance.getDiagnostics().hasErrorOccurred();
}
