package main

// Reserving space fills a disk at once, before any watch can see it. So here it is as on a disk that cannot reserve.

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"
)

// The numbers of the system calls, for each kind of program that a kernel of ours may run.
var callNumbers = []struct{ architecture, fallocate, ioctl uint32 }{
	{0xc000003e, 285, 16}, // x86-64
	{0x40000003, 324, 54}, // x86
	{0xc00000b7, 47, 29},  // arm64
	{0x40000028, 352, 54}, // arm
}

const (
	// A ring can reserve too, and no filter sees what goes through one.
	ioUringSetup = 425
	x32Bit       = 0x40000000
	x32Ioctl     = 514

	// Offsets in the kernel's seccomp_data.
	atCall, atArchitecture, atSecondArgument = 0, 4, 24

	allow           = 0x7fff0000
	failWith        = 0x00050000
	setNoNewPrivs   = 38
	seccompByFilter = 2
)

// refuseReserving holds for the relay and for all that it starts.
func refuseReserving() error {
	step := func(code uint16, k uint32) syscall.SockFilter { return syscall.SockFilter{Code: code, K: k} }
	load := func(offset uint32) syscall.SockFilter {
		return step(syscall.BPF_LD|syscall.BPF_W|syscall.BPF_ABS, offset)
	}
	mask := func(bits uint32) syscall.SockFilter { return step(syscall.BPF_ALU|syscall.BPF_AND, bits) }
	answer := func(value uint32) syscall.SockFilter { return step(syscall.BPF_RET, value) }
	// The steps run only if the loaded value is this one, and must end in an answer.
	when := func(value uint32, steps ...syscall.SockFilter) []syscall.SockFilter {
		jump := syscall.SockFilter{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: value, Jf: uint8(len(steps))}
		return append([]syscall.SockFilter{jump}, steps...)
	}
	unsupported := answer(failWith | uint32(syscall.EOPNOTSUPP))

	ioctl := []syscall.SockFilter{load(atSecondArgument), mask(0xffff)}
	// FS_IOC_RESVSP, FS_IOC_RESVSP64 and FS_IOC_ZERO_RANGE.
	for _, command := range []uint32{0x5828, 0x582a, 0x5839} {
		ioctl = append(ioctl, when(command, unsupported)...)
	}
	ioctl = append(ioctl, answer(allow))

	filter := []syscall.SockFilter{load(atArchitecture)}
	for _, numbers := range callNumbers {
		steps := []syscall.SockFilter{load(atCall), mask(^uint32(x32Bit))}
		steps = append(steps, when(numbers.fallocate, unsupported)...)
		steps = append(steps, when(ioUringSetup, answer(failWith|uint32(syscall.ENOSYS)))...)
		steps = append(steps, when(numbers.ioctl, ioctl...)...)
		steps = append(steps, when(x32Ioctl, ioctl...)...)
		filter = append(filter, when(numbers.architecture, append(steps, answer(allow))...)...)
	}
	filter = append(filter, answer(allow))

	program := &syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	defer runtime.KeepAlive(program)
	_, _, failure := syscall.AllThreadsSyscall(syscall.SYS_PRCTL, setNoNewPrivs, 1, 0)
	if failure == 0 {
		_, _, failure = syscall.AllThreadsSyscall(
			syscall.SYS_PRCTL, syscall.PR_SET_SECCOMP, seccompByFilter, uintptr(unsafe.Pointer(program)),
		)
	}
	if failure != 0 {
		return fmt.Errorf("the kernel takes no seccomp filter: %w", failure)
	}
	return nil
}
