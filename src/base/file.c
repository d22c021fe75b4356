#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// A pipe or device may never end.
enum { MOST_UNFORESEEN_BYTES = 256 << 20 };

char *file_read(Arena *arena, const char *path, size_t *size, Error *error) {
    bool is_input = string_equals(path, "-");
    // Taking the memory first saves copies, and leaves no file open if there is none.
    struct stat status;
    size_t known_size = !is_input && stat(path, &status) == 0 && S_ISREG(status.st_mode)
                            ? (size_t)status.st_size
                            : 0;
    Text text = {arena, NEW_ARRAY(arena, char, known_size + 1), .capacity = known_size + 1};
    int file = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        error_set_system(error, "cannot read '%s'", path);
        return NULL;
    }
    char piece[16 << 10];
    ssize_t length;
    do {
        length = read(file, piece, sizeof piece);
        if (length > 0 && text.length + (size_t)length > known_size + MOST_UNFORESEEN_BYTES) {
            length = -1;
            errno = EFBIG;
        }
        if (length >= 0) text_add_bytes(&text, piece, (size_t)length);
    } while (length > 0 || (length < 0 && errno == EINTR));
    if (length < 0) error_set_system(error, "cannot read '%s'", path);
    if (!is_input) close(file);
    if (size) *size = text.length;
    return length < 0 ? NULL : text.bytes;
}

static bool write_and_close(int file, const char *bytes, size_t size) {
    if (file < 0) return false;
    while (size) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) break;
        bytes += written;
        size -= (size_t)written;
    }
    return close(file) == 0 && size == 0;
}

// Such a link may lead to a plain file, but a rename would replace the link.
static bool names_descriptor(const char *path) {
    return string_starts_with(path, "/dev/std") || string_starts_with(path, "/dev/fd/") ||
           string_starts_with(path, "/proc/self/fd/");
}

bool file_write(const char *path, const void *bytes, size_t size, unsigned mode, Error *error) {
    struct stat status;
    if (names_descriptor(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size) ||
               error_set_system(error, "cannot write '%s'", path);

    char partial[PATH_MAX + sizeof ".4294967295.partial"];
    snprintf(partial, sizeof partial, "%s.%d.partial", path, gettid());
    unlink(partial);
    int file = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (write_and_close(file, bytes, size) && rename(partial, path) == 0) return true;
    error_set_system(error, "cannot write '%s'", path);
    unlink(partial);
    return false;
}

bool file_append(const char *path, const void *bytes, size_t size, Error *error) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    errno = file < 0 ? errno : ENOSPC; // which a short write does not set
    bool is_written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (!is_written) error_set_system(error, "cannot write '%s'", path);
    if (file >= 0) close(file);
    return is_written;
}

void *file_create_mapped(char *path, size_t size, Error *error) {
    int file = mkostemp(path, O_CLOEXEC);
    // With its blocks in place, a full disk cannot turn a store into a signal.
    void *bytes = file >= 0 && (errno = posix_fallocate(file, 0, (off_t)size)) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED) error_set_system(error, "cannot write '%s'", path);
    if (file >= 0) close(file);
    return bytes == MAP_FAILED ? NULL : bytes;
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool folder_make(const char *path, unsigned mode, Error *error) {
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix) return error_set(error, "the path '%s' is too long", path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        if (mkdir(prefix, mode) != 0 && errno != EEXIST)
            return error_set_system(error, "cannot make the folder '%s'", prefix);
    }
    return true;
}

char *folder_make_temporary(Arena *arena, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    char *folder = mkdtemp(string_format(arena, "%s/heddle-XXXXXX", parent));
    if (!folder)
        error_set_system(error, "cannot make a temporary folder in '%s' (set TMPDIR)", parent);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { MOST_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

StringList folder_list(Arena *arena, const char *path, const char *pattern) {
    StringList paths = {0};
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0)
            LIST_PUSH(arena, &paths, string_format(arena, "%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return string_copy(arena, ".");
    return string_slice(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
