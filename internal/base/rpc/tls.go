package rpc

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"
)

// Truststore names the certificates that may vouch for a server. Without a path, they are the system's.
type Truststore struct {
	Path     string // a JKS, PKCS #12 or PEM file
	Password string
}

func (d *Dialer) startTLS(ctx context.Context, network net.Conn, host string, timeout time.Duration) (net.Conn, error) {
	config, err := d.configForTLS()
	if err != nil {
		return nil, err
	}
	config.ServerName = host

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	encrypted := tls.Client(network, config)
	if err := encrypted.HandshakeContext(ctx); err != nil {
		return nil, fmt.Errorf("the TLS handshake failed: %w", err)
	}
	return encrypted, nil
}

// configForTLS returns a copy of the configuration, and reads the truststore only once.
func (d *Dialer) configForTLS() (*tls.Config, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.tlsConfig == nil {
		roots, err := d.Truststore.certificates()
		if err != nil {
			return nil, fmt.Errorf("cannot read the truststore %s: %w", d.Truststore.Path, err)
		}
		d.tlsConfig = &tls.Config{RootCAs: roots}
	}
	return d.tlsConfig.Clone(), nil
}

// certificates returns nil for the system's.
func (t Truststore) certificates() (*x509.CertPool, error) {
	if t.Path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Clean(strings.TrimPrefix(t.Path, "file:")))
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if pool.AppendCertsFromPEM(data) {
		return pool, nil
	}
	certificates, err := decodeJavaTruststore(data, t.Password)
	if err != nil {
		return nil, err
	}
	if len(certificates) == 0 {
		return nil, errors.New("it holds no trusted certificate")
	}
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool, nil
}

// decodeJavaTruststore goes by the contents, as Java does: keytool writes PKCS #12 even to a file named *.jks.
func decodeJavaTruststore(data []byte, password string) ([]*x509.Certificate, error) {
	const jksMagic = "\xfe\xed\xfe\xed"
	if !bytes.HasPrefix(data, []byte(jksMagic)) {
		return pkcs12.DecodeTrustStore(data, password)
	}
	store := keystore.New()
	if err := store.Load(bytes.NewReader(data), []byte(password)); err != nil {
		return nil, fmt.Errorf("its password is wrong, or it is damaged: %w", err)
	}
	var certificates []*x509.Certificate
	for _, alias := range store.Aliases() {
		entry, err := store.GetTrustedCertificateEntry(alias)
		if err != nil {
			continue // a private key
		}
		certificate, err := x509.ParseCertificate(entry.Certificate.Content)
		if err != nil {
			return nil, fmt.Errorf("certificate %s: %w", alias, err)
		}
		certificates = append(certificates, certificate)
	}
	return certificates, nil
}
