package main

// What a sandbox has written. The engine's own count leaves out volumes, deleted files and the cost of small files.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// Our exit status when the limit is passed. The end of the first process ends all the others.
	overDisk = 75
	diskPoll = 100 * time.Millisecond
	// The least that a file, a link or a folder counts as.
	entryBytes = 4096
	// Folders nested deeper than this count as a full disk.
	maxDepth = 4096
	// The engine puts a path of its own in front of ours, and the two must fit in 4096 bytes.
	maxImagePath = 3800
	tmpfsMagic   = 0x01021994
)

var started = time.Now()

// surveying is held while a folder may have a mode of our making.
var surveying sync.Mutex

type inode struct{ device, number uint64 }

type survey struct {
	bytes int64
	// Why no image can hold the files, if that is so.
	unfit string
	seen  map[inode]bool
	roots map[inode]bool
	done  <-chan struct{}
}

// watchDisk ends the sandbox once it holds more than `limit` new bytes.
// A survey is slow, so there is one only when the disks have filled by enough for that to be possible.
func watchDisk(s *stream, limit int64, volumes []string) {
	roots := append([]string{"/"}, volumes...)
	var atMost int64
	before := inUse(roots)
	for {
		select {
		case <-s.done:
			return
		case <-time.After(diskPoll):
		}
		now := inUse(roots)
		if now > before {
			atMost += now - before
		}
		if before = now; atMost <= limit {
			continue
		}
		found, err := surveyOf(roots, s.done)
		if err != nil || found.bytes > limit {
			os.Exit(overDisk)
		}
		atMost = found.bytes
	}
}

// inUse is what everyone, in any container or none, keeps on the disks under these folders.
func inUse(roots []string) (bytes int64) {
	for _, root := range roots {
		var disk syscall.Statfs_t
		syscall.Statfs(root, &disk)
		bytes += int64(disk.Blocks-disk.Bfree)*int64(disk.Bsize) + int64(disk.Files-disk.Ffree)*entryBytes
	}
	return bytes
}

func tellUnfit(s *stream) error {
	found, err := surveyOf([]string{"/"}, s.done)
	if found.unfit == "" && err != nil {
		return err
	}
	s.tell(note{"unfit": found.unfit})
	return nil
}

// surveyOf fails only if what runs here has put its files out of our reach.
func surveyOf(roots []string, done <-chan struct{}) (*survey, error) {
	surveying.Lock()
	defer surveying.Unlock()
	v := &survey{seen: map[inode]bool{}, roots: map[inode]bool{}, done: done}
	found := map[string]fs.FileInfo{}
	for _, root := range roots {
		if info, err := os.Stat(root); err == nil && !v.roots[inodeOf(info)] {
			found[root], v.roots[inodeOf(info)] = info, true
		}
	}
	for root, info := range found {
		if err := v.folder(root, info, len(root), 0); err != nil {
			return v, err
		}
	}
	held, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, path := range held {
		var disk syscall.Statfs_t
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && statOf(info).Nlink == 0 &&
			syscall.Statfs(path, &disk) == nil && disk.Type != tmpfsMagic {
			v.count(info)
		}
	}
	return v, nil
}

func statOf(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

func inodeOf(info fs.FileInfo) inode { return inode{uint64(statOf(info).Dev), statOf(info).Ino} }

// count adds what has changed since we started, and reports whether it did. No user can set that time back.
func (v *survey) count(info fs.FileInfo) bool {
	stat, key := statOf(info), inodeOf(info)
	if time.Unix(stat.Ctim.Unix()).Before(started) || v.seen[key] {
		return false
	}
	if stat.Nlink != 1 {
		v.seen[key] = true
	}
	if size := stat.Blocks * 512; size > entryBytes {
		v.bytes += size
	} else {
		v.bytes += entryBytes
	}
	return true
}

// folder reaches each entry through the open folder, since its whole path may be too long to use.
func (v *survey) folder(path string, info fs.FileInfo, length, depth int) error {
	if depth > maxDepth {
		return errors.New("folders are nested too deeply")
	}
	defer grant(path, info, 0o500)()
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, syscall.EMFILE) {
		return err
	}
	if err != nil {
		return nil
	}
	defer folder.Close()
	inside := fmt.Sprintf("/proc/self/fd/%d/", folder.Fd())
	for {
		names, _ := folder.Readdirnames(256)
		select {
		case <-v.done:
			return nil
		default:
		}
		if len(names) == 0 {
			return nil
		}
		for _, name := range names {
			entry, err := os.Lstat(inside + name)
			if err != nil || entry.IsDir() && (statOf(entry).Dev != statOf(info).Dev || v.roots[inodeOf(entry)]) {
				continue
			}
			if v.count(entry) {
				v.checkName(name, length+1+len(name))
			}
			if entry.IsDir() {
				if err := v.folder(inside+name, entry, length+1+len(name), depth+1); err != nil {
					return err
				}
			}
		}
	}
}

func (v *survey) checkName(name string, length int) {
	if strings.HasPrefix(name, ".wh.") {
		v.unfit = fmt.Sprintf("the name %+q, which stands for a deletion there", name)
	} else if length > maxImagePath {
		v.unfit = fmt.Sprintf("a path of more than %d bytes", maxImagePath)
	}
}
