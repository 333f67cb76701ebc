// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/preload/program.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/fabric/sys.h"

/* libc's, for when PATH is not set. */
#define DEFAULT_PATH "/bin:/usr/bin"

/* Linux's limits on a #! line, and on scripts that interpret scripts. */
#define FIRST_LINE_MAX 256
#define MAX_INTERPRETERS 4

#define MAX_SEGMENTS 32
#define MAX_DYNAMIC_ENTRIES 64
#define SECTION_NAMES_MAX 2048
#define GO_SECTION ".go.buildinfo"

static bool path_needs_supervisor(const char *path, int depth);

/* 0 unless it is a regular file. */
static mode_t mode_of_file(const char *path)
{
	struct stat status;

	if (syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) < 0 || !S_ISREG(status.st_mode))
		return 0;
	return status.st_mode;
}

bool program_is_executable(const char *path)
{
	return mode_of_file(path) && syscall(SYS_faccessat, AT_FDCWD, path, X_OK) == 0;
}

bool program_search(const char *folders, const char *name, char path[PATH_MAX])
{
	if (!folders)
		folders = getenv("PATH") ?: DEFAULT_PATH;
	for (;;) {
		int length = (int)strcspn(folders, ":");

		snprintf(path, PATH_MAX, "%.*s%s/%s", length, folders, length ? "" : ".", name);
		if (program_is_executable(path))
			return true;
		if (!folders[length])
			return false;
		folders += length + 1;
	}
}

/* Returns how many whole items it read. */
static size_t read_items(int fd, void *items, size_t size, size_t count, uint64_t offset)
{
	ssize_t length = sys_pread(fd, items, size * count, (off_t)offset);

	return length < 0 ? 0 : (size_t)length / size;
}

static bool is_go(int fd, const Elf64_Ehdr *header)
{
	uint64_t offset = header->e_shoff + header->e_shstrndx * sizeof(Elf64_Shdr);
	char names[SECTION_NAMES_MAX];
	Elf64_Shdr section;
	size_t length;

	if (!header->e_shstrndx || !read_items(fd, &section, sizeof(section), 1, offset))
		return false;
	length = section.sh_size < sizeof(names) ? section.sh_size : sizeof(names);
	length = read_items(fd, names, 1, length, section.sh_offset);
	return memmem(names, length, GO_SECTION, sizeof(GO_SECTION)) != NULL;
}

static bool is_shared_library(int fd, const Elf64_Phdr *dynamic)
{
	Elf64_Dyn entries[MAX_DYNAMIC_ENTRIES];
	size_t count =
		read_items(fd, entries, sizeof(*entries), MAX_DYNAMIC_ENTRIES, dynamic->p_offset);

	for (size_t i = 0; i < count && entries[i].d_tag != DT_NULL; i++) {
		if (entries[i].d_tag == DT_SONAME)
			return true;
	}
	return false;
}

static bool elf_needs_supervisor(int fd, const Elf64_Ehdr *header)
{
	size_t count = header->e_phnum < MAX_SEGMENTS ? header->e_phnum : MAX_SEGMENTS;
	Elf64_Phdr segments[MAX_SEGMENTS];
	const Elf64_Phdr *dynamic = NULL;

	if (header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    (header->e_type != ET_EXEC && header->e_type != ET_DYN))
		return false;
	count = read_items(fd, segments, sizeof(*segments), count, header->e_phoff);
	for (size_t i = 0; i < count; i++) {
		if (segments[i].p_type == PT_INTERP)
			return is_go(fd, header);
		if (segments[i].p_type == PT_DYNAMIC)
			dynamic = &segments[i];
	}
	/* The loader has no interpreter either, and it preloads when it is run as a program. */
	return count > 0 && !(dynamic && is_shared_library(fd, dynamic));
}

static bool file_needs_supervisor(int fd, int depth)
{
	union {
		Elf64_Ehdr elf;
		char line[FIRST_LINE_MAX + 1];
	} start = { .line = "" };
	size_t length = read_items(fd, &start, 1, FIRST_LINE_MAX, 0);
	char *interpreter = start.line + strlen("#!");

	if (length >= sizeof(start.elf) && memcmp(start.elf.e_ident, ELFMAG, SELFMAG) == 0)
		return elf_needs_supervisor(fd, &start.elf);
	if (memcmp(start.line, "#!", strlen("#!")) != 0 || depth == MAX_INTERPRETERS)
		return false;
	interpreter += strspn(interpreter, " \t");
	interpreter[strcspn(interpreter, " \t\n")] = '\0';
	return path_needs_supervisor(interpreter, depth + 1);
}

static bool path_needs_supervisor(const char *path, int depth)
{
	mode_t mode = mode_of_file(path);
	bool needs;
	int fd;

	/* A filter would take a set-ID program's rights away. */
	if (!mode || mode & (S_ISUID | S_ISGID))
		return false;
	fd = sys_open(path, O_RDONLY | O_CLOEXEC);
	needs = fd >= 0 && file_needs_supervisor(fd, depth);
	sys_close(fd);
	return needs && program_is_executable(path);
}

/* A debugger would take the supervisor for its program, so it gets the filter itself. */
static bool debugs_such_a_program(const char *path, char *const *argv)
{
	char found[PATH_MAX];

	if (strcmp(basename(path), "gdb") != 0 && strcmp(basename(path), "lldb") != 0)
		return false;
	for (; argv && *argv; argv++) {
		if (path_needs_supervisor(*argv, 0) ||
		    (program_search(NULL, *argv, found) && path_needs_supervisor(found, 0)))
			return true;
	}
	return false;
}

bool program_needs_supervisor(const char *path, char *const *argv)
{
	if (!path_needs_supervisor(path, 0) && !debugs_such_a_program(path, argv))
		return false;
	/* A process can have one supervisor only, which serves the hosts of nested runs too. */
	return syscall(SYS_chdir, PROGRAM_PROBE_PATH) < 0;
}

bool program_file_needs_supervisor(int fd)
{
	return file_needs_supervisor(fd, 0);
}

bool program_can_start(const char *supervisor, const char *path)
{
	char message[2 * PATH_MAX];

	if (program_is_executable(supervisor))
		return true;
	snprintf(message, sizeof(message),
		 "madlab: %s will see no simulated devices: user %u cannot run %s\n", path,
		 geteuid(), supervisor);
	sys_write(STDERR_FILENO, message, strlen(message));
	return false;
}

size_t program_count_strings(char *const *strings)
{
	size_t count = 0;

	while (strings && strings[count])
		count++;
	return count;
}

size_t program_supervised_size(char *const *argv)
{
	return (program_count_strings(argv) + 3) * sizeof(*argv);
}

char **program_supervised_arguments(char **room, const char *supervisor, const char *path,
				    char *const *argv)
{
	size_t count = program_count_strings(argv);

	room[0] = (char *)supervisor;
	room[1] = (char *)path;
	for (size_t i = 0; i < count; i++)
		room[2 + i] = argv[i];
	room[2 + count] = NULL;
	return room;
}
