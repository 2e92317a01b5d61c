/* disk.h for Windows, whose narrow calls do not take UTF-8. */
#include "script/assets/disk.h"

#include "base/bytes.h"

#include <errno.h>
#include <string.h>
#include <windows.h>

#define TICKS_A_SECOND 10000000

typedef struct WidePath {
    wchar_t text[sizeof(Path)];
} WidePath;

static bool widen(const char *path, WidePath *wide) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, sizeof(Path)))
        return true;
    return errno = ENOENT, false;
}

/* The handle asks for no access rights, so an editor can still save or rename the file. */
static HANDLE open_for_facts(const char *path) {
    WidePath wide;
    if (!widen(path, &wide)) return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(wide.text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    return file;
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static uint64_t ticks(FILETIME time) {
    return join(time.dwHighDateTime, time.dwLowDateTime);
}

static void take_facts(const BY_HANDLE_FILE_INFORMATION *status, FileFacts *facts) {
    uint64_t written = ticks(status->ftLastWriteTime);
    facts->folder = status->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    facts->plain = !facts->folder;
    facts->size = join(status->nFileSizeHigh, status->nFileSizeLow);
    facts->changed = (double)written / TICKS_A_SECOND;
    facts->coarse = written % TICKS_A_SECOND == 0;
    const uint64_t parts[] = {written, facts->size,
                              join(status->nFileIndexHigh, status->nFileIndexLow)};
    facts->version = lp_digest_bytes(0, parts, sizeof parts);
}

bool lp_disk_facts(const char *path, FileFacts *facts) {
    HANDLE file = open_for_facts(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    BY_HANDLE_FILE_INFORMATION status;
    *facts = (FileFacts){0};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status))
        take_facts(&status, facts);
    CloseHandle(file);
    return true;
}

FILE *lp_disk_open(const char *path) {
    WidePath wide;
    return widen(path, &wide) ? _wfopen(wide.text, L"rb") : NULL;
}

/* Windows can tell only by denying write access to others, which could make an exporter's open
 * fail. */
bool lp_disk_has_writer(const char *path) {
    (void)path;
    return false;
}

bool lp_disk_divides(char letter) {
    return letter == '/' || letter == '\\';
}

/* "\??\" is the kernel's own spelling of "\\?\". */
size_t lp_disk_share_length(const char *path) {
    if (!lp_disk_divides(path[0]) || !(lp_disk_divides(path[1]) || path[1] == '?')) return 0;
    size_t server = 2 + strcspn(path + 2, "/\\");
    return path[server] ? server + 1 + strcspn(path + server + 1, "/\\") : server;
}

/* Turns "\\?\C:\a" into "C:\a", and "\\?\UNC\server" into "\\server". */
static const wchar_t *without_prefix(wchar_t *path) {
    if (wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0) return path[6] = L'\\', path + 6;
    return wcsncmp(path, L"\\\\?\\", 4) == 0 ? path + 4 : path;
}

bool lp_disk_real_path(const char *path, Path *real) {
    HANDLE file = open_for_facts(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    WidePath wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, sizeof(Path), FILE_NAME_NORMALIZED);
    CloseHandle(file);
    if (length == 0 || length >= sizeof(Path)) return errno = ENAMETOOLONG, false;
    if (!WideCharToMultiByte(CP_UTF8, 0, without_prefix(wide.text), -1, real->text, sizeof(Path),
                             NULL, NULL))
        return errno = ENAMETOOLONG, false;
    for (char *slash = real->text; (slash = strchr(slash, '\\'));) *slash = '/';
    return true;
}

double lp_wall_time(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return (double)ticks(now) / TICKS_A_SECOND;
}
