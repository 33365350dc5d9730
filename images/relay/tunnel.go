package main

// Many streams over one pair of pipes. orchestrator/sandbox/tunnel.py is the other end and describes the frames.

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"sync"
)

const (
	frameOpen = iota + 1
	frameData
	frameEnd
	frameReset
	frameCredit
	frameNote
	frameStderr
)

const (
	window   = 1 << 20
	maxFrame = 64 << 10
)

type note map[string]any

type tunnel struct {
	writing sync.Mutex
	mu      sync.Mutex
	streams map[uint32]*stream
	lastID  uint32
}

type stream struct {
	id      uint32
	tunnel  *tunnel
	changed *sync.Cond
	inbox   [][]byte
	credit  int
	ended   bool
	closed  bool
	done    chan struct{}
	notes   chan []byte
}

func (t *tunnel) send(kind byte, id uint32, payload []byte) {
	frame := make([]byte, 9, 9+len(payload))
	frame[0] = kind
	binary.BigEndian.PutUint32(frame[1:], id)
	binary.BigEndian.PutUint32(frame[5:], uint32(len(payload)))
	t.writing.Lock()
	defer t.writing.Unlock()
	os.Stdout.Write(append(frame, payload...))
}

func (t *tunnel) sendJSON(kind byte, id uint32, value note) {
	payload, _ := json.Marshal(value)
	t.send(kind, id, payload)
}

// add registers a stream. The host's ids are odd; id 0 asks for the next even one.
func (t *tunnel) add(id uint32) *stream {
	t.mu.Lock()
	defer t.mu.Unlock()
	if id == 0 {
		t.lastID += 2
		id = t.lastID
	}
	t.streams[id] = &stream{
		id: id, tunnel: t, changed: sync.NewCond(&sync.Mutex{}), credit: window,
		done: make(chan struct{}), notes: make(chan []byte, 8),
	}
	return t.streams[id]
}

// run reads frames until the host goes away.
func (t *tunnel) run(open func(*stream, []byte)) {
	in := bufio.NewReaderSize(os.Stdin, 2*maxFrame)
	header := make([]byte, 9)
	for {
		if _, err := io.ReadFull(in, header); err != nil {
			return
		}
		id := binary.BigEndian.Uint32(header[1:])
		payload := make([]byte, binary.BigEndian.Uint32(header[5:]))
		if _, err := io.ReadFull(in, payload); err != nil {
			return
		}
		if header[0] == frameOpen {
			go open(t.add(id), payload)
			continue
		}
		t.mu.Lock()
		s := t.streams[id]
		t.mu.Unlock()
		if s != nil {
			s.receive(header[0], payload)
		}
	}
}

func (s *stream) receive(kind byte, payload []byte) {
	if kind == frameReset {
		s.drop()
		return
	}
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	switch kind {
	case frameData:
		s.inbox = append(s.inbox, payload)
	case frameEnd:
		s.ended = true
	case frameCredit:
		s.credit += int(binary.BigEndian.Uint32(payload))
	case frameNote:
		select {
		case s.notes <- payload:
		default:
		}
	}
	s.changed.Broadcast()
}

func (s *stream) drop() {
	s.tunnel.mu.Lock()
	delete(s.tunnel.streams, s.id)
	s.tunnel.mu.Unlock()
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	if !s.closed {
		s.closed = true
		close(s.done)
		s.changed.Broadcast()
	}
}

func (s *stream) close() {
	s.drop()
	s.tunnel.send(frameReset, s.id, nil)
}

func (s *stream) tell(value note) { s.tunnel.sendJSON(frameNote, s.id, value) }

// drainTo copies what the host sends, and reports whether the host ended it cleanly.
func (s *stream) drainTo(w io.Writer) bool {
	for {
		s.changed.L.Lock()
		for len(s.inbox) == 0 && !s.ended && !s.closed {
			s.changed.Wait()
		}
		chunks, ended := s.inbox, s.ended
		s.inbox = nil
		s.changed.L.Unlock()
		if len(chunks) == 0 {
			return ended
		}
		size := 0
		for _, chunk := range chunks {
			if _, err := w.Write(chunk); err != nil {
				return false
			}
			size += len(chunk)
		}
		s.tunnel.send(frameCredit, s.id, binary.BigEndian.AppendUint32(nil, uint32(size)))
	}
}

// fillFrom sends what r yields, as fast as the host grants credit.
func (s *stream) fillFrom(r io.Reader, kind byte) {
	buffer := make([]byte, maxFrame)
	for {
		n, err := r.Read(buffer)
		s.changed.L.Lock()
		for s.credit < n && !s.closed {
			s.changed.Wait()
		}
		s.credit -= n
		closed := s.closed
		s.changed.L.Unlock()
		if closed {
			return
		}
		if n > 0 {
			s.tunnel.send(kind, s.id, buffer[:n])
		}
		if err != nil {
			return
		}
	}
}
