package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/minihive/minihive/internal/base/diag"
)

// serviceTicket lets a user sign in to one service.
type serviceTicket struct {
	ticket messages.Ticket
	key    types.EncryptionKey
	user   *credentials.Credentials
}

// ticketCache holds the tickets that kinit left, and gets more from the KDC.
type ticketCache struct {
	mutex  sync.Mutex
	client *client.Client
}

// ticketFor gets a ticket for the dialer's principal on a host.
func (d *Dialer) ticketFor(ctx context.Context, host string) (serviceTicket, error) {
	name, err := parsePrincipal(d.Principal, host)
	if err != nil {
		return serviceTicket{}, err
	}
	cache, err := d.openTickets()
	if err != nil {
		return serviceTicket{}, err
	}

	// The library's calls to the KDC cannot be cancelled, but they end by themselves within seconds.
	var ticket serviceTicket
	done := make(chan error, 1)
	go func() {
		var err error
		ticket, err = cache.get(name)
		done <- err
	}()
	select {
	case err := <-done:
		return ticket, err
	case <-ctx.Done():
		return serviceTicket{}, ctx.Err()
	}
}

func (d *Dialer) openTickets() (*ticketCache, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.tickets == nil {
		kerberos, err := NewKerberosClient()
		if err != nil {
			return nil, err
		}
		d.tickets = &ticketCache{client: kerberos}
	}
	return d.tickets, nil
}

func (c *ticketCache) get(name principal) (serviceTicket, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if name.realm != "" {
		c.client.Config.DomainRealm[name.host] = name.realm
	}
	ticket, key, err := c.client.GetServiceTicket(name.service + "/" + name.host)
	if err != nil {
		return serviceTicket{}, fmt.Errorf("cannot get a Kerberos ticket for %s/%s: %w", name.service, name.host, err)
	}
	return serviceTicket{ticket: ticket, key: key, user: c.client.Credentials}, nil
}

// principal is a service's name in Kerberos.
type principal struct{ service, host, realm string }

// parsePrincipal reads service/host@REALM. As in Hadoop, _HOST stands for the host that is being called.
func parsePrincipal(text, calledHost string) (principal, error) {
	name, realm, _ := strings.Cut(text, "@")
	service, host, _ := strings.Cut(name, "/")
	if service == "" || host == "" {
		return principal{}, diag.Errorf("%q is not the Kerberos principal of a service", text).Hint("write service/_HOST@REALM")
	}
	if host == "_HOST" {
		host = strings.ToLower(calledHost)
	}
	return principal{service: service, host: host, realm: realm}, nil
}

// NewKerberosClient signs in with the tickets that kinit left.
func NewKerberosClient() (*client.Client, error) {
	cache, err := loadTickets()
	if err != nil {
		return nil, err
	}
	path := cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	realms, err := config.Load(path)
	if err != nil && !errors.As(err, new(config.UnsupportedDirective)) {
		return nil, diag.Errorf("cannot read the Kerberos configuration: %w", err).Hint("name its file in KRB5_CONFIG")
	}
	kerberos, err := client.NewFromCCache(cache, realms, client.DisablePAFXFAST(true))
	if err != nil {
		return nil, diag.Errorf("cannot use the Kerberos ticket cache: %w", err).Hint("run kinit")
	}
	return kerberos, nil
}

func loadTickets() (*credentials.CCache, error) {
	path, err := ticketCachePath()
	if err != nil {
		return nil, err
	}
	cache, err := readTickets(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf("there is no Kerberos ticket cache at %s", path).
			Hint("run kinit -c FILE:%s, or name the file in KRB5CCNAME", path)
	}
	if err != nil {
		return nil, diag.Errorf("cannot read the Kerberos ticket cache %s: %w", path, err).Hint("run kinit")
	}
	for _, entry := range cache.GetEntries() {
		if entry.EndTime.After(time.Now()) {
			return cache, nil
		}
	}
	return nil, diag.Errorf("the Kerberos tickets in %s have expired", path).Hint("run kinit")
}

func ticketCachePath() (string, error) {
	name := os.Getenv("KRB5CCNAME")
	if name == "" {
		return fmt.Sprint("/tmp/krb5cc_", os.Getuid()), nil
	}
	switch kind, path, _ := strings.Cut(name, ":"); kind {
	case "FILE":
		return path, nil
	case "API", "DIR", "KCM", "KEYRING", "MEMORY", "MSLSA":
		return "", diag.Errorf("a Kerberos ticket cache of the type %s cannot be read", kind).
			Hint("set KRB5CCNAME to FILE: and a path, and run kinit again")
	default:
		return name, nil
	}
}

func readTickets(path string) (cache *credentials.CCache, err error) {
	defer func() {
		if recover() != nil { // the library reads past the end of a short file
			err = errors.New("it is damaged")
		}
	}()
	return credentials.LoadCCache(path)
}
