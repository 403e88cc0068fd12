// The system calls that a confined worker may make. Any other fails as if the kernel lacked it,
// which makes libraries fall back on an older one.

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "system/posix.h"

namespace clprobe {

#if defined(__x86_64__) || defined(__AARCH64EL__)
namespace {

// clang-format off
constexpr std::uint32_t kFreeCalls[] = {
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy, SYS_memfd_create,
    SYS_membarrier,
    // Files that are open
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_dup, SYS_dup3, SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_ftruncate, SYS_fallocate,
    SYS_fsync, SYS_fdatasync, SYS_fadvise64, SYS_flock, SYS_sendfile, SYS_pipe2, SYS_eventfd2,
    // Paths. Landlock rules on those that change something. Modes, owners and times, on which it
    // does not, cannot be changed at all.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, __NR_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_mkdirat, SYS_unlinkat, SYS_renameat,
    SYS_renameat2, SYS_linkat,
    // Sockets, which can neither connect nor accept. NVIDIA's driver listens on one as it starts.
    SYS_sendto, SYS_sendmsg, SYS_recvfrom, SYS_recvmsg, SYS_getsockopt, SYS_setsockopt, SYS_bind,
    SYS_listen,
    // Waiting
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_restart_syscall, SYS_wait4, SYS_waitid,
    // Threads and processes. None can leave the process group, which is killed as one.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, __NR_rseq,
    SYS_prctl, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigtimedwait,
    SYS_sigaltstack,
    // Questions
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getrusage, SYS_times, SYS_getpriority, SYS_getcpu, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_uname,
    SYS_sysinfo, SYS_getrandom,
#ifdef __x86_64__
    // Older forms of the same
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
    SYS_link, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_fork, SYS_vfork,
    SYS_getpgrp, SYS_time, SYS_arch_prctl,
#endif
};
// clang-format on

#ifdef __x86_64__
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif

// A call that is allowed only where one argument, under a mask, has one of these values.
struct NarrowedCall {
  std::uint32_t number;
  std::uint32_t argument;
  std::vector<std::uint32_t> values;
  std::uint32_t mask = UINT32_MAX;
};

std::vector<NarrowedCall> narrowed_calls() {
  const auto self = static_cast<std::uint32_t>(getpid());
  constexpr std::uint32_t kNamespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                                        CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  constexpr std::uint32_t kSocketType = 0xf;
  // Landlock lets a file be emptied as it is opened for reading, or be opened for neither use.
  const std::vector<std::uint32_t> open_modes{O_RDONLY, O_WRONLY, O_RDWR, O_WRONLY | O_TRUNC,
                                              O_RDWR | O_TRUNC};
  // The families of terminals, DRM, AMD, NVIDIA and its unified memory, WSL, Mali and Adreno.
  // Those of file systems and sockets are left out.
  const std::vector<std::uint32_t> ioctls{'T' << 8, 'd' << 8, 'K' << 8,  'F' << 8,
                                          0,        'G' << 8, 0x80 << 8, 0x09 << 8};
  return {
#ifdef __x86_64__
      {SYS_open, 1, open_modes, O_ACCMODE | O_TRUNC},
#endif
      {SYS_openat, 2, open_modes, O_ACCMODE | O_TRUNC},
      {SYS_ioctl, 1, ioctls, 0xff00},
      // Not F_SETOWN, which has a signal sent to any process.
      {SYS_fcntl,
       1,
       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
        F_OFD_SETLK, F_OFD_SETLKW, F_ADD_SEALS}},
      {SYS_clone, 0, {0}, kNamespaces},
      {SYS_kill, 0, {0, self}},
      {SYS_tgkill, 0, {self}},
      {SYS_prlimit64, 0, {0}},
      {SYS_sched_setaffinity, 0, {0, self}},
      {SYS_socket, 0, {AF_UNIX}},
      // A datagram needs no connection.
      {SYS_socket, 1, {SOCK_STREAM, SOCK_SEQPACKET}, kSocketType},
      {SYS_socketpair, 0, {AF_UNIX}},
      {SYS_socketpair, 1, {SOCK_STREAM, SOCK_SEQPACKET}, kSocketType},
  };
}

sock_filter load_word(std::size_t offset) {
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)};
}

// Skips `if_equal` instructions if the loaded word is `value`, and `if_not` otherwise.
sock_filter skip_by(std::uint32_t value, std::size_t if_equal, std::size_t if_not) {
  return {BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint8_t>(if_equal),
          static_cast<std::uint8_t>(if_not), value};
}

sock_filter end_with(std::uint32_t action) { return {BPF_RET | BPF_K, 0, 0, action}; }

std::vector<sock_filter> filter_program() {
  const sock_filter load_number = load_word(offsetof(seccomp_data, nr));
  const sock_filter unknown = end_with(SECCOMP_RET_ERRNO | ENOSYS);
  std::vector<sock_filter> program{load_word(offsetof(seccomp_data, arch)),
                                   skip_by(kArchitecture, 1, 0), unknown, load_number};
  std::vector<std::uint32_t> allowed(std::begin(kFreeCalls), std::end(kFreeCalls));
  for (const NarrowedCall& call : narrowed_calls()) {
    allowed.push_back(call.number);
    std::size_t values_left = call.values.size();
    program.push_back(skip_by(call.number, 0, values_left + 4));
    // The kernel takes each of these arguments for 32 bits, and the low half comes first.
    program.push_back(
        load_word(offsetof(seccomp_data, args) + sizeof(std::uint64_t) * call.argument));
    program.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, call.mask});
    for (const std::uint32_t value : call.values)
      program.push_back(skip_by(value, values_left--, 0));
    program.push_back(end_with(SECCOMP_RET_ERRNO | EPERM));
    program.push_back(load_number);
  }
  for (const std::uint32_t number : allowed) {
    program.push_back(skip_by(number, 0, 1));
    program.push_back(end_with(SECCOMP_RET_ALLOW));
  }
  program.push_back(unknown);
  return program;
}

}  // namespace

bool can_filter_system_calls() {
  const std::uint32_t action = SECCOMP_RET_ERRNO;
  return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0;
}

int filter_system_calls() {
  std::vector<sock_filter> program = filter_program();
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

#else

bool can_filter_system_calls() { return false; }

int filter_system_calls() {
  errno = ENOSYS;
  return -1;
}

#endif

}  // namespace clprobe
