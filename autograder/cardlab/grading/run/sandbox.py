"""Confines a process on Linux: Landlock for files, seccomp for all else. Needs no root."""

import ctypes
import errno
import os
import socket
import struct
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every architecture
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_DEVICES = 1 << 6 | 1 << 11
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
FILTER_MODE, INSTRUCTION_BYTES = 2, 8
CAPABILITY_VERSION = 0x20080522
CLONE_THREAD = 0x10000

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/etc/localtime", "/dev/urandom"),
)
# Everything else is refused: sockets, new processes, signals to others, chmod, mounts and so on.
CALLS = """
    access brk chdir clock_getres clock_gettime clock_nanosleep close close_range copy_file_range
    creat dup dup2 dup3 epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait
    eventfd2 exit exit_group faccessat faccessat2 fadvise64 fchdir fdatasync flock fstat fstatfs
    fsync ftruncate futex getcpu getcwd getdents getdents64 getegid geteuid getgid getgroups
    getitimer getpeername getpgrp getpid getppid getrandom getresgid getresuid getrlimit getrusage
    getsockname getsockopt gettid gettimeofday getuid lseek lstat madvise membarrier mkdir mkdirat
    mmap mprotect mremap msync munmap nanosleep newfstatat open openat pause pipe pipe2 poll ppoll
    pread64 pselect6 pwrite64 read readlink readlinkat readv recvfrom rename renameat renameat2
    restart_syscall rmdir rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity
    sched_yield select sendfile sendto set_robust_list setitimer shutdown sigaltstack stat statfs
    statx sysinfo time times umask uname unlink unlinkat write writev alarm
"""
FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # dup, flags and locks; not F_SETOWN, which sends signals
IOCTLS = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # is it a terminal; blocking; close on exec


@cache
def _libc() -> Any:
    return ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes | None) -> int:
    values = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result = int(getattr(_libc(), function)(*values))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def unavailable() -> str:
    """Why this machine cannot confine code, or "" if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        _call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return "this kernel has no Landlock (Linux 5.13 or later, with Landlock switched on)"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "the library libseccomp is not installed"
    return ""


def die_with_parent() -> None:
    if sys.platform == "linux":
        _call("prctl", PR_SET_PDEATHSIG, 9, 0, 0, 0)


def libraries() -> list[str]:
    """The entries of sys.path that hold Python's own modules or installed packages."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    return [
        entry
        for entry in sys.path
        if Path(entry).name in ("site-packages", "dist-packages", "lib-dynload")
        or Path(entry) == stdlib
    ]


class Sandbox:
    """Prepared once in the warm parent, and entered by each child."""

    def __init__(self, kit: Path, secrets: list[Path], *more: Path) -> None:
        self.path = libraries()
        roots = [*self.path, *SYSTEM, f"{sys.base_prefix}/lib", f"{sys.prefix}/lib"]
        roots += map(str, [kit, *more])
        found = {Path(root).resolve() for root in roots if os.path.exists(root)}
        hidden = {path.resolve() for path in secrets}
        # Any copy of cardlab holds the course, be it this one or another Python's.
        for root in found:
            for depth in ("", "*-packages/", "python*/*-packages/"):
                hidden |= {path.resolve() for path in root.glob(f"{depth}cardlab")}
        self._rules = dict(rule for root in found for rule in _readable(root, hidden))
        self._rules[os.devnull] = READ_FILE | WRITE_FILE
        with tempfile.TemporaryFile() as file:  # compiled here, once
            _call_filter().export_bpf(file)
            file.seek(0)
            program = file.read()
        self._filter = ctypes.create_string_buffer(program, len(program))

    def enter(self, work: str | Path) -> None:
        version = _call("syscall", CREATE_RULESET, None, 0, 1)
        rights = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
        ruleset = _call("syscall", CREATE_RULESET, struct.pack("Q", rights), 8, 0)
        own = {str(work): rights & ~(EXECUTE | MAKE_DEVICES), "/proc/self/schedstat": READ_FILE}
        for path, access in (self._rules | own).items():
            try:
                handle = os.open(path, os.O_PATH)
            except OSError:
                continue
            _call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", access, handle), 0)
            if path not in own:  # /proc forgets a file, and so its rule, once nobody holds it
                os.close(handle)
        _call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call("syscall", RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)
        _call("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))  # root's powers
        length = len(self._filter) // INSTRUCTION_BYTES
        program = struct.pack("HP", length, ctypes.addressof(self._filter))
        _call("prctl", PR_SET_SECCOMP, FILTER_MODE, program, 0, 0)


def _readable(path: Path, hidden: set[Path]) -> Iterator[tuple[str, int]]:
    """Rules that open all of `path` but the hidden folders. Landlock can only allow."""
    if path in hidden:
        return
    if not path.is_dir():
        yield str(path), READ_FILE
    elif any(secret.is_relative_to(path) for secret in hidden):
        yield str(path), READ_DIR  # names only: importing needs them
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _readable(entry, hidden)
    else:
        yield str(path), READ_FILE | READ_DIR


def _call_filter() -> Any:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules: list[tuple[Any, ...]] = [(seccomp.ALLOW, name) for name in CALLS.split()]
    rules += [(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, n)) for n in FCNTLS]
    rules += [(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, n)) for n in IOCTLS]
    rules += [
        # The C library then falls back to clone, whose flags a filter can see.
        (seccomp.ERRNO(errno.ENOSYS), "clone3"),
        (seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)),
        (seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0)),
        # A connected pair, which asyncio needs, can reach nobody else.
        (seccomp.ALLOW, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)),
    ]
    # Before its third version Landlock misses a truncation, which O_TRUNC does even when reading.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.remove((seccomp.ALLOW, name))
        for mask, value in (
            (os.O_TRUNC, 0),
            (os.O_ACCMODE, os.O_WRONLY),
            (os.O_ACCMODE, os.O_RDWR),
        ):
            rules.append((seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value)))
    for action, name, *conditions in rules:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # an older library lacks some
            calls.add_rule(action, name, *conditions)
    return calls
