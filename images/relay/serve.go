package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const spareHome = "/orchestrate/home"

type request struct {
	Op      string
	Port    int
	Name    string
	Argv    []string
	Env     map[string]string
	Cwd     string
	Merge   bool
	Keep    int64
	Limit   int64
	Volumes []string
}

func serve([]string) error {
	if err := refuseReserving(); err != nil {
		return err
	}
	// The agent runs as our user. These keep it out of our pipes and memory, and from ending us by a signal.
	syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0)
	signal.Notify(make(chan os.Signal, 1))
	reserveThreads(12)
	if syscall.Access(os.Getenv("HOME"), 2) != nil {
		os.Setenv("HOME", spareHome)
	}
	go reap()
	t := &tunnel{streams: map[uint32]*stream{}}
	t.sendJSON(frameNote, 0, note{"home": os.Getenv("HOME")})
	t.run(open)
	return nil
}

// reserveThreads starts threads now, because Go crashes if it needs one after the process limit is used up.
func reserveThreads(count int) {
	runtime.GOMAXPROCS(2)
	var held sync.WaitGroup
	held.Add(count)
	for i := 0; i < count; i++ {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			held.Done()
			held.Wait()
		}()
	}
	held.Wait()
}

func open(s *stream, payload []byte) {
	var r request
	err := json.Unmarshal(payload, &r)
	if err == nil {
		switch r.Op {
		case "dial":
			err = dial(s, r.Port)
		case "listen":
			err = listen(s, r.Name, r.Port)
		case "exec":
			err = execute(s, r)
		case "halt":
			err = halt(s)
		case "usage":
			s.tell(usage())
		case "watch":
			watchDisk(s, r.Limit, r.Volumes)
		case "unfit":
			err = tellUnfit(s)
		default:
			err = errors.New("unknown request")
		}
	}
	if err != nil {
		s.tell(note{"error": err.Error()})
	}
	s.close()
}

func dial(s *stream, port int) error {
	conn, err := net.DialTimeout("tcp", fmt.Sprintf("127.0.0.1:%d", port), 5*time.Second)
	if err != nil {
		conn, err = net.DialTimeout("tcp", fmt.Sprintf("[::1]:%d", port), 5*time.Second)
	}
	if err != nil {
		return err
	}
	s.tell(note{})
	splice(s, conn)
	return nil
}

// listen takes a loopback port (0 for any that is free), or an abstract socket when given a name.
func listen(s *stream, name string, port int) error {
	network, address := "tcp", fmt.Sprintf("127.0.0.1:%d", port)
	if name != "" {
		network, address = "unix", "@"+name
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok {
		port = tcp.Port
	}
	s.tell(note{"port": port})
	go func() {
		<-s.done
		listener.Close()
	}()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			time.Sleep(50 * time.Millisecond)
			continue
		}
		accepted := s.tunnel.add(0)
		s.tunnel.sendJSON(frameOpen, accepted.id, note{"listener": s.id})
		go func() {
			splice(accepted, conn)
			accepted.close()
		}()
	}
}

func splice(s *stream, conn net.Conn) {
	defer conn.Close()
	sent := make(chan struct{})
	go func() {
		s.fillFrom(conn, frameData)
		s.tunnel.send(frameEnd, s.id, nil)
		close(sent)
	}()
	if s.drainTo(conn) {
		conn.(interface{ CloseWrite() error }).CloseWrite()
		select {
		case <-sent:
		case <-s.done:
		}
	}
}

// usage reads the container's own control group, in either version.
func usage() note {
	var disk syscall.Statfs_t
	syscall.Statfs("/", &disk)
	return note{
		"disk_free":   disk.Bavail * uint64(disk.Bsize),
		"peak_memory": counter("", "memory.peak", "memory/memory.max_usage_in_bytes"),
		"oom_kills":   counter("oom_kill ", "memory.events", "memory/memory.oom_control"),
		"fork_denied": counter("max ", "pids.events", "pids/pids.events"),
	}
}

func counter(prefix string, files ...string) any {
	for _, file := range files {
		text, _ := os.ReadFile("/sys/fs/cgroup/" + file)
		for _, line := range strings.Split(string(text), "\n") {
			value, err := strconv.ParseInt(strings.TrimPrefix(line, prefix), 10, 64)
			if err == nil && strings.HasPrefix(line, prefix) {
				return value
			}
		}
	}
	return nil
}
