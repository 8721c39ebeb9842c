package hms_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

const storePassword = "made-up-password"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// selfSigned is a certificate for 127.0.0.1.
func selfSigned(t *testing.T) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	leaf, err := x509.ParseCertificate(encoded)
	check(t, err)
	return tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key, Leaf: leaf}
}

// truststores writes a certificate to a file of each type, and returns their folder.
func truststores(t *testing.T, certificate *x509.Certificate) string {
	p12, err := pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{certificate}, storePassword)
	check(t, err)
	var jks strings.Builder
	store := keystore.New()
	entry := keystore.TrustedCertificateEntry{Certificate: keystore.Certificate{Type: "X.509", Content: certificate.Raw}}
	check(t, store.SetTrustedCertificateEntry("metastore", entry))
	check(t, store.Store(&jks, []byte(storePassword)))

	dir := t.TempDir()
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
	for name, data := range map[string][]byte{"pem": text, "p12": p12, "jks": []byte(jks.String())} {
		check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

func TestTLS(t *testing.T) {
	certificate := selfSigned(t)
	server := metastoretest.StartTLS(t, metastoretest.Hive4, certificate)
	c := connect(t, server.URI(), server.Root())
	c.wantFailure("SHOW DATABASES", "set hive.metastore.use.SSL")

	trust := func(dir, name, password string) string {
		return fmt.Sprintf(`SET hive.metastore.use.SSL=true; SET hive.metastore.truststore.path=%s;
			SET hive.metastore.truststore.password=%s; SHOW DATABASES`, filepath.Join(dir, name), password)
	}
	dir := truststores(t, certificate.Leaf)
	for _, name := range []string{"pem", "p12", "jks"} {
		c.wantRows(trust(dir, name, storePassword), "default")
	}
	c.wantFailure(trust(dir, "p12", "wrong"), "password")
	c.wantFailure(trust(dir, "jks", "wrong"), "password")
	c.wantFailure(trust(dir, "missing", ""), "cannot read the truststore")
	c.wantFailure(trust(truststores(t, selfSigned(t).Leaf), "pem", ""), "unknown authority")
}

func TestPasswordsAreNeverShown(t *testing.T) {
	c := newCluster(t, metastoretest.Hive2)
	const key = "hive.metastore.truststore.password"
	c.rows("SET " + key + "=" + storePassword + "; SET javax.jdo.option.ConnectionPassword=" + storePassword)
	for _, script := range []string{
		"SET", "SET -v", "SET " + key, "SET hiveconf:" + key, "SET " + key + " " + storePassword, "SELECT '${hiveconf:" + key + "}'",
	} {
		rows, err := c.try(script)
		if strings.Contains(fmt.Sprint(rows, err), storePassword) {
			t.Errorf("%s shows the password: %q, %v", script, rows, err)
		}
	}
}

func TestKerberosSaysWhatIsMissing(t *testing.T) {
	c := newCluster(t, metastoretest.Hive2)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "empty"), nil, 0o600))
	t.Setenv("KRB5_CONFIG", filepath.Join(dir, "krb5.conf"))
	c.wantFailure("SET hive.metastore.sasl.enabled=true; SHOW DATABASES", "but not hive.metastore.kerberos.principal")
	c.wantFailure("SET hive.metastore.kerberos.principal=hive; SHOW DATABASES", "write service/_HOST@REALM")
	for cache, want := range map[string]string{
		"FILE:" + filepath.Join(dir, "missing"): "run kinit",
		filepath.Join(dir, "empty"):             "it is damaged",
		"KEYRING:persistent:1000":               "of the type KEYRING",
	} {
		t.Setenv("KRB5CCNAME", cache)
		c.wantFailure("SET hive.metastore.kerberos.principal=hive/_HOST@MINIHIVE.TEST; SHOW DATABASES", want)
	}
}

func TestServiceSpeaksTLSAndKerberos(t *testing.T) {
	secure := os.Getenv("MINIHIVE_TEST_SECURE_METASTORE")
	if secure == "" {
		t.Skip("needs a metastore: run the test through scripts/services")
	}
	const kerberos = "SET hive.metastore.sasl.enabled=true; SET hive.metastore.kerberos.principal=hive/_HOST@MINIHIVE.TEST;"
	// The comment makes the messages long.
	work := fmt.Sprintf(`CREATE DATABASE secure LOCATION '$ROOT'; CREATE VIEW secure.v AS SELECT 1 /* %s */ + 1;
		SELECT * FROM secure.v; DROP DATABASE secure CASCADE`, strings.Repeat("long ", 5000))

	c := connect(t, os.Getenv("MINIHIVE_TEST_KERBEROS_METASTORE"), t.TempDir())
	c.wantFailure("SHOW DATABASES", "hive.metastore.sasl.enabled")
	for _, protection := range []string{"", "authentication", "integrity", "privacy"} {
		c.wantRows(kerberos+"SET hadoop.rpc.protection="+protection+";"+work, "2")
	}
	c.wantFailure("SET hive.metastore.kerberos.principal=nobody/_HOST@MINIHIVE.TEST; SHOW DATABASES", "nobody/localhost")
	c.wantFailure("SET hive.metastore.kerberos.principal=spark/_HOST@MINIHIVE.TEST; SHOW DATABASES", "refused the Kerberos handshake")

	c = connect(t, secure, t.TempDir())
	c.wantRows(kerberos+fmt.Sprintf(`SET hive.metastore.use.SSL=true; SET hive.metastore.truststore.path=%s;
		SET hive.metastore.truststore.password=%s;`, os.Getenv("MINIHIVE_TEST_TRUSTSTORE"), storePassword)+work, "2")
}
