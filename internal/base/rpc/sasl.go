package rpc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
)

// Protection is a set of SASL's security layers, in the bits that RFC 4752 gives them.
type Protection byte

// The layers, from the weakest.
const (
	Authentication Protection = 1 << iota // only the sign-in is protected
	Integrity                             // every message is signed
	Privacy                               // every message is encrypted
)

// protectionNames are the words of hadoop.rpc.protection, by bit.
var protectionNames = [...]string{"authentication", "integrity", "privacy"}

func (p Protection) String() string {
	var names []string
	for bit, name := range protectionNames {
		if p&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// ProtectionNamed returns the layers that a value of hadoop.rpc.protection lists.
func ProtectionNamed(list string) Protection {
	var layers Protection
	for bit, name := range protectionNames {
		if strings.Contains(strings.ToLower(list), name) {
			layers |= 1 << bit
		}
	}
	return layers
}

// maxHandshakeMessage keeps the bytes of some other protocol from being taken for a huge length.
const maxHandshakeMessage = 1 << 20

// kerberosTransport is Thrift's SASL transport with the GSSAPI mechanism. gohive has that mechanism only with cgo.
type kerberosTransport struct {
	thrift.TTransport
	security   *securityContext
	protection Protection
	incoming   bytes.Reader
	outgoing   bytes.Buffer
}

func (d *Dialer) signInWithKerberos(ctx context.Context, transport thrift.TTransport, host string) (thrift.TTransport, error) {
	ticket, err := d.ticketFor(ctx, host)
	if err != nil {
		return nil, err
	}
	t := &kerberosTransport{TTransport: transport}
	if err := t.authenticate(ticket); err != nil {
		return nil, err
	}
	if err := t.agreeOnProtection(d.Protections); err != nil {
		return nil, err
	}
	return t, nil
}

// authenticate proves each side to the other.
func (t *kerberosTransport) authenticate(ticket serviceTicket) error {
	security, request, err := newSecurityContext(ticket)
	if err != nil {
		return err
	}
	t.security = security
	if err := t.writeFrame([]byte{gohive.START}, []byte("GSSAPI")); err != nil {
		return err
	}
	reply, err := t.exchange(gohive.OK, request)
	if err != nil {
		return err
	}
	return security.verifyServer(reply)
}

// agreeOnProtection takes the strongest layer that the server offers and the user accepts.
func (t *kerberosTransport) agreeOnProtection(accepted Protection) error {
	token, err := t.exchange(gohive.OK, nil)
	if err != nil {
		return err
	}
	offer, err := t.security.unwrap(token, false)
	if err != nil {
		return err
	}
	if len(offer) == 0 {
		return errTampered
	}
	t.protection, err = strongest(Protection(offer[0]), accepted)
	if err != nil {
		return err
	}

	choice := []byte{byte(t.protection), 0, 0, 0}
	if t.protection != Authentication {
		copy(choice[1:], "\xff\xff\xff") // the longest message that we take
	}
	token, err = t.security.wrap(choice, false)
	if err != nil {
		return err
	}
	_, err = t.exchange(gohive.COMPLETE, token)
	return err
}

func strongest(offered, accepted Protection) (Protection, error) {
	for _, layer := range []Protection{Privacy, Integrity, Authentication} {
		if offered&layer != 0 && (accepted == 0 || accepted&layer != 0) {
			return layer, nil
		}
	}
	return 0, fmt.Errorf("it offers the protection %q, and the settings ask for %q", offered, accepted)
}

// exchange sends one message of the handshake, and returns the server's answer.
func (t *kerberosTransport) exchange(status byte, message []byte) ([]byte, error) {
	if err := t.writeFrame([]byte{status}, message); err != nil {
		return nil, err
	}
	if err := t.TTransport.Flush(context.Background()); err != nil {
		return nil, err
	}
	var outcome [1]byte
	if _, err := io.ReadFull(t.TTransport, outcome[:]); err != nil {
		return nil, fmt.Errorf("it did not answer the Kerberos handshake, and may not use SASL: %w", err)
	}
	answer, err := t.readFrame(maxHandshakeMessage)
	if err != nil {
		return nil, err
	}
	if outcome[0] != gohive.OK && outcome[0] != gohive.COMPLETE {
		return nil, fmt.Errorf("it refused the Kerberos handshake: %q", answer)
	}
	return answer, nil
}

func (t *kerberosTransport) writeFrame(prefix, body []byte) error {
	if _, err := t.TTransport.Write(binary.BigEndian.AppendUint32(prefix, uint32(len(body)))); err != nil {
		return err
	}
	_, err := t.TTransport.Write(body)
	return err
}

func (t *kerberosTransport) readFrame(limit uint32) ([]byte, error) {
	var size uint32
	if err := binary.Read(t.TTransport, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errors.New("the answer is not a SASL message")
	}
	body := make([]byte, size)
	_, err := io.ReadFull(t.TTransport, body)
	return body, err
}

func (t *kerberosTransport) Read(into []byte) (int, error) {
	for t.incoming.Len() == 0 {
		message, err := t.readMessage()
		if err != nil {
			return 0, thrift.NewTTransportExceptionFromError(err)
		}
		t.incoming.Reset(message)
	}
	return t.incoming.Read(into)
}

func (t *kerberosTransport) readMessage() ([]byte, error) {
	frame, err := t.readFrame(maxMessage)
	if err != nil || t.protection == Authentication {
		return frame, err
	}
	return t.security.unwrap(frame, t.protection == Privacy)
}

func (t *kerberosTransport) Write(data []byte) (int, error) { return t.outgoing.Write(data) }

// Flush sends what was written as one message.
func (t *kerberosTransport) Flush(ctx context.Context) error {
	defer t.outgoing.Reset()
	frame := t.outgoing.Bytes()
	if t.protection != Authentication {
		wrapped, err := t.security.wrap(frame, t.protection == Privacy)
		if err != nil {
			return err
		}
		frame = wrapped
	}
	if err := t.writeFrame(nil, frame); err != nil {
		return err
	}
	return t.TTransport.Flush(ctx)
}
