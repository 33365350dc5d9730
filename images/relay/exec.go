package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"
)

var children = struct {
	sync.Mutex
	exits map[int]chan int
	// The stream that last asked for a halt.
	halted uint32
}{exits: map[int]chan int{}}

// reap waits for every process, orphans included, as the first process of a container must.
func reap() {
	exited := make(chan os.Signal, 1)
	signal.Notify(exited, syscall.SIGCHLD)
	for {
		var status syscall.WaitStatus
		children.Lock()
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if exit := children.exits[pid]; exit != nil {
			delete(children.exits, pid)
			if status.Signaled() {
				exit <- 128 + int(status.Signal())
			} else {
				exit <- status.ExitStatus()
			}
		}
		children.Unlock()
		if pid <= 0 {
			<-exited
		}
	}
}

func spawn(s *stream, r request, files ...*os.File) (int, chan int, error) {
	path, err := exec.LookPath(r.Argv[0])
	if err != nil {
		return 0, nil, err
	}
	var env []string
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if _, replaced := r.Env[name]; !replaced {
			env = append(env, pair)
		}
	}
	for name, value := range r.Env {
		env = append(env, name+"="+value)
	}
	children.Lock()
	defer children.Unlock()
	// Requests are served side by side, so one that was sent before a halt can get here after it.
	if s.id < children.halted {
		return 0, nil, errors.New("the sandbox was halted")
	}
	process, err := os.StartProcess(path, r.Argv, &os.ProcAttr{
		Dir: r.Cwd, Env: env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return 0, nil, err
	}
	pid := process.Pid
	process.Release()
	// When memory runs out, the kernel should take the child and leave the relay.
	os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0)
	children.exits[pid] = make(chan int, 1)
	return pid, children.exits[pid], nil
}

// execute runs a command until the host closes the stream, which ends the command's whole process group.
func execute(s *stream, r request) error {
	var ours, theirs [3]*os.File
	for i := range ours {
		read, write, err := os.Pipe()
		if err != nil {
			return err
		}
		defer read.Close()
		defer write.Close()
		if ours[i], theirs[i] = read, write; i == 0 {
			ours[i], theirs[i] = write, read
		}
	}
	stderr := theirs[2]
	if r.Merge {
		stderr = theirs[1]
	}
	pid, exit, err := spawn(s, r, theirs[0], theirs[1], stderr)
	if err != nil {
		return err
	}
	for _, file := range theirs {
		file.Close()
	}
	s.tell(note{})
	go func() {
		s.drainTo(ours[0])
		ours[0].Close()
	}()
	go forwardOutput(s, ours[1], ours[2], r.Keep)
	for {
		select {
		case code := <-exit:
			// Told at once: a background process may hold the output open for ever.
			s.tell(note{"exit": code})
		case payload := <-s.notes:
			var order struct{ Signal int }
			json.Unmarshal(payload, &order)
			syscall.Kill(-pid, syscall.Signal(order.Signal))
		case <-s.done:
			syscall.Kill(-pid, syscall.SIGKILL)
			return nil
		}
	}
}

// halt kills every other process of the container, and answers once none is left.
func halt(s *stream) error {
	if os.Getpid() != 1 {
		return errors.New("the relay is not the first process")
	}
	children.Lock()
	if s.id > children.halted {
		children.halted = s.id
	}
	children.Unlock()
	// No fork can slip past a signal to all, and the kernel finds a process until it has been reaped.
	for syscall.Kill(-1, syscall.SIGKILL) != syscall.ESRCH {
		select {
		case <-s.done:
			return nil
		case <-time.After(time.Millisecond):
		}
	}
	// The host has closed the watch, so a survey that is under way ends soon.
	surveying.Lock()
	defer surveying.Unlock()
	s.tell(note{})
	return nil
}

// forwardOutput drops what comes after `keep` bytes, so that a noisy process neither blocks nor floods the host.
func forwardOutput(s *stream, stdout, stderr io.Reader, keep int64) {
	var both sync.WaitGroup
	both.Add(2)
	forward := func(r io.Reader, kind byte) {
		defer both.Done()
		if keep == 0 {
			s.fillFrom(r, kind)
			return
		}
		s.fillFrom(io.LimitReader(r, keep), kind)
		io.Copy(io.Discard, r)
	}
	go forward(stdout, frameData)
	go forward(stderr, frameStderr)
	both.Wait()
	s.tunnel.send(frameEnd, s.id, nil)
}
