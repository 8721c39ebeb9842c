package dfs

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

func (c *call) printf(format string, args ...any) error {
	_, err := fmt.Fprintf(c.Out, format, args...)
	return err
}

func (c *call) list() error {
	if len(c.operands) == 0 {
		c.operands = []string{"."}
	}
	return c.each(c.operands, func(e entry) error {
		switch {
		case !e.isFolder() || c.has("d"):
			return c.printEntry(e)
		case c.has("R"):
			return c.walk(e, c.printEntry)
		}
		children, err := c.children(e)
		if err == nil && len(children) > 0 && !c.has("C") {
			err = c.printf("Found %d items\n", len(children))
		}
		if err != nil {
			return err
		}
		return c.visitAll(children, c.printEntry)
	})
}

// printEntry prints Hadoop's eight columns, so that scripts find the size and the path. The mode and the owners are nominal.
func (c *call) printEntry(e entry) error {
	if c.has("C") {
		return c.printf("%s\n", e.written)
	}
	mode, replicas := "-rw-r--r--", "1"
	if e.isFolder() {
		mode, replicas = "drwxr-xr-x", "-"
	}
	if e.ModTime == 0 {
		info, _ := c.Files.Stat(c.ctx, e.Path) // an object store's folder has no time
		e.ModTime = info.ModTime
	}
	modified := time.Unix(0, e.ModTime).Format("2006-01-02 15:04")
	return c.printf("%s %3s %s supergroup %10s %s %s\n", mode, replicas, cmp.Or(os.Getenv("USER"), "hive"), c.size(e.Size), modified, e.written)
}

func (c *call) size(bytes int64) string {
	const unit = 1024
	if !c.has("h") || bytes < unit {
		return strconv.FormatInt(bytes, 10)
	}
	amount := float64(bytes) / unit
	prefixes := "KMGTPE"
	for amount >= unit {
		amount, prefixes = amount/unit, prefixes[1:]
	}
	return fmt.Sprintf("%s %c", strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0"), prefixes[0])
}

type totals struct{ folders, files, bytes int64 }

func (c *call) total(top entry) (totals, error) {
	var sum totals
	add := func(e entry) error {
		if e.isFolder() {
			sum.folders++
		} else {
			sum.files++
			sum.bytes += e.Size
		}
		return nil
	}
	_ = add(top)
	err := c.walk(top, add)
	return sum, err
}

func (c *call) usage() error {
	printUsage := func(e entry) error {
		sum, err := c.total(e)
		if err != nil {
			return err
		}
		return c.printf("%s  %[1]s  %s\n", c.size(sum.bytes), e.written) // with and without replicas
	}
	return c.each(c.operands, func(e entry) error {
		if c.has("s") || !e.isFolder() {
			return printUsage(e)
		}
		children, err := c.children(e)
		if err != nil {
			return err
		}
		return c.visitAll(children, printUsage)
	})
}

func (c *call) count() error {
	return c.each(c.operands, func(e entry) error {
		sum, err := c.total(e)
		if err != nil {
			return err
		}
		return c.printf("%12d %12d %18s %s\n", sum.folders, sum.files, c.size(sum.bytes), e.written)
	})
}

func (c *call) cat() error {
	return c.each(c.operands, func(e entry) error { return c.send(c.Out, e) })
}

// send writes out the bytes of a file.
func (c *call) send(to io.Writer, e entry) error {
	if e.isFolder() {
		return diag.InFile(e.written, "is a directory")
	}
	if e.Kind == vfs.Other {
		return vfs.NotAFile(e.Info)
	}
	file, err := c.Files.Open(c.ctx, e.Info)
	if err != nil {
		return err
	}
	defer file.Close()
	const pieceSize = 1 << 20
	_, err = io.CopyBuffer(to, io.NewSectionReader(file, 0, e.Size), make([]byte, min(pieceSize, e.Size+1)))
	return err
}

func (c *call) test() error {
	found, err := c.match(c.Files.Resolve, c.operands[0])
	if err != nil {
		return err
	}
	holds := len(found) > 0
	for _, e := range found {
		wrongKind := c.has("d") && !e.isFolder() || c.has("f") && e.isFolder()
		wrongSize := c.has("s") && e.Size == 0 || c.has("z") && e.Size > 0
		holds = holds && !wrongKind && !wrongSize
	}
	if !holds {
		return ErrFalse
	}
	return nil
}

// ignoreAttribute only checks that the files exist. The first operand is the mode, owner or number of replicas.
func (c *call) ignoreAttribute() error {
	_, err := c.matchAll(c.Files.Resolve, c.operands[1:])
	return err
}
