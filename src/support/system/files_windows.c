/* The program's manifest makes UTF-8 its code page, so the narrow calls take every name. */
#include "script/assets/disk.h"
#include "support/list.h"
#include "support/system/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* In ms. Windows replaces no file that is open, and viewers and virus scanners open each new one
 * for a moment. */
enum { LONGEST_WAIT = 1000, PAUSE = 20 };

static bool fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_SHARING_VIOLATION: errno = EBUSY; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    default: errno = EIO;
    }
    return false;
}

static HANDLE open_existing(const char *path, DWORD access) {
    return CreateFileA(path, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static FileStatus status_of(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return (FileStatus){.device = true};
    bool folder = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (FileStatus){.plain = !folder,
                        .folder = folder,
                        .volume = file.dwVolumeSerialNumber,
                        .index = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
                        .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
                        .links = file.nNumberOfLinks};
}

bool file_status(const char *path, FileStatus *status) {
    HANDLE file = open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE) return fail();
    *status = status_of(file);
    CloseHandle(file);
    return true;
}

bool file_status_of_stdout(FileStatus *status) {
    *status = status_of(GetStdHandle(STD_OUTPUT_HANDLE));
    return true;
}

/* A spreadsheet keeps its table open, and denies others the right to write it. */
bool file_is_writable(const char *path) {
    for (int waited = 0;; waited += PAUSE, Sleep(PAUSE)) {
        HANDLE file = open_existing(path, GENERIC_WRITE);
        if (file != INVALID_HANDLE_VALUE) return CloseHandle(file);
        if (GetLastError() != ERROR_SHARING_VIOLATION || waited >= LONGEST_WAIT) return fail();
    }
}

bool file_names_equal(const char *a, const char *b) {
    wchar_t first[sizeof(Path)], second[sizeof(Path)];
    return MultiByteToWideChar(CP_UTF8, 0, a, -1, first, COUNT(first)) &&
           MultiByteToWideChar(CP_UTF8, 0, b, -1, second, COUNT(second)) &&
           CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
}

size_t file_root_length(const char *path) {
    size_t device =
        isalpha((unsigned char)*path) && path[1] == ':' ? 2 : lp_disk_share_length(path);
    return device + (path[device] == '/' || path[device] == '\\');
}

/* A file in a cloud folder is a reparse point too, and leads to itself. */
char *file_link_target(const char *path) {
    DWORD attributes = GetFileAttributesA(path);
    Path real;
    bool is_link = attributes != INVALID_FILE_ATTRIBUTES &&
                   attributes & FILE_ATTRIBUTE_REPARSE_POINT && lp_disk_real_path(path, &real) &&
                   !file_names_equal(path, real.text);
    return is_link ? copy_text(real.text) : NULL;
}

/* Microsoft's tmpfile writes to the top of the drive, where a user may not. */
FILE *file_temporary(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
    if (!GetTempPathW(COUNT(folder), folder) || !GetTempFileNameW(folder, L"lope", 0, path))
        return (void)fail(), NULL;
    return _wfopen(path, L"w+bTD");
}

bool file_sync(FILE *file) {
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr)
    return GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) || fail();
}

/* The new file has the permissions of its folder. An open target is reported as access denied. */
bool file_replace(const char *from, const char *to) {
    for (int waited = 0; waited <= LONGEST_WAIT; waited += PAUSE, Sleep(PAUSE)) {
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return true;
        if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION)
            return fail();
    }
    if (file_is_writable(to)) errno = EBUSY;
    return false;
}

const char *file_failure(void) {
    return errno == EBUSY ? "another program has it open" : strerror(errno);
}
