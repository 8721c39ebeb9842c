package rpc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/chksumtype"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// The first tokens of a security context start with the object id of Kerberos and their kind (RFC 4121, section 4.1).
const (
	kerberosOID  = "\x06\x09\x2a\x86\x48\x86\xf7\x12\x01\x02\x02"
	requestToken = kerberosOID + "\x01\x00"
	replyToken   = kerberosOID + "\x02\x00"
)

// The header of a wrap token (RFC 4121, section 4.2.6.2).
const (
	wrapTokenID    = "\x05\x04"
	wrapHeaderSize = 16

	sentByAcceptor = 1
	sealed         = 2
	acceptorSubkey = 4
)

var errTampered = errors.New("a message from the server failed its Kerberos check")

// securityContext is the client's side of a Kerberos session in GSS-API. gokrb5 has the ciphers, but not these tokens.
type securityContext struct {
	ticket        serviceTicket
	authenticator types.Authenticator
	key           types.EncryptionKey
	cipher        etype.EType
	keyFlag       byte   // acceptorSubkey, if the server chose the key
	sent          uint64 // the sequence number of our next message
	received      uint64 // that of the server's next message
}

// newSecurityContext also returns the token that asks the server to accept the ticket.
func newSecurityContext(ticket serviceTicket) (*securityContext, []byte, error) {
	authenticator, err := types.NewAuthenticator(ticket.user.Domain(), ticket.user.CName())
	if err != nil {
		return nil, nil, err
	}
	authenticator.Cksum = types.Checksum{CksumType: chksumtype.GSSAPI, Checksum: requestedServices()}
	if err := authenticator.GenerateSeqNumberAndSubKey(ticket.key.KeyType, len(ticket.key.KeyValue)); err != nil {
		return nil, nil, err
	}
	c := &securityContext{ticket: ticket, authenticator: authenticator, sent: uint64(authenticator.SeqNumber)}
	if err := c.useKey(authenticator.SubKey); err != nil {
		return nil, nil, err
	}

	request, err := messages.NewAPReq(ticket.ticket, ticket.key, authenticator)
	if err != nil {
		return nil, nil, err
	}
	types.SetFlag(&request.APOptions, flags.APOptionMutualRequired)
	encoded, err := request.Marshal()
	if err != nil {
		return nil, nil, err
	}
	return c, asn1tools.AddASNAppTag(append([]byte(requestToken), encoded...), 0), nil
}

// requestedServices is what GSS-API puts in place of a checksum: no channel bindings, and then the flags.
func requestedServices() []byte {
	const (
		bindingsSize = 16
		services     = gssapi.ContextFlagMutual | gssapi.ContextFlagReplay | gssapi.ContextFlagSequence |
			gssapi.ContextFlagConf | gssapi.ContextFlagInteg
	)
	field := binary.LittleEndian.AppendUint32(nil, bindingsSize)
	field = append(field, make([]byte, bindingsSize)...)
	return binary.LittleEndian.AppendUint32(field, services)
}

func (c *securityContext) useKey(key types.EncryptionKey) error {
	if key.KeyType == etypeID.RC4_HMAC || key.KeyType == etypeID.DES3_CBC_SHA1_KD {
		return errors.New("the Kerberos session key is RC4 or DES3, and only AES is supported")
	}
	cipher, err := crypto.GetEtype(key.KeyType)
	if err != nil {
		return err
	}
	c.key = key
	c.cipher = cipher
	return nil
}

// verifyServer checks the server's reply, which only the holder of the service's key can have made.
func (c *securityContext) verifyServer(token []byte) error {
	_, encoded, found := bytes.Cut(token, []byte(replyToken))
	if !found {
		return errors.New("the server did not accept the Kerberos ticket")
	}
	var reply messages.APRep
	if err := reply.Unmarshal(encoded); err != nil {
		return err
	}
	plain, err := c.decrypt(reply.EncPart.Cipher, c.ticket.key, keyusage.AP_REP_ENCPART)
	if err != nil {
		return err
	}
	var proof messages.EncAPRepPart
	if err := proof.Unmarshal(plain); err != nil {
		return err
	}
	if proof.CTime.Unix() != c.authenticator.CTime.Unix() || proof.Cusec != c.authenticator.Cusec {
		return errTampered
	}
	c.received = uint64(uint32(proof.SequenceNumber))
	if len(proof.Subkey.KeyValue) == 0 {
		return nil
	}
	c.keyFlag = acceptorSubkey
	return c.useKey(proof.Subkey)
}

func (c *securityContext) decrypt(data []byte, key types.EncryptionKey, usage uint32) ([]byte, error) {
	if len(data) < c.cipher.GetConfounderByteSize()+c.checksumSize() {
		return nil, errTampered
	}
	plain, err := crypto.DecryptMessage(data, key, usage)
	if err != nil {
		return nil, errTampered
	}
	return plain, nil
}

func (c *securityContext) checksumSize() int { return c.cipher.GetHMACBitLength() / 8 }

// wrapHeader is a token's header. extra counts the filler of a sealed token, or the checksum of a signed one.
func wrapHeader(tokenFlags byte, extra int, sequence uint64) []byte {
	const filler, rotation = 0xff, 0
	header := append([]byte(wrapTokenID), tokenFlags, filler)
	header = binary.BigEndian.AppendUint16(header, uint16(extra))
	header = binary.BigEndian.AppendUint16(header, rotation)
	return binary.BigEndian.AppendUint64(header, sequence)
}

// wrap signs a message, or with seal encrypts it.
func (c *securityContext) wrap(message []byte, seal bool) ([]byte, error) {
	sequence := c.sent
	c.sent++
	if seal {
		header := wrapHeader(c.keyFlag|sealed, 0, sequence)
		_, encrypted, err := c.cipher.EncryptMessage(c.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
		return append(header, encrypted...), err
	}
	signed := slices.Concat(message, wrapHeader(c.keyFlag, 0, sequence))
	checksum, err := c.cipher.GetChecksumHash(c.key.KeyValue, signed, keyusage.GSSAPI_INITIATOR_SEAL)
	return slices.Concat(wrapHeader(c.keyFlag, len(checksum), sequence), message, checksum), err
}

// unwrap checks the server's next message, which with seal must be encrypted.
func (c *securityContext) unwrap(token []byte, seal bool) ([]byte, error) {
	if len(token) < wrapHeaderSize {
		return nil, errTampered
	}
	tokenFlags := c.keyFlag | sentByAcceptor
	if seal {
		tokenFlags |= sealed
	}
	sequence := c.received
	c.received++
	extra := int(binary.BigEndian.Uint16(token[4:]))
	header, body := token[:wrapHeaderSize], token[wrapHeaderSize:]
	if !bytes.Equal(header, wrapHeader(tokenFlags, extra, sequence)) {
		return nil, fmt.Errorf("%w: its header is not the one expected", errTampered)
	}
	if seal {
		return c.unseal(body, header, extra)
	}
	if extra != c.checksumSize() {
		return nil, errTampered
	}
	return c.verifySignature(body, wrapHeader(tokenFlags, 0, sequence))
}

func (c *securityContext) unseal(body, header []byte, fillerSize int) ([]byte, error) {
	plain, err := c.decrypt(body, c.key, keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil {
		return nil, err
	}
	padded, found := bytes.CutSuffix(plain, header)
	if !found || len(padded) < fillerSize {
		return nil, errTampered
	}
	return padded[:len(padded)-fillerSize], nil
}

func (c *securityContext) verifySignature(body, header []byte) ([]byte, error) {
	size := len(body) - c.checksumSize()
	if size < 0 {
		return nil, errTampered
	}
	message, checksum := body[:size], body[size:]
	if !c.cipher.VerifyChecksum(c.key.KeyValue, slices.Concat(message, header), checksum, keyusage.GSSAPI_ACCEPTOR_SEAL) {
		return nil, errTampered
	}
	return message, nil
}
