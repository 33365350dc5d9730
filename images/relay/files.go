package main

// Folders in and out as tar streams. Links are never followed.

import (
	"archive/tar"
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

// Records on an entry that stands for no content: a path that was left out, or one to delete.
const (
	leftOutRecord = "ORCHESTRATE.left_out"
	deleteRecord  = "ORCHESTRATE.delete"
)

type packer struct {
	out      *tar.Writer
	root     string
	patterns []*regexp.Regexp
	ignores  []bool
}

// pack ROOT RULES writes ROOT to standard output. Of the rules that match a path, the last decides.
func pack(args []string) error {
	var rules []struct {
		Pattern string
		Ignore  bool
	}
	if err := json.Unmarshal([]byte(args[1]), &rules); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(os.Stdout, maxFrame)
	p := packer{out: tar.NewWriter(buffered), root: args[0]}
	for _, rule := range rules {
		pattern, err := regexp.Compile(rule.Pattern)
		if err != nil {
			return err
		}
		p.patterns, p.ignores = append(p.patterns, pattern), append(p.ignores, rule.Ignore)
	}
	if info, err := os.Lstat(p.root); err == nil && info.IsDir() {
		if err := p.folder("", info); err != nil {
			return err
		}
	}
	if err := p.out.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

func (p *packer) ignored(name string) (ignore bool) {
	for i, pattern := range p.patterns {
		if pattern.MatchString(name) {
			ignore = p.ignores[i]
		}
	}
	return ignore
}

func (p *packer) leaveOut(name, reason string) error {
	return p.out.WriteHeader(&tar.Header{
		Typeflag: tar.TypeReg, Name: name, PAXRecords: map[string]string{leftOutRecord: reason},
	})
}

func (p *packer) folder(prefix string, info fs.FileInfo) error {
	path := filepath.Join(p.root, prefix)
	defer grant(path, info, 0o500)()
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := p.entry(prefix + entry.Name()); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) entry(name string) error {
	path := filepath.Join(p.root, name)
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm())}
	switch {
	case info.IsDir() && p.ignored(name+"/"), !info.IsDir() && p.ignored(name):
		return p.leaveOut(name, "ignored")
	case info.IsDir():
		header.Typeflag = tar.TypeDir
		if err := p.out.WriteHeader(header); err != nil {
			return err
		}
		return p.folder(name+"/", info)
	case info.Mode()&fs.ModeSymlink != 0:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = os.Readlink(path); err != nil {
			return err
		}
		return p.out.WriteHeader(header)
	case !info.Mode().IsRegular():
		return p.leaveOut(name, "special")
	}
	defer grant(path, info, 0o400)()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header.Typeflag, header.Size = tar.TypeReg, info.Size()
	if err := p.out.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.Copy(p.out, file)
	return err
}

// grant gives the owner the permission bits until the returned function is called.
func grant(path string, info fs.FileInfo, bits fs.FileMode) func() {
	if info.Mode()&bits == bits {
		return func() {}
	}
	os.Chmod(path, info.Mode()|bits)
	return func() { os.Chmod(path, info.Mode()) }
}

// unpack ROOT lays the stream on standard input over ROOT. Folders come before their content.
func unpack(args []string) error {
	// Folder modes are set last and innermost first, since a mode may forbid the writing.
	var finish []func()
	in := tar.NewReader(bufio.NewReaderSize(os.Stdin, maxFrame))
	for {
		header, err := in.Next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		path, mode := filepath.Join(args[0], header.Name), fs.FileMode(header.Mode).Perm()
		if parent, err := os.Stat(filepath.Dir(path)); err == nil {
			finish = append(finish, grant(filepath.Dir(path), parent, 0o700))
		} else if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if header.PAXRecords[deleteRecord] != "" {
			// What is still in a deleted folder is ignored, and so must stay as the image has it.
			if err := os.Remove(path); err != nil && !errors.Is(err, syscall.ENOTEMPTY) && !os.IsNotExist(err) {
				return err
			}
			continue
		}
		if old, err := os.Lstat(path); err == nil && !(old.IsDir() && header.Typeflag == tar.TypeDir) {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
		switch {
		case header.Typeflag == tar.TypeDir:
			err = os.MkdirAll(path, 0o700)
			finish = append(finish, func() { os.Chmod(path, mode) })
		case header.Typeflag == tar.TypeSymlink:
			err = os.Symlink(header.Linkname, path)
		default:
			err = writeFile(path, mode, in)
		}
		if err != nil {
			return err
		}
	}
	for i := len(finish) - 1; i >= 0; i-- {
		finish[i]()
	}
	return nil
}

func writeFile(path string, mode fs.FileMode, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Chmod(mode)
}
