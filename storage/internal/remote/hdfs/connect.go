package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/user"
	"sync"
	"syscall"
	"time"

	library "github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/rpc"
	"github.com/minihive/minihive/internal/base/vfs"
)

// DefaultPort is a NameNode's.
const DefaultPort = "8020"

const (
	dialTimeout  = 10 * time.Second
	callTimeout  = 2 * time.Minute
	maxAttempts  = 4
	firstBackOff = 100 * time.Millisecond
)

// connections outlast statements, since signing in takes several round trips.
var connections sync.Map // of *connection, by the options that they were made with

type connection struct {
	mutex  sync.Mutex
	client *library.Client // nil until it is needed, and after a failure
}

// optionsFor takes authority for a name service if the settings have such a one, and else for a NameNode's address.
func optionsFor(authority string, settings conf.Settings) library.ClientOptions {
	site := hadoopconf.HadoopConf(settings)
	options := library.ClientOptionsFromConf(site)
	options.Addresses = site.NamenodesForNameservice(authority)
	if len(options.Addresses) == 0 {
		if _, _, err := net.SplitHostPort(authority); err != nil {
			authority += ":" + DefaultPort
		}
		options.Addresses = []string{authority}
	}
	dialer := &net.Dialer{Timeout: dialTimeout}
	options.NamenodeDialFunc = dialer.DialContext
	options.DatanodeDialFunc = dialer.DialContext
	options.NamenodeReadTimeout = callTimeout
	options.NamenodeWriteTimeout = callTimeout
	options.User = os.Getenv("HADOOP_USER_NAME")
	return options
}

func sharedConnection(o library.ClientOptions) *connection {
	key := fmt.Sprintln(o.Addresses, o.User, o.KerberosClient != nil, o.KerberosServicePrincipleName, o.DataTransferProtection, o.UseDatanodeHostname)
	shared, _ := connections.LoadOrStore(key, &connection{})
	return shared.(*connection)
}

func (c *connection) get(options library.ClientOptions) (client *library.Client, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.client != nil {
		return c.client, nil
	}
	if options.KerberosClient != nil {
		options.User = ""
		options.KerberosClient, err = rpc.NewKerberosClient()
	} else if options.User == "" {
		options.User, err = userName()
	}
	if err != nil {
		return nil, err
	}
	c.client, err = library.NewClient(options)
	if err != nil {
		return nil, diag.Errorf("cannot reach HDFS: %v", err).
			Hint("check HADOOP_CONF_DIR, or map it to a local copy with %s", conf.LocationMap.Key)
	}
	return c.client, nil
}

func userName() (string, error) {
	current, err := user.Current()
	if err != nil {
		return "", diag.Errorf("cannot tell the user's name: %w", err).Hint("set HADOOP_USER_NAME")
	}
	return current.Username, nil
}

// forget has the next call connect anew. Files that are open keep the old client, whose socket the collector closes.
func (c *connection) forget(failed *library.Client) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.client == failed {
		c.client = nil
	}
}

// isAnswer reports whether an error is the cluster's answer, and not a failure to get one.
func isAnswer(err error) bool {
	var remote library.Error
	for _, answer := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, syscall.ENOTEMPTY, vfs.ErrChanged} {
		if errors.Is(err, answer) {
			return true
		}
	}
	return errors.As(err, &remote)
}

// once makes a call that must not be repeated. Its errors start with path.
func (c *Cluster) once(ctx context.Context, path string, call func(*library.Client) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	client, err := c.connection.get(c.options)
	if err != nil {
		return inFile(path, err)
	}
	err = call(client)
	if err != nil && !isAnswer(err) {
		c.connection.forget(client)
	}
	return inFile(path, err)
}

// retry makes a call until the cluster answers it.
func (c *Cluster) retry(ctx context.Context, path string, call func(*library.Client) error) error {
	for attempt := 1; ; attempt++ {
		err := c.once(ctx, path, call)
		if err == nil || isAnswer(err) || attempt == maxAttempts {
			return err
		}
		if err := pause(ctx, firstBackOff<<(attempt-1)); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func inFile(path string, err error) error {
	var withPath *fs.PathError
	if errors.As(err, &withPath) {
		err = withPath.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // which would pass for the end of the file
		return diag.InFile(path, "HDFS closed the connection")
	default:
		return diag.InFile(path, "%w", err)
	}
}
