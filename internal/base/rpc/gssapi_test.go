package rpc

import (
	"bytes"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

// That real servers take our tokens is tested with scripts/services. They never send a bad one, so that is tested here.

const firstSequence = 7

func newTestContext(t *testing.T) *securityContext {
	c := &securityContext{received: firstSequence}
	key := types.EncryptionKey{KeyType: etypeID.AES128_CTS_HMAC_SHA1_96, KeyValue: []byte("sixteen-byte-key")}
	if err := c.useKey(key); err != nil {
		t.Fatal(err)
	}
	return c
}

// fromServer wraps a message as the server's first.
func fromServer(t *testing.T, message []byte, seal bool) []byte {
	c := newTestContext(t)
	if seal {
		header := wrapHeader(sentByAcceptor|sealed, 0, firstSequence)
		_, encrypted, err := c.cipher.EncryptMessage(c.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
		if err != nil {
			t.Fatal(err)
		}
		return append(header, encrypted...)
	}
	signed := slices.Concat(message, wrapHeader(sentByAcceptor, 0, firstSequence))
	checksum, err := c.cipher.GetChecksumHash(c.key.KeyValue, signed, keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(wrapHeader(sentByAcceptor, len(checksum), firstSequence), message, checksum)
}

func TestOnlyTheServersNextMessageIsAccepted(t *testing.T) {
	message := []byte("some rows")
	for _, seal := range []bool{false, true} {
		token := fromServer(t, message, seal)
		c := newTestContext(t)
		if got, err := c.unwrap(token, seal); err != nil || !bytes.Equal(got, message) {
			t.Fatalf("got %q, %v", got, err)
		}
		if _, err := c.unwrap(token, seal); err == nil {
			t.Error("a message was accepted twice")
		}
		if _, err := newTestContext(t).unwrap(token, !seal); err == nil {
			t.Error("a message with another protection was accepted")
		}
		for i := range token {
			damaged := slices.Clone(token)
			damaged[i] ^= 1
			for _, bad := range [][]byte{damaged, token[:i]} {
				if _, err := newTestContext(t).unwrap(bad, seal); err == nil {
					t.Errorf("a message that was changed or cut at byte %d was accepted", i)
				}
			}
		}
	}
}

func TestTheStrongestCommonProtectionIsTaken(t *testing.T) {
	const all = Authentication | Integrity | Privacy
	for accepted, want := range map[string]Protection{"": Privacy, "Integrity, authentication": Integrity} {
		if got, err := strongest(all, ProtectionNamed(accepted)); got != want || err != nil {
			t.Errorf("for %q got %s, %v", accepted, got, err)
		}
	}
	if got, err := strongest(Authentication, ProtectionNamed("privacy")); err == nil {
		t.Errorf("got %s, which is weaker than was asked for", got)
	}
}
