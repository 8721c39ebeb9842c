package jvm

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/minihive/minihive/internal/base/resource"
)

// process is a JVM that runs Host.java. It ends by itself when its input closes, as it does when we die. It is safe for concurrent use.
type process struct {
	tools  toolchain
	cmd    *exec.Cmd
	stderr tail

	sending sync.Mutex
	input   io.Writer

	mutex   sync.Mutex
	lastID  int
	waiting map[int]chan<- *reply // by the id of a request that has no reply yet

	ended chan struct{}
	cause error // why it has ended
}

func start(ctx context.Context, tools toolchain) (*process, error) {
	classes, err := tools.hostClasses(ctx)
	if err != nil {
		return nil, err
	}
	flags := append(jvmFlags(), "-cp", classes+string(filepath.ListSeparator)+tools.classpath, "minihive.Host")
	p := &process{tools: tools, waiting: map[int]chan<- *reply{}, ended: make(chan struct{})}
	p.cmd = exec.CommandContext(context.WithoutCancel(ctx), tools.java, flags...) // it may serve later statements
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = time.Second // a function's own child may hold the pipes open
	p.input, err = p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go p.watch(bufio.NewReader(output))
	return p, nil
}

// jvmFlags open the packages into which Hive reaches by reflection. Java 8 needs no such flags, and is told to ignore them.
func jvmFlags() []string {
	flags := []string{"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"}
	// Logs are dropped anyway, and setting them up would take more than half of the start.
	flags = append(flags, "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider", "-Dslf4j.internal.verbosity=ERROR")
	for name := range strings.FieldsSeq("io lang math net nio text util util.concurrent util.concurrent.atomic util.regex") {
		flags = append(flags, "--add-opens=java.base/java."+name+"=ALL-UNNAMED")
	}
	return append(flags, "--add-opens=java.sql/java.sql=ALL-UNNAMED")
}

// watch delivers replies for as long as they come, and then sees the process out.
func (p *process) watch(output *bufio.Reader) {
	readErr := skipToReady(output)
	for readErr == nil {
		readErr = p.deliver(output)
	}
	if !errors.Is(readErr, io.EOF) {
		p.kill()
	}
	_ = p.cmd.Wait() // the state says the same
	p.cause = fmt.Errorf("the JVM has ended with %s%s", p.cmd.ProcessState, p.stderr.lastLine())
	if errors.Is(readErr, errGarbled) {
		p.cause = readErr
	}
	close(p.ended)
}

func skipToReady(output *bufio.Reader) error {
	for {
		line, err := output.ReadString('\n')
		if line == readyLine || err != nil {
			return err
		}
	}
}

var errGarbled = errors.New("the JVM has crashed, or native code has written to its standard output")

func (p *process) deliver(output io.Reader) error {
	header := reply{make([]byte, 2*intSize)}
	if _, err := io.ReadFull(output, header.bytes); err != nil {
		return err
	}
	length := header.readInt()
	id := header.readInt()
	p.mutex.Lock()
	receiver := p.waiting[id]
	delete(p.waiting, id)
	p.mutex.Unlock()
	if receiver == nil || length < 2*intSize {
		return errGarbled
	}
	body := make([]byte, length-intSize)
	if _, err := io.ReadFull(output, body); err != nil {
		return err
	}
	receiver <- &reply{body}
	return nil
}

// ask sends a request and waits for its reply. If ctx ends first, the JVM goes on working, and so stays busy.
func (p *process) ask(ctx context.Context, r *request) (answer *reply, err error) {
	if len(r.bytes) > math.MaxInt32 {
		return nil, errors.New("a batch of its arguments takes more than 2 GB")
	}
	err = resource.Wait(ctx, func(ctx context.Context) error {
		select {
		case answer = <-p.send(r):
			return nil
		case <-p.ended:
			return p.cause
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil {
		return nil, err
	}
	if answer.readInt() != 0 {
		return nil, &thrown{row: answer.readInt(), text: answer.readText()}
	}
	return answer, nil
}

func (p *process) send(r *request) <-chan *reply {
	receiver := make(chan *reply, 1)
	p.mutex.Lock()
	p.lastID = p.lastID%math.MaxInt32 + 1
	id := p.lastID
	p.waiting[id] = receiver
	p.mutex.Unlock()
	binary.LittleEndian.PutUint32(r.bytes, uint32(len(r.bytes)-intSize))
	binary.LittleEndian.PutUint32(r.bytes[intSize:], uint32(id))
	p.sending.Lock()
	defer p.sending.Unlock()
	_, _ = p.input.Write(r.bytes) // it fails only if the JVM has ended, which watch reports
	return receiver
}

// isIdle reports whether the JVM is alive, and has answered every request.
func (p *process) isIdle() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	select {
	case <-p.ended:
		return false
	default:
		return len(p.waiting) == 0
	}
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // it fails only if the JVM has ended already

// tail keeps the end of what is written to it.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 500
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(0, len(t.bytes)-kept):]
	return len(p), nil
}

// lastLine is empty, or ready to be appended to a message.
func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.bytes))
	if text == "" {
		return ""
	}
	return ", after it printed: " + text[strings.LastIndexByte(text, '\n')+1:]
}
